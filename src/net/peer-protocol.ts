import { GUEST, HOST } from './handshake';
import { isBoolean, isBytes, isNumber, isText, isWhole, listOf, type MessageOf } from './messages';
import { isTick, Messages, orNull, tupleOf } from './messages';

/** The most peers in a match. */
export const MAX_PEERS = 4;

/** Inputs of one seat: the tick of the first, and the bytes that `InputLog.write` gave. */
const isStream = tupleOf(isWhole, isBytes);

/** Both ends say all that the other still lacks, again and again, so that no message matters. */
const PACE = {
  /** Counts the messages. An older one is dropped. */
  serial: isWhole,
  tick: isWhole,
  /** The sender's tick less the receiver's, as it sees them: see `Advantage`. */
  lead: isNumber,
} as const;

const TO_HOST = {
  ...GUEST,
  report: [
    4,
    {
      ...PACE,
      ping: isNumber,
      /** For each seat, the last tick that it has the input of. */
      have: listOf(isWhole),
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
} as const;

const TO_GUEST = {
  ...HOST,
  update: [
    4,
    {
      ...PACE,
      started: isBoolean,
      /** The tick from which this guest's inputs count, or null while the match goes on without it. */
      from: orNull(isWhole),
      /** By seat. A stream starts past what the guest has only if the rest has been forgotten. */
      inputs: listOf(isStream),
      /** The latest confirmed checksums, each after its tick. */
      checksums: listOf(tupleOf(isWhole, isWhole)),
      /** Answers a `need`: the request's number, the snapshot's tick, and its length in bytes. */
      offer: orNull(tupleOf(isWhole, isTick, isWhole)),
    },
  ],
  piece: [5, { request: isWhole, index: isWhole, bytes: isBytes }],
} as const;

export const toHost = /* @__PURE__ */ new Messages(TO_HOST);
export const toGuest = /* @__PURE__ */ new Messages(TO_GUEST);

export type Report = Extract<MessageOf<typeof TO_HOST>, { type: 'report' }>;
export type Pull = Extract<MessageOf<typeof TO_HOST>, { type: 'pull' }>;
export type Update = Extract<MessageOf<typeof TO_GUEST>, { type: 'update' }>;
export type Piece = Extract<MessageOf<typeof TO_GUEST>, { type: 'piece' }>;
