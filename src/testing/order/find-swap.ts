// Narrows a trial whose results differ down to two runs that differ by one swap of two neighbours, in
// one tick. Up to that tick the two runs are the same, so no slot has to be recognised across runs.
import type { Coroutine } from '../harness';
import type { Dispatch } from './arranger';
import { type Order, orderOnTheWay } from './orders';
import type { SlotRecord } from './slot-log';
import { type Baseline, type Departure, playTrial } from './trials';

/** Two slots whose order changes the results. */
export interface Swap {
  /** The loop's tick in which the two were swapped. */
  readonly tick: number;
  /** That tick's slots, in the loop's own order. */
  readonly slots: readonly SlotRecord[];
  readonly first: SlotRecord;
  readonly second: SlotRecord;
  readonly departure: Departure;
}

/** Returns undefined if the difference does not repeat, in which case order is not its cause. */
export function* findSwap<T>(
  baseline: Baseline<T>,
  trial: number,
  { tick: lastTick }: Departure,
): Coroutine<Swap | undefined> {
  let seen: { tick: number; slots: SlotRecord[]; target: Order } | undefined;

  /** Plays the trial before dispatch `at`, a part of it in that dispatch, and none of it after. */
  const play = (at: number, step = 0, keepsAllSites = false): Coroutine<Departure | undefined> =>
    playTrial(baseline, {
      lastTick,
      keepsAllSites,
      choose({ index, tick, slots, orders }: Dispatch, log): Order {
        if (index !== at) return index < at ? orders.of(trial) : orders.given;
        seen = { tick, slots: slots.map((slot) => log.get(slot)), target: orders.of(trial) };
        return orderOnTheWay(seen.target, step);
      },
    });

  const whole = yield* play(Infinity);
  if (!whole) return undefined;
  // The cause is usually in the tick that shows it, or just before, so the search starts there.
  let [low, high] = [whole.dispatchCount - 1, whole.dispatchCount];
  for (let stride = 2; low > 0 && (yield* play(low)); stride *= 2) {
    [low, high] = [Math.max(0, low - stride), low];
  }
  const at = yield* findLastAgreeing(low, high, (middle) => play(middle));
  if (yield* play(at)) return undefined;
  const step = yield* findLastAgreeing(0, seen!.slots.length ** 2, (middle) => play(at, middle));
  const departure = yield* play(at, step + 1, true);

  const { tick, slots, target } = seen!;
  const [before, after] = [orderOnTheWay(target, step), orderOnTheWay(target, step + 1)];
  const place = before.findIndex((position, i) => position !== after[i]);
  if (!departure || place < 0) return undefined;
  return { tick, slots, first: slots[before[place]!]!, second: slots[after[place]!]!, departure };
}

/** Bisects, given that the run at `low` agrees with the baseline and the run at `high` does not. */
function* findLastAgreeing(
  low: number,
  high: number,
  play: (middle: number) => Coroutine<Departure | undefined>,
): Coroutine<number> {
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (yield* play(middle)) high = middle;
    else low = middle;
  }
  return low;
}
