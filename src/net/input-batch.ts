import type { LayoutNode } from '../sim/input-layout';
import type { SeatInput } from '../sim/tick-input';
import { malformed } from './messages';

/** The most bytes of inputs in one message. With the rest, it stays within 4 kB. */
const MAX_BATCH_BYTES = 3800;
/** A lag's alpha travels, and is drawn, as a multiple of one over this. */
export const ALPHA_STEPS = 1024;

/** After an input's own bytes: how many ticks ago `from` was (0 for no lag), the span, the alpha. */
const LAG_BYTES = 6;
const MAX_U16 = 0xffff;

/** How many inputs fit in a message. */
export function batchCapacity(layout: { readonly bytes: number }): number {
  return Math.floor(MAX_BATCH_BYTES / (layout.bytes + LAG_BYTES));
}

/** Packs the inputs of the ticks up to `last`, so that a server can skip those that it has. */
export function writeBatch(inputs: readonly SeatInput[], last: number): Uint8Array {
  const size = (inputs[0]?.bytes.length ?? 0) + LAG_BYTES;
  const batch = new Uint8Array(inputs.length * size);
  inputs.forEach(({ bytes, lag }, index) => {
    batch.set(bytes, index * size);
    const age = lag ? last - (inputs.length - 1 - index) - lag.from : 0;
    if (!lag || age < 1 || age > MAX_U16) return;
    [age, Math.min(lag.to - lag.from, MAX_U16), lag.alpha * ALPHA_STEPS].forEach((value, i) => {
      const at = index * size + bytes.length + 2 * i;
      batch[at] = value;
      batch[at + 1] = value >> 8;
    });
  });
  return batch;
}

/** Gives `receive` the inputs of the ticks after `known`, in order. Bad ones are a `NetError`. */
export function readBatch<Input>(
  layout: LayoutNode<Input>,
  { inputs: batch, tick: last }: { inputs: Uint8Array; tick: number },
  known: number,
  receive: (tick: number, input: SeatInput) => void,
): void {
  const size = layout.bytes + LAG_BYTES;
  const count = batch.length / size;
  const capacity = batchCapacity(layout);
  if (!Number.isInteger(count) || count > Math.min(capacity, last)) {
    throw malformed(`${batch.length} bytes are not up to ${capacity} inputs of this game`);
  }

  for (let tick = Math.max(last - count, known) + 1; tick <= last; tick++) {
    const start = (count - 1 - (last - tick)) * size;
    const end = start + layout.bytes;
    // A copy, so that a recording does not hold on to the whole message.
    const bytes = batch.slice(start, end);
    const fault = layout.findFault(bytes);
    if (fault) throw malformed(`an input ${fault}`);

    const read = (i: number): number => batch[end + 2 * i]! | (batch[end + 2 * i + 1]! << 8);
    const from = tick - read(0);
    const alpha = Math.min(read(2) / ALPHA_STEPS, 1);
    receive(tick, { bytes, lag: from < tick ? { from, to: from + read(1), alpha } : undefined });
  }
}
