import {
  type Loop,
  type LoopRunner,
  requireLoop,
  type SuspendedTick,
  type TimelineNode,
} from '../../loop/core';
import type { Entry } from '../../loop/schedule';
import type { Tick } from '../../time/frames';
import { describeSlots, type SlotInfo } from './list-slots';

/** The slot that a stepper will run next. */
export interface NextSlot extends SlotInfo {
  /** The slot's place among those that `listSlots` gives for 'ticks'. */
  readonly index: number;
}

/** Runs a paused loop's ticks one slot at a time. All the steppers of a loop share its open tick. */
export interface SlotStepper {
  /** The slot that `step` will run. Undefined between ticks. */
  readonly next: NextSlot | undefined;
  /**
   * Runs the next slot. Between ticks, it first begins a tick as `advance` does, and fires its
   * timers. The tick ends with its last slot. If the loop is not paused, the whole tick runs.
   */
  step(): void;
  /** Runs the rest of the open tick, if there is one. */
  finish(): void;
}

/**
 * Makes a stepper, which holds nothing while no tick is open. Frames and real time go on while one
 * is. The open tick is finished before the loop advances, and before any of its timelines is paused,
 * resumed, scaled or disposed from outside, so a stepped tick has the results of a whole one.
 */
export function createSlotStepper(loop: Loop): SlotStepper {
  const runner = requireLoop('createSlotStepper', loop);
  const openTick = (): OpenTick | undefined => runner.game.group.suspended as OpenTick | undefined;
  const begin = (): void => {
    runner.beginTick();
    new OpenTick(runner).step();
  };
  return {
    get next() {
      return openTick()?.describeNext();
    },
    step: () =>
      runner.queue.run(() => {
        const tick = openTick();
        if (tick) runner.readings.bypass(() => tick.step());
        else runner.advance(1, begin);
      }),
    finish: () => runner.queue.run(() => openTick()?.finish()),
  };
}

type TickSlot = Entry<Tick, TimelineNode>;

/** A tick that has begun, and the slots that it has yet to run. */
class OpenTick implements SuspendedTick<TimelineNode> {
  readonly #loop: LoopRunner;
  /** The slots that are left, last first. */
  readonly #slots: TickSlot[];

  constructor(loop: LoopRunner) {
    this.#loop = loop;
    this.#slots = [...loop.game.group.schedule.entries()].reverse();
  }

  describeNext(): NextSlot | undefined {
    const next = this.#next();
    if (!next) return undefined;
    const slots = this.#loop.game.group.schedule.entries();
    const index = slots.indexOf(next);
    return { ...describeSlots('ticks', slots)[index]!, index };
  }

  step(): void {
    const { game } = this.#loop;
    this.#resume();
    if (this.#next()) game.group.schedule.dispatch([this.#slots.pop()!]);
    if (!this.#next() || !game.paused) return this.#loop.finishTick(this.#slots.reverse());
    // What runs until the next step is outside the tick.
    game.group.ticking = false;
    game.group.suspended = this;
  }

  finish(): void {
    const loop = this.#loop;
    this.#resume();
    loop.queue.runNow(() => loop.readings.bypass(() => loop.finishTick(this.#slots.reverse())));
  }

  beforePause({ paused, pauseReasons }: TimelineNode, reason: string, isPaused: boolean): void {
    const willBePaused = isPaused || [...(pauseReasons ?? [])].some((other) => other !== reason);
    if (willBePaused !== paused) this.finish();
  }

  #resume(): void {
    const { group } = this.#loop.game;
    group.suspended = undefined;
    group.ticking = true;
  }

  /** Passes over the slots that have ended, and those whose timeline sits this tick out. */
  #next(): TickSlot | undefined {
    const slots = this.#slots;
    while (slots.length && (slots.at(-1)!.subscriber.closed || !slots.at(-1)!.channel.value)) {
      slots.pop();
    }
    return slots.at(-1);
  }
}
