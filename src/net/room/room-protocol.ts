import type { GameEvent } from '../../sim/definition';
import { GUEST_MESSAGES, HOST_MESSAGES } from '../session';
import {
  isBytes,
  isData,
  isNumber,
  isTick,
  isWhole,
  listOf,
  malformed,
  MessageCodec,
  type MessageOf,
  optional,
  orNull,
} from '../wire';

/** An event, paired with the tick that emitted it. */
export type DatedEvent<Event extends GameEvent = GameEvent> = readonly [tick: number, event: Event];

export const isDatedEvent = (value: unknown): value is DatedEvent => {
  if (!Array.isArray(value) || !isWhole(value[0])) return false;
  const { type, key } = (value[1] ?? {}) as Partial<GameEvent>;
  return typeof type === 'string' && (typeof key === 'string' || isNumber(key));
};

const CLIENT_MESSAGES = {
  ...GUEST_MESSAGES,
  input: [
    3,
    {
      /** The client's real time, in whole milliseconds. A snapshot echoes it. */
      stamp: isWhole,
      /** The tick of the client's newest snapshot, or 0. */
      snapshot: isWhole,
      /** How many of the seat's events the client has received. */
      events: isWhole,
      /** The latest tick that `inputs` covers. */
      tick: isWhole,
      /** The inputs that the room cannot guess and may lack: see `Uplink`. */
      inputs: isBytes,
      /** The newest serial received on this connection, and how many milliseconds ago it came. */
      serial: optional(isWhole),
      held: optional(isWhole),
      /** How many chunks have come without a gap, and a bit for each later chunk that has come. */
      chunks: optional(isWhole),
      laterChunks: optional(isWhole),
      /** The seat that a spectator follows. */
      follow: optional(isWhole),
      /** The tick of the client's newest snapshot, if its `overdue` has come too. */
      completed: optional(isWhole),
    },
  ],
} as const;

/** How far past a missing chunk a room goes on sending: one for each bit of `laterChunks`. */
export const MAX_CHUNKS_AHEAD = 31;

export const MAX_CHUNK_BYTES = 2 ** 16;

const EVENT_FIELDS = {
  /** How many of the seat's events precede this batch. */
  eventsBefore: isWhole,
  events: listOf(isDatedEvent),
  /**
   * How many events at the start of the batch the player's earlier page may have reported already.
   */
  doubtful: optional(isWhole),
} as const;

/** A `serial` counts a connection's snapshots, chunks and probes, for its `SendWindow`. */
const SERVER_MESSAGES = {
  ...HOST_MESSAGES,
  snapshot: [
    3,
    {
      serial: isWhole,
      tick: isTick,
      /** The tick of the snapshot that `data` is a delta against, or null if it is whole. */
      base: orNull(isWhole),
      data: isData,
      /** The latest tick that the server has had an input for. */
      input: isWhole,
      /**
       * The stamp of the slowest input message since the last snapshot, and the server's tick when
       * it came.
       */
      stamp: isWhole,
      arrival: isWhole,
      /** The tick up to which no event is missing. */
      settled: isWhole,
      ...EVENT_FIELDS,
      /** How many of the client's commands the state has taken in, or the room has refused. */
      commands: optional(isWhole),
      /** The collections in the game's `replicate`, as a delta against the same base. */
      items: optional(isBytes),
      /**
       * From a room that has paused or ended: the changes that waited in `items`, as a delta against
       * those. No later delta builds on it, since a tick names one base.
       */
      overdue: optional(isBytes),
    },
  ],
  /** A part of a snapshot message of `total` bytes. `index` counts all of a connection's chunks. */
  chunk: [4, { serial: isWhole, index: isWhole, total: isWhole, bytes: isBytes }],
  /**
   * A probe is sent in a silence. Its acknowledgement shows that any message still missing was
   * lost.
   */
  probe: [5, { serial: isWhole }],
  /**
   * One of the `count` parts of the `lastBatch` after `eventsBefore`. The room has no event before
   * `firstKept`. Unlike chunks, these parts are not acknowledged, and add up over several
   * connections, since a room that has ended only answers a hello and disconnects.
   */
  last: [
    6,
    { eventsBefore: isWhole, firstKept: isWhole, index: isWhole, count: isWhole, bytes: isBytes },
  ],
} as const;

/** A batch of the last events of a room that has ended. It travels only in `last` parts. */
const LAST_BATCH = { events: [0, EVENT_FIELDS] } as const;

/** A room's own part of a welcome. */
export interface WelcomeDetails {
  /** The tick of the save that the room goes on from. The old room's later events never happened. */
  readonly restoredTick?: number;
  /** For a spectator: by how many ticks the room holds its snapshots and events back. */
  readonly delayTicks?: number;
}

/** Checks the details that came from a server. */
export function readWelcomeDetails(details: unknown): WelcomeDetails {
  const fields: WelcomeDetails = details ?? {};
  if ([fields.restoredTick, fields.delayTicks].every((each) => each === undefined || isWhole(each)))
    return fields;
  throw malformed('the welcome message has bad details');
}

export const fromClient = /* @__PURE__ */ new MessageCodec(CLIENT_MESSAGES);
export const fromServer = /* @__PURE__ */ new MessageCodec(SERVER_MESSAGES);
export const lastBatch = /* @__PURE__ */ new MessageCodec(LAST_BATCH);

export type ClientMessage = MessageOf<typeof CLIENT_MESSAGES>;
export type ServerMessage = MessageOf<typeof SERVER_MESSAGES>;
export type InputMessage = Extract<ClientMessage, { type: 'input' }>;
export type SnapshotMessage = Extract<ServerMessage, { type: 'snapshot' }>;
export type ChunkMessage = Extract<ServerMessage, { type: 'chunk' }>;
export type LastMessage = Extract<ServerMessage, { type: 'last' }>;
/** The events in a snapshot, or in a last batch. */
export type EventFields = Omit<MessageOf<typeof LAST_BATCH>, 'type'>;
/** A room's messages, apart from the handshake. */
export type RoomMessage = Exclude<ServerMessage, { type: keyof typeof HOST_MESSAGES }>;
