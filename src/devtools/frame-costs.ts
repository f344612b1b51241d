import { filter, map, type Observable } from 'rxjs';
import { requirePositive } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import { guard } from '../internal/report';
import type { Loop } from '../loop';
import { TOLERANCE } from '../time/frame';
import { listenTo, requireLoop, type Stage } from './probe';
import { readNow, type TimingOptions } from './stopwatch';

/** What the slots of one name, in one stage, took over a whole frame. */
export interface SlotCost {
  /** Undefined for all the unnamed slots of the stage together. */
  readonly name: string | undefined;
  readonly stage: Stage;
  /** Their share of the frame's `work`. */
  readonly work: number;
}

/** Where one frame's time went. */
export interface FrameCost {
  readonly index: number;
  /** The time until the next frame, or `work` if that is more. */
  readonly duration: number;
  /** The time from its start to the end of its last slot. The rest was spent outside the loop. */
  readonly work: number;
  readonly ticks: number;
  /** Those that took any time, the slowest first. */
  readonly slots: readonly SlotCost[];
}

export interface SpikeOptions extends TimingOptions {
  /** The time that a frame should take, in milliseconds; 1000 / 60 by default. */
  target?: number;
}

const SPIKE = 1.5;

/**
 * The frames that took over 1.5 times the target, with the slots that took the time. A frame's
 * length shows only when the next one starts, so that is when it is reported.
 *
 *     frames' lengths                  10  15  40  10
 *     spikes(loop, { target: 10 })                 40
 *
 * @example
 * spikes(loop).subscribe(({ duration, slots }) => console.warn(duration, slots[0]?.name));
 */
export function spikes(loop: Loop, options: SpikeOptions = {}): Observable<FrameCost> {
  requireKnownOptions('spikes', options, ['target', 'now']);
  const costs = frameCosts('spikes', loop, options);
  const { target = 1000 / 60 } = options;
  requirePositive('spikes', 'target', target);
  return costs.pipe(
    filter(({ duration }) => duration > SPIKE * target + TOLERANCE),
    map((cost) => ({ ...cost, slots: [...cost.slots].sort((a, b) => b.work - a.work) })),
  );
}

/** Every frame's cost, as the next one starts. Its slots are not sorted. */
export function frameCosts(
  call: string,
  loop: Loop,
  options: TimingOptions,
): Observable<FrameCost> {
  const node = requireLoop(call, loop);
  const now = readNow(call, options);

  return node.lifetime.stream((subscriber) => {
    const times = new Map<Stage, Map<string | undefined, number>>();
    let [index, ticks, startedAt, enteredAt, work] = [-1, 0, 0, 0, 0];
    let slotName: string | undefined;
    let slotStage: Stage;

    const slots = (): SlotCost[] =>
      [...times].flatMap(([stage, byName]) =>
        [...byName].map(([name, time]) => ({ name, stage, work: time })),
      );

    return listenTo(node, {
      frameStarted(next, delta) {
        const spent = slots();
        // Ticks from `advance` run between frames.
        work = Math.max(
          work,
          spent.reduce((sum, slot) => sum + slot.work, 0),
        );
        const cost = { index, duration: Math.max(delta, work), work, ticks, slots: spent };
        times.clear();
        [index, ticks, work] = [next, 0, 0];
        if (cost.index >= 0) guard(() => subscriber.next(cost));
        startedAt = now();
      },
      entered(name, stage) {
        slotName = name;
        slotStage = stage;
        enteredAt = now();
      },
      left() {
        const time = now() - enteredAt;
        if (!(time > 0)) return;
        let byName = times.get(slotStage);
        if (!byName) times.set(slotStage, (byName = new Map()));
        byName.set(slotName, (byName.get(slotName) ?? 0) + time);
      },
      ticked: () => ticks++,
      frameEnded: () => (work = now() - startedAt),
    });
  });
}
