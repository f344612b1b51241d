import type { BodyId, HavokBody, HavokEvent } from '../havok';
import {
  hasLostBody,
  type Pair,
  type PairEvent,
  pairOf,
  PairTable,
  type Trigger,
  triggerEvent,
} from './pairs';

/** Turns the triggers that characters report in each tick into entries and exits. */
export class CharacterOverlaps {
  readonly #table = new PairTable<Pair>();
  /** Each open pair, and whether it has been reported in this tick. */
  readonly #isReported = new Map<Pair, boolean>();
  readonly #events: PairEvent<Trigger<HavokBody>>[] = [];
  /** The `time` to stamp on new events. */
  time = 0;

  report(report: HavokEvent): void {
    const pair = this.#table.find(report) ?? pairOf(report);
    if (!pair) return;
    if (!this.#isReported.has(pair)) {
      this.#table.add(pair);
      this.#events.push(triggerEvent(pair, 'enter', this.time));
    }
    this.#isReported.set(pair, true);
  }

  /** Whether the body is in any pair. */
  has(id: BodyId): boolean {
    return [...this.#table.of(id)].length > 0;
  }

  /** Call this method once in each step, when all characters have reported. */
  endUnreported(): void {
    for (const [pair, isReported] of this.#isReported) {
      if (isReported) this.#isReported.set(pair, false);
      else this.#exit(pair);
    }
  }

  /** Ends the pairs that have lost a body. */
  endRemovedPairs(): void {
    for (const pair of this.#isReported.keys()) if (hasLostBody(pair)) this.#exit(pair);
  }

  /** Returns and clears the queued events. */
  take(): PairEvent<Trigger<HavokBody>>[] {
    return this.#events.splice(0);
  }

  clear(): void {
    this.#table.clear();
    this.#isReported.clear();
    this.#events.length = 0;
  }

  #exit(pair: Pair): void {
    this.#table.delete(pair);
    this.#isReported.delete(pair);
    this.#events.push(triggerEvent(pair, 'exit', this.time));
  }
}
