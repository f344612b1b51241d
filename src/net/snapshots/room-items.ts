import {
  type CheckedRules,
  type Interest,
  Replicator,
  type Selection,
} from '../../sim/replication';
import type { SimulationRunner } from '../../sim/runner';
import { ItemWriter } from './item-writer';
import { ReturnTracker } from './return-tracker';

/** The work on a game's `replicate` that all the viewers of one runner share. */
export class RoomItems {
  /** Follows the entities of the whole state. A viewpoint takes from it what its viewer may know. */
  readonly returnTracker: ReturnTracker;
  readonly writer = new ItemWriter();
  readonly #replicator: Replicator;
  #tick = -1;

  /** Returns undefined for a game without `replicate`. Throws if the rules do not fit the state. */
  static of(runner: SimulationRunner): RoomItems | undefined {
    return runner.game.replicate && new RoomItems(runner);
  }

  private constructor(private readonly runner: SimulationRunner) {
    this.#replicator = new Replicator(runner);
    this.returnTracker = new ReturnTracker(runner.game.hz);
  }

  get rules(): readonly CheckedRules[] {
    return this.#replicator.rules;
  }

  /** Looks at the runner's present tick, unless that has been done. */
  observeTick(): void {
    const { tick } = this.runner;
    if (tick === this.#tick) return;
    this.#tick = tick;
    this.returnTracker.add(tick, this.#replicator.startTick());
  }

  select(view: unknown, interest: Interest, before: Selection | undefined): Selection {
    this.observeTick();
    return this.#replicator.select(view, interest, before);
  }
}
