import { runnerOf, type TimelineNode } from '../../loop/core';
import type { ControlEvent } from '../controls';
import { type EventMark, isMarked, markCurrentEvent } from './current-event';

/**
 * Keeps the presses that open and close a pause menu from the timeline that the menu pauses.
 *
 * A menu on real time, or in a DOM listener, acts on a press before the game's tick for that press
 * has come. So every resume from outside a tick starts a new **epoch**. Every event carries the
 * epoch in which it arrived, and the resumed timeline gets no presses from earlier epochs.
 *
 *     events            --A----------A----A--
 *     world             ---pause------resume-
 *     epoch               0          0    1
 *     world is given    ------------------A--
 *
 * A menu on the loop resumes inside the tick of the press, which the paused timeline skips. Such a
 * menu also pauses inside a tick that the timeline still runs. That tick gives the timeline no
 * presses.
 */
export class PauseGate {
  readonly #real: TimelineNode;
  #epoch = 0;
  /** The epoch that each timeline's latest resume started. */
  readonly #firstEpochs = new WeakMap<TimelineNode, number>();
  /** The event or the tick of real time that made the latest resume, and the epoch before it. */
  #cause: { event?: EventMark; realTick?: number; epoch: number } = { epoch: 0 };
  #eventCount = 0;
  /** The value of `#progress()` when each timeline was paused. */
  readonly #pausedAt = new WeakMap<TimelineNode, number>();
  /** Whether each timeline was paused when it, or one below it, first read this tick's input. */
  readonly #pausedAtFirstRead = new Map<TimelineNode, boolean>();

  constructor(node: TimelineNode) {
    this.#real = runnerOf(node).real;
  }

  /** Counts an event that arrives, and returns its epoch. */
  admit(event: ControlEvent): number {
    this.#eventCount++;
    return this.#epochOf(event);
  }

  notePause(timeline: TimelineNode): void {
    this.#pausedAt.set(timeline, this.#progress());
  }

  noteResumeOutsideTick(timeline: TimelineNode): void {
    // A pause with no frame and no event in it is no menu, and must not cost the player a press.
    if (this.#pausedAt.get(timeline) === this.#progress()) return;
    const event = markCurrentEvent();
    // One press may resume several timelines, and must count as earlier than all those resumes.
    const causeEpoch = this.#epochOf(event);
    this.#cause = { event, realTick: this.#runningRealTick(), epoch: causeEpoch };
    this.#firstEpochs.set(timeline, ++this.#epoch);
  }

  /** Starts an epoch that keeps no presses from any timeline, and returns it. */
  startEpoch(): number {
    return ++this.#epoch;
  }

  startTick(): void {
    if (this.#pausedAtFirstRead.size) this.#pausedAtFirstRead.clear();
  }

  /** The earliest epoch whose presses and movement a timeline gets. */
  firstEpochOf(timeline: TimelineNode): number {
    let first = 0;
    for (let node: TimelineNode | undefined = timeline; node; node = node.parent) {
      first = Math.max(first, this.#firstEpochs.get(node) ?? 0);
    }
    return first;
  }

  /**
   * Whether a timeline was paused before it first read this tick's input. The answer holds for the
   * whole tick, so that a reader which pauses its own timeline takes no press from the others.
   */
  isClosedTo(timeline: TimelineNode): boolean {
    let isClosed = false;
    for (let node: TimelineNode | undefined = timeline; node; node = node.parent) {
      const paused = this.#pausedAtFirstRead.get(node) ?? node.paused;
      this.#pausedAtFirstRead.set(node, paused);
      isClosed ||= paused;
    }
    return isClosed;
  }

  /** The press that caused a resume may reach the actions after it, and still belongs before it. */
  #epochOf(event: EventMark | undefined): number {
    const { event: mark, realTick, epoch } = this.#cause;
    const isCause =
      (event !== undefined && isMarked(event, mark)) ||
      (realTick !== undefined && realTick === this.#runningRealTick());
    return isCause ? epoch : this.#epoch;
  }

  /** A number that grows with every frame and every event. */
  #progress(): number {
    return this.#real.counter.index + this.#eventCount;
  }

  #runningRealTick(): number | undefined {
    return this.#real.group.ticking ? this.#real.counter.index : undefined;
  }
}
