// The messages between a rollback host and its guests, after the handshake. index.ts has a diagram.
import { GUEST_MESSAGES, HOST_MESSAGES } from '../session';
import {
  isBoolean,
  isBytes,
  isNumber,
  isText,
  isTick,
  isWhole,
  listOf,
  MessageCodec,
  type MessageOf,
  optional,
  orNull,
  structOf,
} from '../wire';

/** The most peers in a match. */
export const MAX_PEERS = 4;

/** Stands for a spectator's seat. */
export const NO_SEAT = -1;

const isPacked = (value: unknown): value is string => typeof value === 'string';

/** An `InputStream`. */
const STREAM = structOf({ first: isWhole, bytes: isBytes });

/** A `PackedCommand`. Its data is checked against the game later. */
const COMMAND = structOf({ type: isText, data: isPacked });

/** What one seat's input of one tick holds besides its bytes. */
const EXTRA = structOf({
  seat: isWhole,
  tick: isTick,
  /** Each peer gives its own profile, so its source is always 'client'. */
  profile: orNull(isPacked),
  commands: listOf(COMMAND),
  serverCommands: listOf(COMMAND),
});

/** The fields that reports and updates share. */
const TIMING_FIELDS = {
  /**
   * Counts the messages. An older message is dropped, since a newer one repeats all that is
   * unacknowledged.
   */
  serial: isWhole,
  tick: isWhole,
  /** The sender's tick less the receiver's, as the sender sees them. See `TimeSync`. */
  lead: isNumber,
} as const;

const TO_HOST = {
  ...GUEST_MESSAGES,
  report: [
    4,
    {
      ...TIMING_FIELDS,
      ping: isNumber,
      /** How many ticks the guest's loop has had, and its clock. See `SpeedCheck`. */
      speed: structOf({ ticks: isWhole, time: isNumber }),
      /** For each seat, the last tick whose input the guest has. */
      have: listOf(isWhole),
      /** The last tick whose inputs the guest has room for. */
      room: isWhole,
      /** The last tick whose events the guest has verified. */
      verified: isWhole,
      /** Whether the guest's game is running, so that it could take part. */
      ready: isBoolean,
      /** The `from` that `inputs` were made under. */
      from: orNull(isWhole),
      inputs: STREAM,
      /** Asks for the snapshot of `tick`, or the latest if that is null. Requests are numbered. */
      need: orNull(structOf({ request: isWhole, tick: orNull(isWhole) })),
      /** Until an offer answers `need`: the checksums of the ticks that lead up to its tick. */
      trail: optional(listOf(isWhole)),
    },
  ],
  chunkRequest: [5, { request: isWhole, indexes: listOf(isWhole) }],
  /**
   * Over a reliable transport: the last report, `count` ticks later, with its last input for each
   * tick.
   */
  repeat: [6, { count: isWhole }],
  /** A repaired desync, which the checksum of `checkedTick` found. desync.ts has the encoding. */
  desync: [
    7,
    {
      checkedTick: isTick,
      tick: isTick,
      isFirstTick: isBoolean,
      differences: listOf(isBytes),
      hasMore: isBoolean,
    },
  ],
} as const;

const TO_GUEST = {
  ...HOST_MESSAGES,
  update: [
    4,
    {
      ...TIMING_FIELDS,
      started: isBoolean,
      /** The tick from which this guest's inputs count, or null while the match goes on without it. */
      from: orNull(isWhole),
      /** The first `from` that this guest was given. */
      since: orNull(isWhole),
      /**
       * One stream for each seat. A stream leaves a gap only if the host has forgotten the earlier
       * inputs.
       */
      inputs: listOf(STREAM),
      /** The latest confirmed checksums. */
      checksums: listOf(structOf({ tick: isWhole, checksum: isWhole })),
      /** Answers a `need`. In the offered bytes, the guest's events follow the snapshot. */
      offer: orNull(
        structOf({ request: isWhole, tick: isTick, totalBytes: isWhole, snapshotBytes: isWhole }),
      ),
      /** The seats that this guest has lost, while it may lack some of their private events. */
      formerSeats: optional(listOf(structOf({ seat: isWhole, since: isWhole, until: isWhole }))),
      /**
       * With an offer: the first tick at which the guest's `trail` differs. The last `deltaBytes` of
       * the offered snapshot are a delta from that snapshot to this tick's.
       */
      origin: optional(structOf({ tick: isTick, deltaBytes: isWhole })),
      /** The commands and profiles of the ticks in `inputs`. */
      extras: optional(listOf(EXTRA)),
    },
  ],
  chunk: [5, { request: isWhole, index: isWhole, bytes: isBytes }],
  /** Over a reliable transport: the last update, `ticks` later, with each seat's last input again. */
  repeat: [6, { ticks: isWhole, counts: listOf(isWhole) }],
  /** One of the `count` parts of a guest's final events, or of a spectator's last updates. */
  finalEvents: [7, { index: isWhole, count: isWhole, bytes: isBytes }],
  desyncHeard: [8, { checkedTick: isTick }],
} as const;

export const toHost = /* @__PURE__ */ new MessageCodec(TO_HOST);
export const toGuest = /* @__PURE__ */ new MessageCodec(TO_GUEST);

export type Report = Extract<MessageOf<typeof TO_HOST>, { type: 'report' }>;
export type ChunkRequest = Extract<MessageOf<typeof TO_HOST>, { type: 'chunkRequest' }>;
export type DesyncMessage = Extract<MessageOf<typeof TO_HOST>, { type: 'desync' }>;
export type Update = Extract<MessageOf<typeof TO_GUEST>, { type: 'update' }>;
export type InputExtra = NonNullable<Update['extras']>[number];
export type FromGuest = Exclude<MessageOf<typeof TO_HOST>, { type: keyof typeof GUEST_MESSAGES }>;
export type FromHost = Exclude<MessageOf<typeof TO_GUEST>, { type: keyof typeof HOST_MESSAGES }>;
export type Chunk = Extract<MessageOf<typeof TO_GUEST>, { type: 'chunk' }>;
