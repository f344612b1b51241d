import { GUEST_MESSAGES, HOST_MESSAGES } from '../session';
import {
  isBoolean,
  isBytes,
  isText,
  isWhole,
  listOf,
  type MessageOf,
  Messages,
  orNull,
  tupleOf,
} from '../wire';

/** What carries a connection: a data channel, or the server's WebSockets. */
export type Via = 'direct' | 'relay';

/** The call that a peer makes, and so the `driver` of its greeting. */
export const MEET = 'meetPeers';
/** How many milliseconds a meeting waits for a host whose socket broke. */
export const HOST_GRACE_MS = 5000;
/** The longest session description. One for a data channel alone has about 500 characters. */
const MAX_SDP_LENGTH = 16_384;

/** The way back to one meeting, and to no later one of its name: its id, and the peer's secret. */
export type Ticket = readonly [meeting: string, secret: string];

export const isTicket = /* @__PURE__ */ tupleOf(isText, isText);
const isSdp = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_SDP_LENGTH;
const isVia = (value: unknown): value is Via => value === 'direct' || value === 'relay';

// `hello` and `goodbye` are those of a room, so that a wrong address is a clear refusal too.

const TO_SERVER = {
  /** Its `token` is a ticket, or null from a newcomer. */
  hello: GUEST_MESSAGES.hello,
  toHost: [8, { signal: isBytes }],
  toGuest: [9, { guest: isWhole, signal: isBytes }],
  /** The host has done with that guest's connection. */
  drop: [10, { guest: isWhole }],
  /** From the host. A page can neither send the pings of WebSocket nor see them. */
  ping: [11, {}],
} as const;

const FROM_SERVER = {
  goodbye: HOST_MESSAGES.goodbye,
  /** To the host, with the connections that are there: it may have missed some news. */
  hosting: [8, { ticket: isTicket, guests: listOf(isWhole) }],
  /** To any other newcomer. It comes back with the ticket, on a socket for each connection. */
  invited: [9, { ticket: isTicket }],
  came: [10, { guest: isWhole }],
  went: [11, { guest: isWhole, broke: isBoolean }],
  fromHost: [12, { signal: isBytes }],
  fromGuest: [13, { guest: isWhole, signal: isBytes }],
  pong: [14, {}],
} as const;

/** What a guest and its host say through the server, which does not read it. */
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

export const toServer = /* @__PURE__ */ new Messages(TO_SERVER);
export const fromServer = /* @__PURE__ */ new Messages(FROM_SERVER);
export const signals = /* @__PURE__ */ new Messages(SIGNALS);

export type PeerMessage = MessageOf<typeof TO_SERVER>;
export type ServerMessage = MessageOf<typeof FROM_SERVER>;
export type Signal = MessageOf<typeof SIGNALS>;
