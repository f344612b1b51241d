import type { PackedInputLayout, SeatInput } from '../../sim/input';
import { ALPHA_STEPS } from '../smoothing';
import { malformed } from '../wire';

/** The most bytes of inputs in one message. With the rest, it stays within 4 kB. */
const MAX_BATCH_BYTES = 3800;

/**
 * After an input's own bytes come four 16-bit numbers: how many ticks before the batch's last it is,
 * how many ticks before it the lag's `from` is (0 for no lag), the lag's span, and its alpha.
 */
const TRAILER_BYTES = 8;
const MAX_U16 = 0xffff;
/** The most ticks between a batch's first input and its last tick. */
export const MAX_BATCH_TICKS = MAX_U16;

/** How many inputs fit in a message. */
export function batchCapacity(layout: { readonly bytes: number }): number {
  return Math.floor(MAX_BATCH_BYTES / (layout.bytes + TRAILER_BYTES));
}

/** Packs the inputs of the ticks up to `last`. An undefined one is left out, for the server to guess. */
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
    batch.push(...bytes);
    for (const value of [ticksBefore, ...lagParts]) batch.push(value, value >> 8);
  });
  return Uint8Array.from(batch);
}

/** Gives `receive` the inputs of the ticks after `known`, in order. Bad ones are a `NetError`. */
export function readBatch<Input>(
  layout: PackedInputLayout<Input>,
  { inputs: batch, tick: last }: { inputs: Uint8Array; tick: number },
  known: number,
  receive: (tick: number, input: SeatInput) => void,
): void {
  const size = layout.bytes + TRAILER_BYTES;
  const count = batch.length / size;
  const capacity = batchCapacity(layout);
  if (!Number.isInteger(count) || count > Math.min(capacity, last)) {
    throw malformed(`${batch.length} bytes are not up to ${capacity} inputs of this game`);
  }

  for (let start = 0, previous = 0; start < batch.length; start += size) {
    const end = start + layout.bytes;
    const read = (i: number): number => batch[end + 2 * i]! | (batch[end + 2 * i + 1]! << 8);
    const tick = last - read(0);
    if (tick <= previous) throw malformed('inputs are not in the order of their ticks');
    previous = tick;
    if (tick <= known) continue;

    // A copy, so that a recording does not hold on to the whole message.
    const bytes = batch.slice(start, end);
    const fault = layout.findFault(bytes);
    if (fault) throw malformed(`an input ${fault}`);
    const from = tick - read(1);
    const alpha = Math.min(read(3) / ALPHA_STEPS, 1);
    receive(tick, { bytes, lag: from < tick ? { from, to: from + read(2), alpha } : undefined });
  }
}
