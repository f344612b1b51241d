import { GUEST_MESSAGES, HOST_MESSAGES } from '../session';
import {
  isBoolean,
  isBytes,
  isText,
  isWhole,
  listOf,
  MessageCodec,
  type MessageOf,
  orNull,
  structOf,
} from '../wire';

/** The route of a connection: a data channel, or the server's WebSockets. */
export type Via = 'direct' | 'relay';

/** The name of the public function, which is also the `driver` in a peer's `hello`. */
export const MEET = 'meetPeers';
/** How long a lobby waits for a host whose socket broke. */
export const HOST_GRACE_MS = 5000;
/**
 * The longest session description. A description of a lone data channel has about 500 characters.
 */
const MAX_SDP_LENGTH = 16_384;

/** Lets a peer return to one lobby, and to no later lobby of the same name. */
export interface Ticket {
  readonly lobbyId: string;
  readonly secret: string;
}

export const TICKET = /* @__PURE__ */ structOf({ lobbyId: isText, secret: isText });
const isSdp = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_SDP_LENGTH;
const isVia = (value: unknown): value is Via => value === 'direct' || value === 'relay';

// `hello` and `goodbye` are those of a room, so that a wrong address is a clear refusal too.

const TO_SERVER = {
  /** The `token` of this `hello` is a ticket, or null from a newcomer. */
  hello: GUEST_MESSAGES.hello,
  toHost: [8, { signal: isBytes }],
  toGuest: [9, { guest: isWhole, signal: isBytes }],
  /** Asks the server to close that guest's socket. */
  drop: [10, { guest: isWhole }],
  /** The host's heartbeat. A page can neither send nor see WebSocket's own pings. */
  ping: [11, {}],
} as const;

const FROM_SERVER = {
  goodbye: HOST_MESSAGES.goodbye,
  /**
   * Makes a peer the host. Lists the connected guests, since a returning host may have missed some.
   */
  hosting: [8, { ticket: TICKET, guests: listOf(isWhole) }],
  /**
   * Makes a newcomer a guest. The guest returns with the ticket, on a new socket for each
   * connection.
   */
  invited: [9, { ticket: TICKET }],
  came: [10, { guest: isWhole }],
  went: [11, { guest: isWhole, broke: isBoolean }],
  fromHost: [12, { signal: isBytes }],
  fromGuest: [13, { guest: isWhole, signal: isBytes }],
  pong: [14, {}],
} as const;

/** The signals that a guest and its host exchange through the server, which does not read them. */
const SIGNALS = {
  goodbye: HOST_MESSAGES.goodbye,
  offer: [2, { sdp: isSdp }],
  answer: [3, { sdp: isSdp }],
  candidate: [4, { candidate: isText, sdpMid: orNull(isText) }],
  /** The host will have no data channel. */
  decline: [5, {}],
  /** The guest alone chooses, and only once, so the two ends cannot differ. */
  choose: [6, { via: isVia }],
  accept: [7, {}],
  data: [8, { bytes: isBytes }],
} as const;

export const toServer = /* @__PURE__ */ new MessageCodec(TO_SERVER);
export const fromServer = /* @__PURE__ */ new MessageCodec(FROM_SERVER);
export const signals = /* @__PURE__ */ new MessageCodec(SIGNALS);

export type PeerMessage = MessageOf<typeof TO_SERVER>;
export type ServerMessage = MessageOf<typeof FROM_SERVER>;
export type Signal = MessageOf<typeof SIGNALS>;
