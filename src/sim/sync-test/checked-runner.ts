import type { ColumnTable } from '../../columns/table';
import type { GameEvent, ValidatedSimulation } from '../definition';
import { hasLag, type PackedData, type TickInput } from '../input';
import { hasRules, type SavedRules } from '../rules';
import {
  contentsOf,
  type Difference,
  findDifference,
  findRulesDifference,
  type RunnerSnapshot,
  SimulationRunner,
} from '../runner';
import { hashState } from '../state';
import { checkedCopy, hitboxOf, scrambleDeadRows, tablesIn } from './data-checks';
import type { GlobalsSandbox } from './globals-sandbox';
import {
  type GameStorage,
  mutationFault,
  type Mutator,
  outsideFault,
  SyncError,
} from './sync-error';

export const CALL = 'syncTest';
/**
 * How long a snapshot is watched for changes: as long as `simulate` keeps a snapshot by default.
 */
const WATCHED_TICKS = 120;

/** Everything that enters the match which the sync test plays. */
export interface Script {
  readonly seed: number;
  readonly settings: PackedData | undefined;
  /** The input of each tick, starting with tick 1. */
  readonly inputs: readonly TickInput[];
}

/** Everything that a pass of the sync test depends on. */
export interface SyncTestSetup extends Script {
  readonly game: ValidatedSimulation;
  readonly sandbox: GlobalsSandbox;
  /** How many ticks each rollback goes back. */
  readonly rollbackTicks: number;
}

/** Everything that a tick produced, in copies that the game cannot reach. */
export interface TickResult {
  readonly state: unknown;
  readonly random: string;
  readonly rules: SavedRules | undefined;
  readonly events: unknown;
  readonly entities: unknown;
  /** The runner's checksum. */
  readonly checksum: number;
  /** A hash of all of the above. */
  readonly digest: number;
}

/**
 * A tick's result, with the originals that a driver would keep. Comparing the two reveals a
 * mutation.
 */
interface TickRecord {
  readonly result: TickResult;
  readonly snapshot: RunnerSnapshot;
  readonly events: readonly GameEvent[];
}

/**
 * A runner that checks that each tick's data is plain, and that nothing changes the data
 * afterwards.
 */
export class CheckedRunner {
  readonly storage: GameStorage;
  readonly #setup: SyncTestSetup;
  readonly #runner: SimulationRunner;
  readonly #tables: readonly ColumnTable[];
  readonly #records = new Map<number, TickRecord>();
  #inputs: readonly TickInput[];
  #start: RunnerSnapshot | undefined;
  #furthestTick = 0;
  /** The snapshot that the live state came from. */
  #loaded: RunnerSnapshot | undefined;

  /** Creates a runner at tick 0, passes it to `use`, and disposes of it afterwards. */
  static with<T>(setup: SyncTestSetup, use: (run: CheckedRunner, start: TickResult) => T): T {
    setup.sandbox.startTick(0);
    const run = new CheckedRunner(setup);
    try {
      return use(run, run.#recordTick([]));
    } finally {
      run.#runner.dispose();
    }
  }

  private constructor(setup: SyncTestSetup) {
    this.#setup = setup;
    this.#runner = new SimulationRunner(CALL, setup.game, setup.seed, true, setup.settings);
    this.#runner.keepsPastHitboxes = setup.inputs.some(hasLag);
    this.#runner.keepOriginals();
    this.#inputs = setup.inputs;
    // A game's own `save` may cover dead rows too, so its tables are not scrambled.
    this.#tables = setup.game.save ? [] : tablesIn(this.#runner.state);
    const kind = setup.game.save ? 'hooks' : this.#tables.length ? 'tables' : 'plain';
    this.storage = { kind, hasPipelines: hasRules(setup.game) };
  }

  step(): TickResult {
    const { tick } = this.#runner;
    this.#setup.sandbox.startTick(tick + 1);
    this.#furthestTick = Math.max(this.#furthestTick, tick + 1);
    return this.#recordTick(this.#runner.advance(this.#inputs[tick]!));
  }

  /**
   * Like `step`, for a tick that succeeded in an earlier pass. An error here means that the game
   * has hidden state.
   */
  stepAgain(): TickResult {
    try {
      return this.step();
    } catch (error) {
      if (error instanceof SyncError) throw error;
      throw outsideFault(this.#setup.sandbox.tick, { path: undefined, error }, this.storage);
    }
  }

  /** Loads a recent tick's snapshot, and runs the tick after it. */
  stepFrom(tick: number): TickResult {
    this.#load(this.#records.get(tick)!.snapshot);
    return this.step();
  }

  /** Goes back to tick 0 as a rewind would, without `create`, to play these inputs. */
  restart(inputs: readonly TickInput[]): void {
    this.requireUnchanged();
    this.#records.clear();
    this.#inputs = inputs;
    this.#load(this.#start!);
  }

  /** The result of the latest run of a recent tick. */
  resultAt(tick: number): TickResult {
    return this.#records.get(tick)!.result;
  }

  /** Takes each player's view, as a server would, and the view of one spectator in turn. */
  takeViews(): void {
    const { game, state, meta } = this.#runner;
    meta.seated.forEach((isSeated, seat) => isSeated && game.view?.(state, seat));
    game.spectatorView?.(state, followedAt(meta.tick, game.seats));
  }

  /**
   * Throws if the snapshot, events or entities of these ticks have changed. Checks every recorded
   * tick by default.
   */
  requireUnchanged(ticks: Iterable<number> = this.#records.keys()): void {
    for (const tick of ticks) {
      const record = this.#records.get(tick);
      if (record) this.#requireIntact(record);
    }
  }

  #load(snapshot: RunnerSnapshot): void {
    this.#loaded = snapshot;
    this.#setup.sandbox.startTick(snapshot.tick);
    this.#runner.loadAfresh(snapshot);
    for (const table of this.#tables) scrambleDeadRows(table, this.#furthestTick);
  }

  #recordTick(events: readonly GameEvent[]): TickResult {
    const runner = this.#runner;
    const { tick, game } = runner;
    const snapshot = runner.save();
    this.#start ??= snapshot;
    const { state, random, rules } = contentsOf(runner, snapshot);
    const copies = {
      // Without hooks, a snapshot's tables are copies already.
      state: checkedCopy(tick, 'state', state, game.save ? undefined : (table) => table),
      events: checkedCopy(tick, 'events', events),
      entities: checkedCopy(tick, 'entities', hitboxesOf(snapshot)),
    };
    const checksum = runner.checksum(snapshot);
    const digest = hashState(CALL, [checksum, copies.events, copies.entities]);
    const result = { ...copies, random, rules, checksum, digest };

    const expired = tick - Math.max(WATCHED_TICKS, this.#setup.rollbackTicks) - 1;
    this.requireUnchanged([expired, tick]);
    this.#records.delete(expired);
    this.#records.set(tick, { result, snapshot, events });
    return result;
  }

  #requireIntact({ result, snapshot, events }: TickRecord): void {
    const refuse = (change: Difference | undefined, by: Mutator): void => {
      if (change) throw mutationFault(snapshot.tick, change, by);
    };
    const hook = snapshot === this.#loaded ? 'load' : 'save';
    const { state } = contentsOf(this.#runner, snapshot);
    refuse(findDifference(result.state, state), this.#runner.game.save ? hook : 'step');
    refuse(findDifference(result.events, events, 'events'), 'emit');
    refuse(findDifference(result.entities, hitboxesOf(snapshot), 'entities'), 'entities');
  }
}

/** Finds the first difference between two results of a tick that would cause a desync. */
export function compareResults(a: TickResult, b: TickResult): Difference | undefined {
  if (a.digest === b.digest) return undefined;
  // A game's own checksum may leave out a part that differs.
  const parts = a.checksum === b.checksum ? [] : (['state', 'random'] as const);
  for (const part of [...parts, 'events', 'entities'] as const) {
    const difference = findDifference(a[part], b[part], part);
    if (difference) return difference;
  }
  return (
    findRulesDifference(a.rules, b.rules) ?? {
      path: 'checksum',
      left: a.checksum,
      right: b.checksum,
    }
  );
}

/** Whom the test's spectator follows in a tick: each seat in turn, even if empty, and then none. */
export function followedAt(tick: number, seats: number): number | undefined {
  const turn = tick % (seats + 1);
  return turn < seats ? turn : undefined;
}

function hitboxesOf({ meta }: RunnerSnapshot): unknown[] {
  return meta.hitboxes?.newest.map(hitboxOf) ?? [];
}
