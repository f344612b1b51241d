import type { ColumnTable } from '../../columns/table';
import type { GameEvent, ValidatedSimulation } from '../definition';
import { hasLag, type TickInput } from '../input';
import {
  contentsOf,
  type Difference,
  findDifference,
  type RunnerSnapshot,
  SimulationRunner,
} from '../runner';
import { hashState } from '../state';
import { checkedCopy, hitboxOf, scrambleDeadRows, tablesIn } from './data-checks';
import type { Watch } from './globals-sandbox';
import { mutationFault, type Mutator, outsideFault, type Storage, SyncError } from './sync-error';

export const CALL = 'syncTest';
/** How long a snapshot is watched for changes: as long as `simulate` keeps one by default. */
const HISTORY = 120;

/** All that a run of the test depends on. */
export interface Trial<State, Input, Event extends GameEvent> {
  readonly game: ValidatedSimulation<State, Input, Event>;
  readonly watch: Watch;
  readonly seed: number;
  /** Those of tick 1 first. */
  readonly inputs: readonly TickInput[];
  /** How far each rollback goes. */
  readonly depth: number;
}

/** What came of a tick, in copies that the game cannot reach. */
export interface Outcome {
  readonly state: unknown;
  readonly random: string;
  readonly events: unknown;
  readonly entities: unknown;
  /** The runner's. */
  readonly checksum: number;
  /** A hash of all of the above. */
  readonly digest: number;
}

/** An outcome, with the originals that a driver would keep. */
interface Kept {
  readonly outcome: Outcome;
  readonly snapshot: RunnerSnapshot;
  readonly events: readonly GameEvent[];
}

/** A runner that checks each tick's data, and that nothing changes it afterwards. */
export class SyncRun<State, Input, Event extends GameEvent> {
  readonly storage: Storage;
  readonly #trial: Trial<State, Input, Event>;
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #tables: readonly ColumnTable[];
  readonly #kept = new Map<number, Kept>();
  #inputs: readonly TickInput[];
  #start: RunnerSnapshot | undefined;
  /** The furthest tick so far. */
  #reached = 0;
  /** The snapshot that the live state came from. */
  #loaded: RunnerSnapshot | undefined;

  /** Lends a run at tick 0 to `use`, and frees it afterwards. */
  static with<State, Input, Event extends GameEvent, T>(
    trial: Trial<State, Input, Event>,
    use: (run: SyncRun<State, Input, Event>, start: Outcome) => T,
  ): T {
    trial.watch.tick = 0;
    const run = new SyncRun(trial);
    try {
      return use(run, run.#keep([]));
    } finally {
      run.#runner.dispose();
    }
  }

  private constructor(trial: Trial<State, Input, Event>) {
    this.#trial = trial;
    this.#runner = new SimulationRunner(CALL, trial.game, trial.seed);
    this.#runner.keepsPastHitboxes = trial.inputs.some(hasLag);
    this.#inputs = trial.inputs;
    // Hooks may save dead rows too.
    this.#tables = trial.game.save ? [] : tablesIn(this.#runner.state);
    this.storage = trial.game.save ? 'hooks' : this.#tables.length ? 'tables' : 'plain';
  }

  step(): Outcome {
    const { tick } = this.#runner;
    this.#trial.watch.tick = tick + 1;
    this.#reached = Math.max(this.#reached, tick + 1);
    return this.#keep(this.#runner.advance(this.#inputs[tick]!));
  }

  /** `step`, for a tick that has passed in another play, and so has no reason to throw. */
  stepAgain(): Outcome {
    try {
      return this.step();
    } catch (error) {
      if (error instanceof SyncError) throw error;
      throw outsideFault(this.#trial.watch.tick, { path: undefined, error }, this.storage);
    }
  }

  /** Loads a recent tick's snapshot, and runs the tick after it. */
  stepFrom(tick: number): Outcome {
    this.#load(this.#kept.get(tick)!.snapshot);
    return this.step();
  }

  /** Goes back to tick 0 as a rewind would, without `create`, to play these inputs. */
  restart(inputs: readonly TickInput[]): void {
    this.requireUnchanged();
    this.#kept.clear();
    this.#inputs = inputs;
    this.#load(this.#start!);
  }

  /** That of the latest run of a recent tick. */
  outcomeAt(tick: number): Outcome {
    return this.#kept.get(tick)!.outcome;
  }

  /** Takes each seat's view, as a server would. */
  takeViews(): void {
    const { game, state } = this.#runner;
    for (let seat = 0; seat < game.seats; seat++) game.view?.(state, seat);
  }

  /** Throws if what is kept of these ticks has changed; of any, by default. */
  requireUnchanged(ticks: Iterable<number> = this.#kept.keys()): void {
    for (const tick of ticks) {
      const kept = this.#kept.get(tick);
      if (kept) this.#requireIntact(kept);
    }
  }

  #load(snapshot: RunnerSnapshot): void {
    this.#loaded = snapshot;
    this.#runner.load(snapshot);
    for (const table of this.#tables) scrambleDeadRows(table, this.#reached);
  }

  #keep(events: readonly GameEvent[]): Outcome {
    const runner = this.#runner;
    const { tick, game } = runner;
    const snapshot = runner.save();
    this.#start ??= snapshot;
    const { state, random } = contentsOf(runner, snapshot);
    const copies = {
      // Without hooks, a snapshot's tables are copies already.
      state: checkedCopy(tick, 'state', state, game.save ? undefined : (table) => table),
      events: checkedCopy(tick, 'events', events),
      entities: checkedCopy(tick, 'entities', hitboxesOf(snapshot)),
    };
    const checksum = runner.checksum(snapshot);
    const digest = hashState(CALL, [checksum, copies.events, copies.entities]);
    const outcome = { ...copies, random, checksum, digest };

    const expired = tick - Math.max(HISTORY, this.#trial.depth) - 1;
    this.requireUnchanged([expired, tick]);
    this.#kept.delete(expired);
    this.#kept.set(tick, { outcome, snapshot, events });
    return outcome;
  }

  #requireIntact({ outcome, snapshot, events }: Kept): void {
    const refuse = (change: Difference | undefined, by: Mutator): void => {
      if (change) throw mutationFault(snapshot.tick, change, by);
    };
    const hook = snapshot === this.#loaded ? 'load' : 'save';
    const { state } = contentsOf(this.#runner, snapshot);
    refuse(findDifference(outcome.state, state), this.#runner.game.save ? hook : 'step');
    refuse(findDifference(outcome.events, events, 'events'), 'emit');
    refuse(findDifference(outcome.entities, hitboxesOf(snapshot), 'entities'), 'entities');
  }
}

/** The first difference that counts between two outcomes of a tick. */
export function compareOutcomes(a: Outcome, b: Outcome): Difference | undefined {
  if (a.digest === b.digest) return undefined;
  // A game's own checksum may leave out a part that differs.
  const parts = a.checksum === b.checksum ? [] : (['state', 'random'] as const);
  for (const part of [...parts, 'events', 'entities'] as const) {
    const difference = findDifference(a[part], b[part], part);
    if (difference) return difference;
  }
  return { path: 'checksum', left: a.checksum, right: b.checksum };
}

function hitboxesOf({ around }: RunnerSnapshot): unknown[] {
  return around.hitboxes?.newest.map(hitboxOf) ?? [];
}
