import type { GameEvent } from '../definition';
import type { RunnerSnapshot, SimulationRunner } from '../runner';
import type { TickStates } from './match';

/** A runner's snapshots of its latest ticks. Each takes over the memory of the one that it ousts. */
export class SnapshotRing<State, Input, Event extends GameEvent> {
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #size: number;
  readonly #snapshots: RunnerSnapshot[] = [];
  #oldest = 0;

  /** @param depth - How many ticks it can go back, from 1 up. It starts with the runner's tick. */
  constructor(runner: SimulationRunner<State, Input, Event>, depth: number) {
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

  /** Forgets the past, for a runner that has loaded a snapshot from elsewhere. */
  restart(): void {
    this.#oldest = this.#runner.tick;
    this.save();
  }

  /** The snapshot of a tick from `oldest` on, as it was last saved. */
  at(tick: number): RunnerSnapshot {
    const snapshot = this.#snapshots[tick % this.#size];
    if (snapshot?.tick === tick && tick >= this.#oldest) return snapshot;
    throw new RangeError(`${this.#runner.call}: tick ${tick} is not among the snapshots`);
  }

  /** The runner's state, blended from that of the tick before unless `from` names another. */
  states(from = this.#runner.tick - 1): TickStates<State> {
    const { tick, state } = this.#runner;
    if (from === tick || from < this.#oldest) return stillStates(this.#runner);
    // A table keeps its own previous poses, and only a step sets them.
    if (from !== tick - 1) this.#runner.keeper.holdStill();
    return { tick, previous: this.#runner.read(this.at(from)), current: state };
  }
}

/** The runner's state, with nothing to blend from. */
export function stillStates<State>(runner: SimulationRunner<State>): TickStates<State> {
  runner.keeper.holdStill();
  return { tick: runner.tick, previous: runner.state, current: runner.state };
}
