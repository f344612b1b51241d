// The messages between a rollback host and its guests, after the handshake.
//
//     guest                                  host
//       ── report: my inputs, what I have ──▶
//       ◀── update: every seat's inputs ─────     or `repeat`, either way, if no input has changed
//       ── report with a `need` ────────────▶
//       ◀── update with an `offer` ──────────
//       ── pull ────────────────────────────▶
//       ◀── piece, piece, ... ───────────────     a snapshot, and the events up to it
//       ◀── last, goodbye ───────────────────     the events up to the host's leaving
import { GUEST_MESSAGES, HOST_MESSAGES } from '../session';
import {
  isBoolean,
  isBytes,
  isNumber,
  isText,
  isTick,
  isWhole,
  listOf,
  type MessageOf,
  Messages,
  optional,
  orNull,
  tupleOf,
} from '../wire';

/** The most peers in a match. */
export const MAX_PEERS = 4;

/** Inputs of one seat: the tick of the first, and the bytes that `InputLog.write` gave. */
const isStream = tupleOf(isWhole, isBytes);

/** Over an unreliable transport, both ends repeat all that the other lacks, so no message matters. */
const PACE = {
  /** Counts the messages. An older one is dropped. */
  serial: isWhole,
  tick: isWhole,
  /** The sender's tick less the receiver's, as it sees them: see `Advantage`. */
  lead: isNumber,
} as const;

const TO_HOST = {
  ...GUEST_MESSAGES,
  report: [
    4,
    {
      ...PACE,
      ping: isNumber,
      /** How many ticks its loop has had, and its clock: see `SpeedCheck`. */
      speed: tupleOf(isWhole, isNumber),
      /** For each seat, the last tick that it has the input of. */
      have: listOf(isWhole),
      /** The last tick that it has room for the inputs of. */
      room: isWhole,
      /** The last tick whose events it needs no more. */
      verified: isWhole,
      /** Whether its game is running, and so could take part. */
      ready: isBoolean,
      /** The `from` that `inputs` were made under. */
      from: orNull(isWhole),
      inputs: isStream,
      /** Asks for a snapshot: a number for the request, and the tick wanted, or null for the latest. */
      need: orNull(tupleOf(isWhole, orNull(isWhole))),
      /** Its latest desync, once repaired: the tick and the path. */
      desync: orNull(tupleOf(isWhole, orNull(isText))),
    },
  ],
  pull: [5, { request: isWhole, pieces: listOf(isWhole) }],
  /** Over a reliable transport: the last report, so many ticks later, with its last input for each. */
  repeat: [6, { count: isWhole }],
} as const;

const TO_GUEST = {
  ...HOST_MESSAGES,
  update: [
    4,
    {
      ...PACE,
      started: isBoolean,
      /** The tick from which this guest's inputs count, or null while the match goes on without it. */
      from: orNull(isWhole),
      /** The first `from` that this guest was given. */
      since: orNull(isWhole),
      /** By seat. A stream starts past what the guest has only if the rest has been forgotten. */
      inputs: listOf(isStream),
      /** The latest confirmed checksums, each after its tick. */
      checksums: listOf(tupleOf(isWhole, isWhole)),
      /** Answers a `need`: its number, the snapshot's tick, the bytes in all, and the snapshot's. */
      offer: orNull(tupleOf(isWhole, isTick, isWhole, isWhole)),
      /** The seats that this guest has lost, while it may lack some of their private events. */
      formerSeats: optional(listOf(tupleOf(isWhole, isWhole, isWhole))),
    },
  ],
  piece: [5, { request: isWhole, index: isWhole, bytes: isBytes }],
  /** Over a reliable transport: the last update, `ticks` later, with each seat's last input again. */
  repeat: [6, { ticks: isWhole, counts: listOf(isWhole) }],
  /** One of the `count` parts of the guest's last events. */
  last: [7, { index: isWhole, count: isWhole, bytes: isBytes }],
} as const;

export const toHost = /* @__PURE__ */ new Messages(TO_HOST);
export const toGuest = /* @__PURE__ */ new Messages(TO_GUEST);

export type Report = Extract<MessageOf<typeof TO_HOST>, { type: 'report' }>;
export type Pull = Extract<MessageOf<typeof TO_HOST>, { type: 'pull' }>;
export type Update = Extract<MessageOf<typeof TO_GUEST>, { type: 'update' }>;
export type FromGuest = Exclude<MessageOf<typeof TO_HOST>, { type: keyof typeof GUEST_MESSAGES }>;
export type FromHost = Exclude<MessageOf<typeof TO_GUEST>, { type: keyof typeof HOST_MESSAGES }>;
export type Piece = Extract<MessageOf<typeof TO_GUEST>, { type: 'piece' }>;
