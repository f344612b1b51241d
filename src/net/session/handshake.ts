import { describe } from '../../internal/validate';
import { CHANNEL_OFFER, COMMANDS_MESSAGE, OUTCOMES_MESSAGE } from '../commands';
import {
  isRetryable,
  markRetryable,
  NET_FAULTS,
  NetError,
  type NetFault,
  type Transport,
} from '../transport';
import {
  boxed,
  encode,
  isAnything,
  isBoolean,
  isBytes,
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
      /**
       * 'stored' marks a token that a closed page has left in storage. 'if-away' marks one whose
       * page may still be open, and leaves the seat to that page if it is connected.
       */
      claim: isAnything,
      /** How far the guest has read that seat's events. */
      cursor: isAnything,
      /** The id of the guest's command channel, once it has one. */
      channel: optional(isText),
      /** Whether the guest wants to watch, without a seat. */
      spectate: optional(isBoolean),
      profile: optional(isBytes),
    },
  ],
  leave: [1, {}],
  ping: [2, { sent: isNumber }],
  commands: COMMANDS_MESSAGE,
} as const;

/** The messages that every host sends. */
export const HOST_MESSAGES = {
  welcome: [
    0,
    {
      /** A spectator has no seat. */
      seat: orNull(isWhole),
      token: isText,
      reconnectWindow: isNumber,
      /** Only peers get the seed, and only a room's clients get `maxDelay`. */
      seed: orNull(isWhole),
      maxDelay: optional(isNumber),
      /** Whether the match has ended, so that only the final events and a goodbye follow. */
      isOver: optional(isBoolean),
      channel: optional(CHANNEL_OFFER),
      /** A random id that changes whenever the match is restored from a save. */
      instance: optional(isText),
      /** The game's settings, if the guest may know them, and the driver's own part. */
      settings: boxed,
      details: boxed,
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
      /** Whether the match has ended with this guest in it, so that a hello gets all this again. */
      isOver: optional(isBoolean),
      /** The match's result, if it has one. */
      result: optional(isBytes),
    },
  ],
  pong: [2, { sent: isNumber, time: isNumber }],
  outcomes: OUTCOMES_MESSAGE,
} as const;

export const guestMessages = /* @__PURE__ */ new MessageCodec(GUEST_MESSAGES);
export const hostMessages = /* @__PURE__ */ new MessageCodec(HOST_MESSAGES);

export type GuestMessage = MessageOf<typeof GUEST_MESSAGES>;
export type HostMessage = MessageOf<typeof HOST_MESSAGES>;
export type Hello = Extract<GuestMessage, { type: 'hello' }>;
export type WelcomeMessage = Extract<HostMessage, { type: 'welcome' }>;
/** A player's welcome, which has a seat. */
export type Welcome = WelcomeMessage & { readonly seat: number };
export type Goodbye = Extract<HostMessage, { type: 'goodbye' }>;

/** The part of a goodbye that tells of a match's end. */
export type Farewell = Pick<Goodbye, 'cursor' | 'isOver' | 'result'>;

/** The longest result. A goodbye that holds it still fits in one message of a data channel. */
const MAX_RESULT_BYTES = 12_000;

/** Encodes a match's result for a goodbye. Throws unless the result is small, plain data. */
export function requireResult(call: string, result: unknown): Uint8Array {
  return result === undefined
    ? new Uint8Array()
    : encodeWithin(call, 'result', result, MAX_RESULT_BYTES);
}

/** Encodes an argument that a handshake's message will carry, or throws an error that names it. */
export function encodeWithin(
  call: string,
  name: string,
  value: unknown,
  maxBytes: number,
): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = encode(value);
  } catch (cause) {
    const detail = (cause as Error).message;
    throw new TypeError(`${call}: ${name} must be plain data (${detail})`, { cause });
  }
  if (bytes.length <= maxBytes) return bytes;
  throw new RangeError(`${call}: ${name} must fit in ${maxBytes} bytes, and has ${bytes.length}`);
}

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
export function refuse(
  transport: Transport,
  error: NetError,
  farewell: Farewell = {},
  copies = 1,
): void {
  const [fault, reason] = [error.fault, error.message.slice(0, MAX_TEXT_LENGTH)];
  const goodbye = {
    fault,
    reason,
    mayPass: isRetryable(error) || undefined,
    ...farewell,
    cursor: farewell.cursor || undefined,
  };
  const bytes = hostMessages.write({ type: 'goodbye', ...goodbye });
  for (let copy = 0; copy < copies; copy++) transport.send(bytes);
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
