import type { GameEvent } from '../sim';
import { GUEST, HOST } from './handshake';
import { isBytes, isData, isNumber, isTick, isWhole, listOf } from './messages';
import { type MessageOf, Messages, orNull } from './messages';

/** An event, after the tick that emitted it. */
export type DatedEvent<Event extends GameEvent = GameEvent> = readonly [tick: number, event: Event];

const isDatedEvent = (value: unknown): value is DatedEvent => {
  if (!Array.isArray(value) || !isWhole(value[0])) return false;
  const { type, key } = (value[1] ?? {}) as Partial<GameEvent>;
  return typeof type === 'string' && (typeof key === 'string' || isNumber(key));
};

const CLIENT = {
  ...GUEST,
  input: [
    3,
    {
      /** The client's real time, in whole milliseconds. A snapshot echoes it. */
      stamp: isWhole,
      /** The tick of the newest snapshot that it has, or 0. */
      snapshot: isWhole,
      /** How many events it has. */
      events: isWhole,
      /** The tick that the last of `inputs` is for. */
      tick: isWhole,
      /** Those that have not been acknowledged: see `input-batch.ts`. */
      inputs: isBytes,
    },
  ],
} as const;

const SERVER = {
  ...HOST,
  snapshot: [
    3,
    {
      tick: isTick,
      /** The tick of the snapshot that `data` is a delta against, or null if it is whole. */
      base: orNull(isWhole),
      data: isData,
      /** The latest tick that the server has had an input for. */
      input: isWhole,
      /** The newest input message's stamp, and the server's tick when it came. */
      stamp: isWhole,
      arrival: isWhole,
      /** How many events came before these. */
      eventsBefore: isWhole,
      events: listOf(isDatedEvent),
      /** The tick up to which no event is missing. */
      settled: isWhole,
    },
  ],
} as const;

export const fromClient = /* @__PURE__ */ new Messages(CLIENT);
export const fromServer = /* @__PURE__ */ new Messages(SERVER);

export type ClientMessage = MessageOf<typeof CLIENT>;
export type ServerMessage = MessageOf<typeof SERVER>;
export type InputMessage = Extract<ClientMessage, { type: 'input' }>;
export type SnapshotMessage = Extract<ServerMessage, { type: 'snapshot' }>;
