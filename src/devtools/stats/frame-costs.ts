import { filter, map, type Observable } from 'rxjs';
import { tryOrReport } from '../../internal/emitter';
import { requireKnownOptions, requirePositive } from '../../internal/validate';
import { type Loop, type LoopRunner, requireLoop } from '../../loop/core';
import type { Stage } from '../../loop/schedule';
import { TOLERANCE_MS } from '../../time/frames';
import { readNow, type TimingOptions } from './stopwatch';

/** The time that the slots of one name, in one stage, took over a whole frame. */
export interface SlotCost {
  /** Undefined for all the unnamed slots of the stage together. */
  readonly name: string | undefined;
  readonly stage: Stage;
  /** The milliseconds that these slots added to the frame's `work`. */
  readonly work: number;
}

/** Where one frame's time went. */
export interface FrameCost {
  readonly index: number;
  /** The time until the next frame, or `work` if that is more. */
  readonly duration: number;
  /**
   * The time from the frame's start to its last slot's end. The rest was spent outside the loop.
   */
  readonly work: number;
  readonly ticks: number;
  /** The slots that took any time, the slowest first. */
  readonly slots: readonly SlotCost[];
  /**
   * The slots that ran inside the rules of the loop's matches, the slowest first. Their time is a
   * part of the time of the slot 'simulation'.
   */
  readonly systems: readonly SlotCost[];
}

export interface SpikeOptions extends TimingOptions {
  /** The time that a frame should take, in milliseconds; 1000 / 60 by default. */
  target?: number;
}

const SPIKE_FACTOR = 1.5;

/**
 * Emits the frames that took over 1.5 times the target, with the slots that took the time. A frame
 * is reported when the next one starts, because only then is its length known.
 *
 *     frames' lengths                  10  15  40  10
 *     spikes(loop, { target: 10 })                 40
 *
 * @example
 * spikes(loop).subscribe(({ duration, slots }) => console.warn(duration, slots[0]?.name));
 */
export function spikes(loop: Loop, options: SpikeOptions = {}): Observable<FrameCost> {
  requireKnownOptions('spikes', options, ['target', 'now']);
  const costs = frameCosts(requireLoop('spikes', loop), readNow('spikes', options));
  const { target = 1000 / 60 } = options;
  requirePositive('spikes', 'target', target);
  return costs.pipe(
    filter(({ duration }) => duration > SPIKE_FACTOR * target + TOLERANCE_MS),
    map((cost) => ({
      ...cost,
      slots: slowestFirst(cost.slots),
      systems: slowestFirst(cost.systems),
    })),
  );
}

function slowestFirst(costs: readonly SlotCost[]): SlotCost[] {
  return [...costs].sort((a, b) => b.work - a.work);
}

/** Emits every frame's cost, as the next frame starts. Its slots and systems are not sorted. */
export function frameCosts(
  { game, observers }: LoopRunner,
  now: () => number,
): Observable<FrameCost> {
  return game.lifetime.stream((subscriber) => {
    const slotTally = new SlotTally(now);
    const systemTally = new SlotTally(now);
    let [index, ticks, startedAt, work] = [-1, 0, 0, 0];

    return observers.add({
      frameStarted(next, delta) {
        const slots = slotTally.take().filter((slot) => slot.work > 0);
        const systems = systemTally.take();
        const total = slots.reduce((sum, slot) => sum + slot.work, 0);
        // Ticks from `advance` run between frames.
        work = Math.max(work, total);
        const cost = { index, duration: Math.max(delta, work), work, ticks, slots, systems };
        [index, ticks, work] = [next, 0, 0];
        if (cost.index >= 0) tryOrReport(() => subscriber.next(cost));
        startedAt = now();
      },
      slotStarted: (name, stage) => slotTally.start(name, stage),
      slotEnded: () => slotTally.end(),
      systemStarted: (name, stage) => systemTally.start(name, stage),
      systemEnded: () => systemTally.end(),
      tickEnded: () => ticks++,
      frameEnded: () => (work = now() - startedAt),
    });
  });
}

/** Times runs that do not nest, and adds them up by name and stage. */
class SlotTally {
  readonly #now: () => number;
  readonly #byStage = new Map<Stage, Map<string | undefined, { work: number }>>();
  #costs: SlotCost[] = [];
  #name: string | undefined;
  #stage: Stage = 'timers';
  #startedAt = 0;

  constructor(now: () => number) {
    this.#now = now;
  }

  start(name: string | undefined, stage: Stage): void {
    this.#name = name;
    this.#stage = stage;
    this.#startedAt = this.#now();
  }

  end(): void {
    const work = Math.max(0, this.#now() - this.#startedAt);
    let byName = this.#byStage.get(this.#stage);
    if (!byName) this.#byStage.set(this.#stage, (byName = new Map()));
    const known = byName.get(this.#name);
    if (known) return void (known.work += work);
    const cost = { name: this.#name, stage: this.#stage, work };
    byName.set(this.#name, cost);
    this.#costs.push(cost);
  }

  /** Returns the sums so far, in the order of their first runs, and starts anew. */
  take(): SlotCost[] {
    const costs = this.#costs;
    this.#costs = [];
    this.#byStage.clear();
    return costs;
  }
}
