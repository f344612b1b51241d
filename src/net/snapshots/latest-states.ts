import { SnapshotRing, type TickStates, unblendedStates } from '../../sim/drivers';
import type { SimulationRunner } from '../../sim/runner';

/**
 * A runner's last two states, for a driver that draws them and never goes back to them. A state
 * with a `save` hook is not saved for that, since the hook may copy a whole physics world.
 */
export class LatestStates<State> {
  readonly #runner: SimulationRunner<State>;
  /** Keeps the rows of tables, which change in place. Undefined for a state with hooks. */
  readonly #ring: SnapshotRing<State> | undefined;
  /** The latest states of a game with hooks, oldest first. */
  #kept: { readonly tick: number; readonly state: State }[] = [];

  constructor(runner: SimulationRunner<State>) {
    this.#runner = runner;
    if (runner.game.save) this.save();
    else this.#ring = new SnapshotRing(runner, 1);
  }

  /** Keeps the runner's tick. Call it after each step. */
  save(): void {
    if (this.#ring) return void this.#ring.save();
    const { tick, state } = this.#runner;
    this.#kept = [...this.#kept.slice(-1), { tick, state }];
  }

  /** Keeps only the runner's tick. Call it after the runner has loaded a snapshot. */
  restart(): void {
    if (this.#ring) return this.#ring.restart();
    this.#kept = [];
    this.save();
  }

  /** Pairs the runner's state with the state of the tick before. */
  states(): TickStates<State> {
    if (this.#ring) return this.#ring.states();
    const { tick, state: current } = this.#runner;
    const before = this.#kept.find((kept) => kept.tick === tick - 1);
    return before ? { tick, previous: before.state, current } : unblendedStates(this.#runner);
  }
}
