import type { IncomingMessage } from 'node:http';
import { describe } from '../../internal/validate';
import { NetError } from '../../net/transport';
import { malformed } from '../../net/wire';
import type { ConnectionRequest } from './endpoint-config';

const MAX_NAME_LENGTH = 100;

interface SplitPath {
  /** The path without the query, which may hold a secret. */
  readonly whole: string;
  readonly folder: string | undefined;
  readonly escapedName: string;
}

/**
 * Reads an upgrade into the request that the hooks see. Throws a `NetError` for a malformed one.
 */
export function readRequest(
  path: string,
  upgrade: IncomingMessage,
  address: string | undefined,
): ConnectionRequest {
  const { socket, headers } = upgrade;
  const { whole, folder, escapedName } = splitPath(upgrade);
  if (folder !== path) {
    const got = describe(whole.slice(0, MAX_NAME_LENGTH));
    throw malformed(`the path in the address must be ${path}/<name>, got ${got}`);
  }
  const url = `${'encrypted' in socket ? 'wss' : 'ws'}://${headers.host}${upgrade.url}`;
  if (!headers.host || !URL.canParse(url)) throw malformed('the Host header names no host');
  return {
    name: readName(escapedName),
    url,
    headers: Object.fromEntries(Object.entries(headers).map(([key, text]) => [key, String(text)])),
    address,
  };
}

/** The path that is asked for, and its parts before and after the last slash. */
export function splitPath({ url = '' }: IncomingMessage): SplitPath {
  const [whole = ''] = url.split('?');
  const [, folder, escapedName = ''] = /^(.*)\/(.*)$/.exec(whole) ?? [];
  return { whole, folder, escapedName };
}

function readName(escaped: string): string {
  let name: string;
  try {
    name = decodeURIComponent(escaped);
  } catch {
    throw malformed('the name in the address must be escaped with encodeURIComponent');
  }
  if (name && name.length <= MAX_NAME_LENGTH) return name;
  const text = `the name in the address must have 1 to ${MAX_NAME_LENGTH} characters, got ${name.length}`;
  throw new NetError(name ? 'limit' : 'malformed', text);
}
