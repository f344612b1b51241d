import { reportUnhandledError } from '../../internal/emitter';
import type { Entry } from './entry';
import type { FramePhase, TickPhase } from './slot';

/** A part of the frame: a tick's timers, or a phase of slots. */
export type Stage = 'timers' | TickPhase | FramePhase;

/**
 * Follows a loop's progress. This is how tools watch a loop: nothing patches it.
 *
 *     frameStarted
 *       slotStarted, slotEnded      real time's timers and slots
 *       tickStarted                 for each tick of the loop
 *         slotStarted, slotEnded    the tick's timers, then each of its slots
 *           systemStarted, systemEnded    inside a match's slot, each slot of its rules
 *       tickEnded
 *       slotStarted, slotEnded      each slot of the frame
 *     frameEnded
 *
 * Ticks from `advance` come between frames. An observer that is added in the middle of a frame or
 * a tick hears its end without its start.
 */
export interface LoopObserver {
  /** `elapsed` is the time between the clock's readings, so a `pace` cannot hide a stall in it. */
  frameStarted?(index: number, elapsed: number): void;
  frameEnded?(): void;
  /** The loop has counted the tick. Its timelines have not advanced yet. */
  tickStarted?(): void;
  tickEnded?(): void;
  /** A tick is due, but has to wait. `reason` is a sentence that says for what. */
  tickHeld?(reason: string): void;
  /** Slots never nest. All the timers of a tick count as one slot, named 'timers'. */
  slotStarted?(name: string | undefined, stage: Stage): void;
  slotEnded?(): void;
  /**
   * A system is a slot inside the rules of a match on this loop. Systems run wherever the match
   * steps: usually in its own slot, but a seek between ticks runs them outside every slot.
   */
  systemStarted?(name: string | undefined, stage: Stage): void;
  systemEnded?(): void;
  /**
   * A `TimelineNode` has been paused or resumed for a reason or, without a reason, given a scale.
   * Its `rate$` has not been told yet.
   */
  speedChanged?(timeline: object, pauseReason: string | undefined): void;
}

/** Chooses the order of each tick's slots, in place of the schedule. `checkOrder` is the only one. */
export interface SlotArranger {
  /** Called while a slot is being subscribed, to ticks or to frames. */
  slotAdded(slot: Entry): void;
  /** Gets a tick's slots in running order, and returns them in the order in which to run them. */
  arrange<Slot extends Entry>(slots: readonly Slot[]): readonly Slot[];
}

type ArgumentsOf<Method extends keyof LoopObserver> = [
  ...Parameters<Required<LoopObserver>[Method]>,
  undefined,
  undefined,
];

/** The observers of one loop. The lists are replaced on each change, so a walk keeps its own. */
export class LoopObservers {
  all: readonly LoopObserver[] = [];
  /** The observers that follow slots. While there are none, a slot costs nothing extra. */
  ofSlots: readonly LoopObserver[] = [];
  declare arranger: SlotArranger | undefined;
  /** Called after an observer has been added or removed. */
  readonly changeListeners = new Set<() => void>();

  /** Adds an observer until the returned function is called. */
  add(observer: LoopObserver): () => void {
    this.#set([...this.all, observer]);
    return () => this.#delete(observer);
  }

  /**
   * Calls a method of each observer. An observer that throws is reported once and dropped, since it
   * must not stop the game.
   */
  notify<Method extends keyof LoopObserver>(
    method: Method,
    first?: ArgumentsOf<Method>[0],
    second?: ArgumentsOf<Method>[1],
    observers = this.all,
  ): void {
    for (let i = 0; i < observers.length; i++) {
      const observer = observers[i]!;
      try {
        (observer[method] as ((...args: unknown[]) => void) | undefined)?.(first, second);
      } catch (error) {
        if (this.all.includes(observer)) reportUnhandledError(error);
        this.#delete(observer);
      }
    }
  }

  #delete(observer: LoopObserver): void {
    this.#set(this.all.filter((other) => other !== observer));
  }

  #set(observers: readonly LoopObserver[]): void {
    this.all = observers;
    this.ofSlots = observers.filter((each) => 'slotStarted' in each || 'slotEnded' in each);
    for (const listener of this.changeListeners) listener();
  }
}
