import { describe } from '../../internal/validate';
import {
  isRetryable,
  markRetryable,
  NET_FAULTS,
  NetError,
  type NetFault,
  type Transport,
} from '../transport';
import {
  isAnything,
  isBoolean,
  isNumber,
  isText,
  isWhole,
  MAX_TEXT_LENGTH,
  MessageCodec,
  type MessageOf,
  optional,
  orNull,
} from '../wire';

/** The version goes up with any change to a message that an earlier release would misread. */
export const PROTOCOL_VERSION = 2;

/**
 * The messages that every guest sends, to a room or to a peer that hosts. The first three fields of
 * `hello` and the first two of `goodbye` stay in every protocol, so that a refusal is always clear.
 */
export const GUEST_MESSAGES = {
  /** Over an unreliable transport, the guest repeats its hello until the host answers. */
  hello: [
    0,
    {
      protocol: isWhole,
      id: isText,
      version: isWhole,
      driver: isAnything,
      /**
       * The secret of the seat that the guest wants back. If that seat has lapsed, it gets a free
       * one.
       */
      token: isAnything,
      /** A random id, the same over all of one client's connections. */
      client: isAnything,
      /** 'if-away' leaves the token's seat to a page that is connected to it. */
      claim: isAnything,
      /** How far the guest has read that seat's events. */
      cursor: isAnything,
    },
  ],
  leave: [1, {}],
  ping: [2, { sent: isNumber }],
} as const;

/** The messages that every host sends. */
export const HOST_MESSAGES = {
  welcome: [
    0,
    {
      seat: isWhole,
      token: isText,
      reconnectWindow: isNumber,
      /** Only peers get the seed, and only a room's clients get `maxDelay`. */
      seed: orNull(isWhole),
      maxDelay: optional(isNumber),
      /** Whether the match has ended, so that only the final events and a goodbye follow. */
      isOver: optional(isBoolean),
    },
  ],
  goodbye: [
    1,
    {
      fault: isText,
      reason: isText,
      /** Whether the guest should try again. */
      mayPass: optional(isBoolean),
      /** How far the guest should have read. A guest that is behind reconnects for the rest. */
      cursor: optional(isWhole),
    },
  ],
  pong: [2, { sent: isNumber, time: isNumber }],
} as const;

export const guestMessages = /* @__PURE__ */ new MessageCodec(GUEST_MESSAGES);
export const hostMessages = /* @__PURE__ */ new MessageCodec(HOST_MESSAGES);

export type GuestMessage = MessageOf<typeof GUEST_MESSAGES>;
export type HostMessage = MessageOf<typeof HOST_MESSAGES>;
export type Hello = Extract<GuestMessage, { type: 'hello' }>;
export type Welcome = Extract<HostMessage, { type: 'welcome' }>;
export type Goodbye = Extract<HostMessage, { type: 'goodbye' }>;

/** The game and driver, on which host and guest must agree. */
export interface Identity {
  readonly id: string;
  readonly version: number;
  /** The function with which a guest joins. */
  readonly driver: 'predict' | 'rollback';
}

export function helloOf({ id, version, driver }: Identity, token: string | undefined): Hello {
  return { type: 'hello', protocol: PROTOCOL_VERSION, id, version, driver, token: token ?? null };
}

/** Throws unless a guest has the host's protocol and game. The error is worded for the guest. */
export function requireIdentity(ours: Identity, hello: Hello): void {
  if (hello.protocol !== PROTOCOL_VERSION) {
    throw new NetError(
      'protocol',
      `the host speaks protocol ${PROTOCOL_VERSION}, not ${hello.protocol}. Use one release of tickstream`,
    );
  }
  if (hello.driver !== ours.driver) {
    throw new NetError('protocol', `this host is joined with ${ours.driver}`);
  }
  if (hello.id !== ours.id || hello.version !== ours.version) {
    const show = ({ id, version }: Identity | Hello): string =>
      `${describe(id)} version ${version}`;
    throw new NetError('game', `the host runs ${show(ours)}, not ${show(hello)}`);
  }
}

/** Sends a guest a goodbye with the error, and closes the connection. */
export function refuse(transport: Transport, error: NetError, cursor?: number): void {
  const [fault, reason] = [error.fault, error.message.slice(0, MAX_TEXT_LENGTH)];
  const goodbye = {
    fault,
    reason,
    mayPass: isRetryable(error) || undefined,
    cursor: cursor || undefined,
  };
  transport.send(hostMessages.write({ type: 'goodbye', ...goodbye }));
  transport.close();
}

/** Recognises a goodbye without decoding it: MessagePack's short array, then the kind's number. */
export function isGoodbye(bytes: Uint8Array): boolean {
  return bytes[0]! >> 4 === 0x9 && bytes[1] === HOST_MESSAGES.goodbye[0];
}

/** Turns a goodbye into an error. A fault that only a later release knows counts as 'closed'. */
export function goodbyeToError(call: string, goodbye: Goodbye): NetError {
  const fault: NetFault = NET_FAULTS.find((known) => known === goodbye.fault) ?? 'closed';
  const error = new NetError(fault, `${call}: ${goodbye.reason}`);
  return goodbye.mayPass ? markRetryable(error) : error;
}
