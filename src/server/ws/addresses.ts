import { BlockList, isIP } from 'node:net';
import { fail } from '../../internal/validate';

/** Loopback, private, link-local and carrier-internal addresses. Many players may share one. */
const PRIVATE_RANGES = [
  '127.0.0.0/8',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '169.254.0.0/16',
  '100.64.0.0/10',
  '::1',
  'fc00::/7',
  'fe80::/10',
];

/** The `X-Forwarded-For` header, as Node or the Fetch API gives it. */
export type ForwardedFor = string | string[] | null | undefined;

/**
 * Finds the client address of a connection, and decides which addresses count as one in the limits.
 */
export class Addresses {
  readonly #private = new BlockList();
  readonly #proxies = new BlockList();

  /** @param proxies - The addresses and ranges whose `X-Forwarded-For` is believed. */
  constructor(call: string, proxies: readonly string[] = []) {
    if (!Array.isArray(proxies)) fail(call, 'proxies', 'an array', proxies);
    for (const range of PRIVATE_RANGES) addRange(this.#private, range);
    for (const range of proxies) {
      if (typeof range === 'string' && addRange(this.#proxies, range)) continue;
      fail(call, 'each of proxies', 'an IP address, or a range such as "10.0.0.0/8"', range);
    }
  }

  /**
   * The address of the client behind a request. Each proxy appends the address that it heard from
   * to `X-Forwarded-For`, so the header is read from its end, and only as far as proxies wrote it.
   */
  clientOf(remoteAddress: string | undefined, forwardedFor: ForwardedFor): string | undefined {
    const hops = String(forwardedFor ?? '').split(',');
    let address = remoteAddress;
    while (this.isProxy(address)) {
      const hop = withoutPort(hops.pop()?.trim() ?? '');
      if (!isIP(hop)) break;
      address = hop;
    }
    return address;
  }

  isProxy(address: string | undefined): boolean {
    return address !== undefined && includes(this.#proxies, address);
  }

  /**
   * The key under which the limits by address count a client: its IPv4 address, or its IPv6 /64,
   * since one subscriber gets a whole /64. Returns undefined for an exempt address.
   */
  networkOf(address: string | undefined): string | undefined {
    if (address === undefined || includes(this.#private, address)) return undefined;
    if (isIP(address) === 4) return address;
    const groups = groupsOf(address);
    const isMappedIpv4 = groups.slice(0, 6).join() === '0,0,0,0,0,65535';
    if (!isMappedIpv4) return `${groups.slice(0, 4).join(':')}/64`;
    return groups
      .slice(6)
      .flatMap((group) => [group >> 8, group & 255])
      .join('.');
  }
}

/** Adds an address or a CIDR range to a list, and says whether the text was one. */
function addRange(list: BlockList, range: string): boolean {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const allBits = isIP(address) === 4 ? 32 : 128;
  const bits = Number(prefix ?? allBits);
  if (!isIP(address) || bits > allBits) return false;
  list.addSubnet(address, bits, familyOf(address));
  return true;
}

function includes(list: BlockList, address: string): boolean {
  return list.check(withoutZone(address), familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 4 ? 'ipv4' : 'ipv6';
}

/** The eight 16-bit groups of an IPv6 address. */
function groupsOf(address: string): number[] {
  // The URL parser turns every spelling into hexadecimal groups, with at most one "::".
  const canonical = new URL(`ws://[${withoutZone(address)}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split('::').map((part) => part.match(/\w+/g) ?? []);
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].map((group) => parseInt(group, 16));
}

function withoutZone(address: string): string {
  return address.replace(/%.*/, '');
}

/** Some proxies write "192.0.2.1:443" or "[2001:db8::1]:443". */
function withoutPort(hop: string): string {
  return /^\[(.*)\](?::\d+)?$/.exec(hop)?.[1] ?? /^([\d.]+):\d+$/.exec(hop)?.[1] ?? hop;
}
