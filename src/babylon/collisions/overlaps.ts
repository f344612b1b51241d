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

interface Overlap extends Pair {
  /** How many pairs of triangles or child shapes overlap. */
  shapeCount: number;
  readonly isSilent: boolean;
}

/**
 * Turns Havok's trigger reports into the entries and exits of pairs of bodies. Havok reports each
 * triangle or child shape once as it enters and once as it exits, so a pair overlaps while more
 * have entered than exited.
 */
export class OverlapTracker {
  readonly #table = new PairTable<Overlap>();
  /**
   * The pairs whose count has fallen in this substep. Another shape may still enter in the same
   * substep.
   */
  readonly #leaving = new Set<Overlap>();
  #events: PairEvent<Trigger<HavokBody>>[] = [];
  /** The `time` to stamp on new events. */
  time = 0;

  /** @param isSilent - Whether a new pair is only counted, and has no events. */
  report(report: HavokEvent, isSilent: boolean): void {
    const overlap = this.#table.find(report);
    if (report.type !== 'TRIGGER_EXITED') {
      if (overlap) overlap.shapeCount++;
      else this.#enter(report, isSilent);
    } else if (overlap) {
      overlap.shapeCount--;
      this.#leaving.add(overlap);
    }
  }

  /** Handles a body's removal from its region, where Havok drops its overlaps silently. */
  remove(id: BodyId): void {
    for (const overlap of this.#table.of(id)) {
      overlap.shapeCount = 0;
      this.#leaving.add(overlap);
    }
  }

  /** Whether the body overlaps any other. */
  has(id: BodyId): boolean {
    return [...this.#table.of(id)].length > 0;
  }

  afterSubstep(): void {
    for (const overlap of this.#leaving) if (overlap.shapeCount <= 0) this.#exit(overlap);
    this.#leaving.clear();
  }

  /** Ends the pairs that have lost a body. */
  endRemovedPairs(): void {
    for (const overlap of this.#leaving) if (hasLostBody(overlap)) this.#exit(overlap);
  }

  /** Returns and clears the queued events. */
  take(): PairEvent<Trigger<HavokBody>>[] {
    return this.#events.splice(0);
  }

  clear(): void {
    this.#table.clear();
    this.#leaving.clear();
    this.#events = [];
  }

  #enter(report: HavokEvent, isSilent: boolean): void {
    const pair = pairOf(report);
    if (!pair) return;
    const overlap = { ...pair, shapeCount: 1, isSilent };
    this.#table.add(overlap);
    this.#queueEvent(overlap, 'enter');
  }

  #exit(overlap: Overlap): void {
    this.#table.delete(overlap);
    this.#leaving.delete(overlap);
    this.#queueEvent(overlap, 'exit');
  }

  #queueEvent(pair: Overlap, type: Trigger['type']): void {
    if (!pair.isSilent) this.#events.push(triggerEvent(pair, type, this.time));
  }
}
