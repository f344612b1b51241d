import type { Lag, PackedInputLayout, SeatInput } from '../../sim/input';
import { ALPHA_STEPS } from '../smoothing';
import { copyBytes, malformed } from '../wire';

/** The part of an input layout that works on packed bytes, whatever the game's input type. */
export type ByteLayout = Pick<
  PackedInputLayout<unknown>,
  'bytes' | 'packedNeutral' | 'findFault' | 'guess' | 'hasPress' | 'withoutPresses' | 'merge'
>;

/**
 * The default limit on a client's message. The longest honest message is a full batch of inputs.
 */
export const ROOM_MESSAGE_BYTES = 4096;
/**
 * The most bytes of inputs in one message. The rest of `ROOM_MESSAGE_BYTES` is for its other
 * fields.
 */
const MAX_BATCH_BYTES = 3800;

// Four 16-bit numbers follow each input's own bytes, at these offsets.
/** How many ticks the input precedes the batch's last tick. */
const TICKS_BEFORE = 0;
/** How many ticks the lag's `from` precedes the input, or 0 for no lag. */
const LAG_AGE = 2;
/** The ticks between the lag's `from` and `to`. */
const LAG_SPAN = 4;
/** The lag's alpha, times `ALPHA_STEPS`. */
const LAG_ALPHA = 6;
const TRAILER_BYTES = 8;
/**
 * This bit of the lag's alpha says that a fifth number follows: how far the lag's `predicted` precedes
 * the input, in steps of a tick. A game with no predicted entity and no rider never sends it.
 */
const HAS_MOMENT = 0x8000;
const MOMENT_BYTES = 2;
/** A lag's `predicted` is rounded to this many steps in a tick. */
export const MOMENT_STEPS = 256;
const MAX_U16 = 0xffff;
/** The most ticks between a batch's first input and its last tick. */
export const MAX_BATCH_TICKS = MAX_U16;

/** How many inputs fit in a message. */
export function batchCapacity(layout: { readonly bytes: number }): number {
  return Math.floor(MAX_BATCH_BYTES / (layout.bytes + TRAILER_BYTES + MOMENT_BYTES));
}

/**
 * Packs the inputs of the ticks up to `last`. An undefined one is left out, for the server to
 * guess.
 */
export function writeBatch(inputs: readonly (SeatInput | undefined)[], last: number): Uint8Array {
  const batch: number[] = [];
  inputs.forEach((input, index) => {
    if (!input) return;
    const { bytes, lag } = input;
    const ticksBefore = inputs.length - 1 - index;
    const age = lag ? last - ticksBefore - lag.from : 0;
    const lagParts =
      lag && age >= 1 && age <= MAX_U16
        ? [age, Math.min(lag.to - lag.from, MAX_U16), lag.alpha * ALPHA_STEPS]
        : [0, 0, 0];
    if (lagParts[0] && lag?.predicted !== undefined) {
      const steps = (last - ticksBefore - lag.predicted) * MOMENT_STEPS;
      lagParts[2]! |= HAS_MOMENT;
      lagParts.push(Math.min(Math.max(steps, 0), MAX_U16));
    }
    batch.push(...bytes);
    for (const value of [ticksBefore, ...lagParts]) batch.push(value, value >> 8);
  });
  return Uint8Array.from(batch);
}

/**
 * Passes `receive` the inputs of the ticks after `known`, in order. Throws a `NetError` for a bad
 * batch.
 */
export function readBatch(
  layout: ByteLayout,
  { inputs: batch, tick: last }: { inputs: Uint8Array; tick: number },
  known: number,
  receive: (tick: number, input: SeatInput) => void,
): void {
  let length = 0;
  let count = 0;
  for (; length < batch.length; count++) length = endOfTrailer(batch, length + layout.bytes);
  const capacity = batchCapacity(layout);
  if (length !== batch.length || count > Math.min(capacity, last)) {
    throw malformed(`${batch.length} bytes are not up to ${capacity} inputs of this game`);
  }

  let previous = 0;
  for (let start = 0; start < length; start = endOfTrailer(batch, start + layout.bytes)) {
    const trailer = start + layout.bytes;
    const tick = last - readU16(batch, trailer + TICKS_BEFORE);
    if (tick <= previous) throw malformed('inputs are not in the order of their ticks');
    previous = tick;
    if (tick <= known) continue;

    // The bytes are copied, so that a recording does not hold on to the whole message.
    const bytes = copyBytes(batch, start, layout.bytes);
    const fault = layout.findFault(bytes);
    if (fault) throw malformed(`an input ${fault}`);
    receive(tick, { bytes, lag: readLag(batch, trailer, tick) });
  }
}

function endOfTrailer(batch: Uint8Array, trailer: number): number {
  const hasMoment = readU16(batch, trailer + LAG_ALPHA) & HAS_MOMENT;
  return trailer + TRAILER_BYTES + (hasMoment ? MOMENT_BYTES : 0);
}

function readLag(batch: Uint8Array, trailer: number, tick: number): Lag | undefined {
  const from = tick - readU16(batch, trailer + LAG_AGE);
  if (from === tick) return undefined;
  const to = from + readU16(batch, trailer + LAG_SPAN);
  const steps = readU16(batch, trailer + LAG_ALPHA);
  const alpha = Math.min((steps & ~HAS_MOMENT) / ALPHA_STEPS, 1);
  if (!(steps & HAS_MOMENT)) return { from, to, alpha };
  const predicted = tick - readU16(batch, trailer + TRAILER_BYTES) / MOMENT_STEPS;
  return { from, to, alpha, predicted };
}

function readU16(batch: Uint8Array, start: number): number {
  return batch[start]! | (batch[start + 1]! << 8);
}
