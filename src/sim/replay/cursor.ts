import type { GameEvent } from '../definition';
import { hasLag } from '../input';
import type { SimulationRunner } from '../runner';
import { inputAt, type ReplayData } from './replay';

/**
 * A recorded checksum that playback did not reproduce. The game diverged between the previous
 * checksum and this one.
 */
export interface Mismatch {
  readonly tick: number;
  readonly recorded: number;
  readonly found: number;
}

/**
 * Steps a runner with a replay's inputs, from the runner's current tick, and compares checksums.
 */
export class ReplayCursor<Event extends GameEvent> {
  /** How many checksums have been compared. Comparing stops at the first mismatch. */
  checked = 0;
  mismatch: Mismatch | undefined;
  readonly #runner: SimulationRunner<unknown, unknown, Event>;
  readonly #replay: ReplayData;

  /** @param runner - A runner at tick 0. */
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

  /** A tick is first reached only through all earlier ticks, so the checksums come up in order. */
  #compareChecksum(): void {
    const { tick } = this.#runner;
    const next = this.#replay.checkpoints[this.checked];
    if (this.mismatch || next?.tick !== tick) return;
    const found = this.#runner.checksum();
    this.checked++;
    if (found !== next.checksum) this.mismatch = { tick, recorded: next.checksum, found };
  }
}
