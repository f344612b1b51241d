import { type Loop, loopOf, type TimelineNode } from '../../loop/core';
import type { SlotArranger } from '../../loop/schedule';
import type { RunProbe } from '../frame-rates';
import { type Order, Orders } from './orders';
import { type LiveSlot, SlotLog } from './slot-log';

/** One call of a list of slots: the loop's in a tick, or a match's in one of its ticks. */
export interface Dispatch {
  /** Counts the dispatches of the run, from 0. */
  readonly index: number;
  /** The loop's tick. */
  readonly tick: number;
  readonly slots: readonly LiveSlot[];
  /** The same object for as long as the list stays the same. */
  readonly orders: Orders;
}

export interface ArrangerOptions {
  readonly seed: number;
  /** Gives the order in which a dispatch is to run. */
  readonly choose: (dispatch: Dispatch, log: SlotLog) => Order;
  readonly lastTick?: number;
  readonly keepsAllSites?: boolean;
}

/** Takes charge of the order of slots in one run, on the loop and in its matches. */
export class Arranger implements SlotArranger, RunProbe {
  readonly lastTick: number;
  dispatchCount = 0;
  log!: SlotLog;
  #game!: TimelineNode;
  readonly #options: ArrangerOptions;
  /** The latest list of each tick group. */
  readonly #lists = new WeakMap<object, Pick<Dispatch, 'slots' | 'orders'>>();
  #slotCallCount = 0;
  #source: number | undefined;

  constructor(options: ArrangerOptions) {
    this.#options = options;
    this.lastTick = options.lastTick ?? Infinity;
  }

  /** The loop's latest tick. Unlike `tickIndex`, this may be read while a match's rules run. */
  get tick(): number {
    return this.#game.counter.index;
  }

  attach(loop: Loop): void {
    const { game, observers } = loopOf(loop);
    this.#game = game;
    this.log = new SlotLog(game, this.#options.keepsAllSites ?? false);
    observers.arranger = this;
    observers.add({
      // Timers and matches pass on what many slots have asked for, so they are not one source.
      slotStarted: (name) => {
        this.#source =
          name === 'timers' || name === 'simulation' ? undefined : this.#slotCallCount++;
      },
      slotEnded: () => (this.#source = undefined),
    });
  }

  /** The call of a slot that is running. */
  source(): number | undefined {
    return this.#source;
  }

  slotAdded(slot: LiveSlot): void {
    this.log.add(slot);
  }

  arrange<Slot extends LiveSlot>(slots: readonly Slot[]): readonly Slot[] {
    const [first] = slots;
    if (!first || this.log.get(first).scope === 'real ticks') return slots;
    const { group } = first.channel.owner as TimelineNode;
    let list = this.#lists.get(group);
    if (list?.slots.length !== slots.length || list.slots.some((slot, i) => slot !== slots[i])) {
      list = { slots: [...slots], orders: new Orders(slots, this.log, this.#options.seed) };
      this.#lists.set(group, list);
    }
    const dispatch = { ...list, index: this.dispatchCount++, tick: this.tick };
    return this.#options.choose(dispatch, this.log).map((position) => slots[position]!);
  }
}
