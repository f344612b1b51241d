import type { GameEvent } from '../../sim/definition';
import type { SimulationRunner, RunnerSnapshot } from '../../sim/runner';

/** How many are kept: enough for a mismatch to be found, and its snapshot asked for. */
const KEPT = 4;

/** A confirmed tick that peers compare, and can start again from. */
export interface Checkpoint {
  readonly tick: number;
  readonly checksum: number;
  /** Its snapshot, as `readView` takes it. */
  readonly data: unknown;
  /** The same as it is sent, once a guest has asked for it. */
  bytes?: Uint8Array;
}

/** The latest checkpoints, oldest first. */
export class Checkpoints<State, Input, Event extends GameEvent> {
  list: readonly Checkpoint[] = [];

  constructor(private readonly runner: SimulationRunner<State, Input, Event>) {}

  at(tick: number | null): Checkpoint | undefined {
    return this.list.find((checkpoint) => checkpoint.tick === tick);
  }

  /** Any at or after its tick are of a history that has been replaced. */
  add(snapshot: RunnerSnapshot): Checkpoint {
    const { runner } = this;
    const { tick, seated, random } = snapshot.around;
    const data = [runner.keeper.toData(snapshot.saved), seated, random];
    const checkpoint = { tick, checksum: runner.checksum(snapshot), data };
    this.list = [...this.list.filter((earlier) => earlier.tick < tick), checkpoint].slice(-KEPT);
    return checkpoint;
  }
}
