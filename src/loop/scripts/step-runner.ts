// A tick covers a span of time, and steps start and end anywhere inside that span. In its slot, a
// script visits each such moment in turn, and last the end of the tick. With ticks at 10 and 20:
//
//     concat(race(tween(100 ms), wait(13)), act(a), wait(50))
//
//     moment 13    the tween moves to 13%, the wait ends, `a` runs, and the last wait starts
//     moment 20    the last wait has run for 7 ms
//
// No step ends while it is being subscribed. So a long chain does not deepen the call stack, and
// `race` has all its runners before one of them can win.
import type { Subscriber } from 'rxjs';
import { reportUnhandledError } from '../../internal/emitter';
import { TOLERANCE_MS } from '../../time/frames';
import type { TimelineNode } from '../core';
import type { ResolvedSlot } from '../schedule';
import { runAt, runContinuation } from '../timers';

/** A script that ends this many steps in a millisecond of its time is taken for an endless loop. */
const MAX_STEPS_PER_MS = 10_000;

/** What a step does once it has begun. */
export interface StepBehaviour {
  /** The step ends after this many milliseconds at the latest. */
  readonly duration: number;
  /** Called as the step begins, and whenever its time has moved. */
  readonly update?: (elapsed: number) => void;
  /** Asked at each moment, and ends the step early. */
  readonly isDone?: () => boolean;
}

/** One subscription to a step. */
export interface RunningStep {
  readonly subscriber: Subscriber<never>;
  /** The exact moment from which the step counts, on the timeline's time. */
  readonly start: number;
  readonly begin: () => StepBehaviour;
  /** Undefined until the script has visited `start`. */
  behaviour: StepBehaviour | undefined;
  elapsed: number;
  /** The step's position when it was saved. Only a load reads this. */
  readonly savedRank?: number | undefined;
}

/** One call of a script's slot. */
interface Turn {
  readonly owner: StepRunner;
  /** The scripts that have yet to catch up with the tick. */
  readonly waiting: Set<StepRunner>;
  /** How many steps have ended since the moment `countedFrom`. */
  count: number;
  countedFrom: number;
  /** Whether an endless loop has been found. A `retry` of that script waits for the next tick. */
  isGivenUp: boolean;
}

let turn: Turn | undefined;

/** Runs the steps of one subscription to a script. */
export class StepRunner {
  readonly node: TimelineNode;
  readonly #place: ResolvedSlot;
  readonly #script: Subscriber<never>;
  /** The open steps, in the order in which they are written. That order breaks ties. */
  readonly #steps: RunningStep[] = [];
  /** The step that is being visited. The steps that it sets off take its place in the list. */
  #current: RunningStep | undefined;

  constructor(node: TimelineNode, place: ResolvedSlot, script: Subscriber<never>) {
    this.node = node;
    this.#place = place;
    this.#script = script;
    script.add(() => {
      for (const step of this.#steps.splice(0)) step.subscriber.unsubscribe();
    });
  }

  /** Lists a step until its subscriber closes. */
  add(step: RunningStep): void {
    if (this.#script.closed) return step.subscriber.unsubscribe();
    const steps = this.#steps;
    const { savedRank } = step;
    const next = steps.findIndex((other) =>
      savedRank === undefined ? other === this.#current : other.savedRank! > savedRank,
    );
    steps.splice(next < 0 ? steps.length : next, 0, step);
    step.subscriber.add(() => {
      if (step !== this.#current) this.#remove(step);
    });
    // A new slot would miss the running tick, so `script(...).pipe(repeat())` goes on in the old one.
    if (turn && this.#sharesPlaceWith(turn.owner)) turn.waiting.add(this);
  }

  rankOf(step: RunningStep): number {
    return this.#steps.indexOf(step);
  }

  /** Brings the script up to the running tick, and with it the scripts that follow it in its place. */
  runSlot(): void {
    const outer = turn;
    const own: Turn = (turn = {
      owner: this,
      waiting: new Set([this]),
      count: 0,
      countedFrom: -Infinity,
      isGivenUp: false,
    });
    for (const runner of own.waiting) {
      runContinuation(this.node.group, 'ticks', () => {
        runner.#catchUp(own);
        own.waiting.delete(runner);
      });
      if (own.isGivenUp) break;
    }
    turn = outer;
  }

  #catchUp(own: Turn): void {
    const now = this.node.counter.time;
    /** The moment at which a step has just ended. A condition may have become true with it. */
    let endedAt = Infinity;
    while (!this.#script.closed) {
      if (own.count >= MAX_STEPS_PER_MS) {
        own.isGivenUp = true;
        return this.#script.error(this.#endlessLoopError());
      }
      const moment = Math.min(this.#nextMoment(), endedAt, now);
      endedAt = Infinity;
      runAt(this.node, moment, 0, () => (endedAt = this.#visit(moment) ? moment : Infinity));
      if (endedAt === moment) {
        if (moment >= own.countedFrom + 1) [own.countedFrom, own.count] = [moment, 0];
        own.count++;
      } else if (moment === now && this.#nextMoment() > now) return;
    }
  }

  /** The earliest moment at which a step starts, or runs out of time. */
  #nextMoment(): number {
    let moment = Infinity;
    for (const { start, behaviour } of this.#steps)
      moment = Math.min(moment, start + (behaviour?.duration ?? 0));
    return moment;
  }

  /** Moves every step to `moment`, and ends the first that is done. Returns whether one has ended. */
  #visit(moment: number): boolean {
    // The steps' callbacks change the list, so each pass runs over a copy.
    for (const step of this.#steps.filter((each) => isBehind(each, moment)))
      if (this.#attempt(step, advance, moment)) return true;
    for (const step of this.#steps.slice())
      if (mayEnd(step, moment) && this.#attempt(step, endIfDone, moment)) return true;
    return false;
  }

  /** Runs an action that reaches a step's callbacks. Returns whether the step has ended in it. */
  #attempt(
    step: RunningStep,
    action: (step: RunningStep, moment: number) => void,
    moment: number,
  ): boolean {
    const { subscriber } = step;
    if (subscriber.closed) return false;
    this.#current = step;
    try {
      action(step, moment);
    } catch (error) {
      // A step that has cancelled itself has nobody left to tell.
      if (subscriber.closed) reportUnhandledError(error);
      else subscriber.error(error);
    } finally {
      this.#current = undefined;
      if (subscriber.closed) this.#remove(step);
    }
    return subscriber.closed;
  }

  #remove(step: RunningStep): void {
    const rank = this.rankOf(step);
    if (rank >= 0) this.#steps.splice(rank, 1);
  }

  #sharesPlaceWith(other: StepRunner): boolean {
    if (this.#place === other.#place) return true;
    return this.node === other.node && JSON.stringify(this.#place) === JSON.stringify(other.#place);
  }

  #endlessLoopError(): Error {
    return new Error(
      `script: "${this.#place.name}" has run ${MAX_STEPS_PER_MS} steps while no time passed. ` +
        'An act takes no time, and neither does an until whose condition holds. Put a wait in the loop',
    );
  }
}

/** How long a step that has begun has run by `moment`. The result is exact at both of its ends. */
function elapsedAt({ start, elapsed, behaviour }: RunningStep, moment: number): number {
  if (moment + TOLERANCE_MS >= start + behaviour!.duration) return behaviour!.duration;
  return moment - start > elapsed + TOLERANCE_MS ? moment - start : elapsed;
}

/** Whether a step has to begin, or to move on, to reach `moment`. */
function isBehind(step: RunningStep, moment: number): boolean {
  if (!step.behaviour) return step.start <= moment + TOLERANCE_MS;
  return elapsedAt(step, moment) !== step.elapsed;
}

/** A step that has not begun, or has been visited at a later moment, cannot end at this one. */
function mayEnd({ start, elapsed, behaviour }: RunningStep, moment: number): boolean {
  return !!behaviour && start + elapsed <= moment + TOLERANCE_MS;
}

function advance(step: RunningStep, moment: number): void {
  const { update } = (step.behaviour ??= step.begin());
  step.elapsed = elapsedAt(step, moment);
  update?.(step.elapsed);
}

function endIfDone({ behaviour, elapsed, subscriber }: RunningStep): void {
  if (elapsed === behaviour!.duration || behaviour!.isDone?.()) subscriber.complete();
}
