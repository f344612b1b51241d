import type { GameEvent } from '../definition';
import { hasLag } from '../input';
import type { SimulationRunner } from '../runner';
import { inputAt, type ReplayData } from './replay';

/** A checksum that playing does not give again. The fault lies between it and the one before. */
export interface Mismatch {
  readonly tick: number;
  readonly recorded: number;
  readonly found: number;
}

/** Steps a runner with a replay's inputs, from whatever tick it is at, and compares checksums. */
export class ReplayCursor<Event extends GameEvent> {
  /** How many checksums have been compared. It stops at the first that differs. */
  checked = 0;
  mismatch: Mismatch | undefined;
  readonly #runner: SimulationRunner<unknown, unknown, Event>;
  readonly #replay: ReplayData;

  /** @param runner - At tick 0. */
  constructor(runner: SimulationRunner<unknown, unknown, Event>, replay: ReplayData) {
    this.#runner = runner;
    this.#replay = replay;
    runner.keepsPastHitboxes = replay.stretches.some(({ input }) => hasLag(input));
    this.#compareChecksum();
  }

  get isAtEnd(): boolean {
    return this.#runner.tick === this.#replay.ticks;
  }

  step(): readonly Event[] {
    const events = this.#runner.advance(inputAt(this.#replay, this.#runner.tick + 1));
    this.#compareChecksum();
    return events;
  }

  /** A tick can only be reached through all before it, so checksums come up in their order. */
  #compareChecksum(): void {
    const { tick } = this.#runner;
    const next = this.#replay.checkpoints[this.checked];
    if (this.mismatch || next?.tick !== tick) return;
    const found = this.#runner.checksum();
    this.checked++;
    if (found !== next.checksum) this.mismatch = { tick, recorded: next.checksum, found };
  }
}
