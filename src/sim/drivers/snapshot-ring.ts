import type { RunnerSnapshot, SimulationRunner } from '../runner';
import { lazyStates } from './lazy-states';
import type { TickStates } from './match';

/**
 * A ring buffer of a runner's latest snapshots. A new snapshot reuses the memory of the one that it
 * replaces.
 */
export class SnapshotRing<State> {
  readonly #runner: SimulationRunner<State>;
  readonly #size: number;
  readonly #snapshots: RunnerSnapshot[] = [];
  #oldest = 0;

  /**
   * Saves the runner's current tick as the first snapshot.
   *
   * @param depth - How many ticks the ring can go back, from 1 up.
   */
  constructor(runner: SimulationRunner<State>, depth: number) {
    this.#runner = runner;
    this.#size = depth + 1;
    this.restart();
  }

  /** The earliest tick that can be loaded. */
  get oldest(): number {
    return this.#oldest;
  }

  /** Saves the runner's tick. Call it after each step. */
  save(): RunnerSnapshot {
    const { tick } = this.#runner;
    const index = tick % this.#size;
    this.#oldest = Math.max(this.#oldest, tick + 1 - this.#size);
    return (this.#snapshots[index] = this.#runner.save(this.#snapshots[index]));
  }

  /** Drops the history. Call it after the runner has loaded a snapshot from outside the ring. */
  restart(): void {
    this.#oldest = this.#runner.tick;
    this.save();
  }

  /** Returns the latest snapshot of a tick. Throws unless the ring holds that tick. */
  at(tick: number): RunnerSnapshot {
    const snapshot = this.#snapshots[tick % this.#size];
    if (snapshot?.tick === tick && tick >= this.#oldest) return snapshot;
    throw new RangeError(`${this.#runner.call}: tick ${tick} is not among the snapshots`);
  }

  /** Pairs the runner's state with the state of tick `from`, by default the tick before. */
  states(from = this.#runner.tick - 1): TickStates<State> {
    const { tick, store } = this.#runner;
    if (from === tick || from < this.#oldest) return unblendedStates(this.#runner);
    // A table keeps its own previous poses, and only a step sets them.
    if (from !== tick - 1) store.holdStill();
    return lazyStates(tick, store.readLater(this.at(from).saved), store.readLater());
  }
}

/** Pairs the runner's state with itself, so that it is drawn without blending. */
export function unblendedStates<State>(runner: SimulationRunner<State>): TickStates<State> {
  runner.store.holdStill();
  const read = runner.store.readLater();
  return lazyStates(runner.tick, read, read);
}
