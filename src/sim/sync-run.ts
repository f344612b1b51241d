import { hashState } from './copy-state';
import { contentsOf, type Difference, findDifference } from './find-difference';
import { RunnerNode, type SnapshotNode } from './runner';
import type { Game, GameEvent } from './simulation';
import { checkedCopy, hitboxOf } from './sync-data';
import { mutationFault, type Mutator } from './sync-faults';
import type { Watch } from './sync-watch';
import type { TickInput } from './tick-input';

export const CALL = 'syncTest';
/** How long a snapshot is watched for changes: as long as `simulate` keeps one by default. */
const HISTORY = 120;

/** All that a run of the test depends on. */
export interface Trial<State, Input, Event extends GameEvent> {
  readonly game: Game<State, Input, Event>;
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
  readonly snapshot: SnapshotNode;
  readonly events: readonly GameEvent[];
}

/** A runner that checks each tick's data, and that nothing changes it afterwards. */
export class SyncRun<State, Input, Event extends GameEvent> {
  readonly #trial: Trial<State, Input, Event>;
  readonly #runner: RunnerNode<State, Input, Event>;
  readonly #kept = new Map<number, Kept>();
  /** The snapshot that the live state came from. */
  #loaded: SnapshotNode | undefined;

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
    this.#runner = new RunnerNode(CALL, trial.game, trial.seed);
  }

  step(): Outcome {
    const { watch, inputs } = this.#trial;
    watch.tick = this.#runner.tick + 1;
    return this.#keep(this.#runner.advance(inputs[this.#runner.tick]!));
  }

  /** Loads a recent tick's snapshot, and runs the tick after it. */
  stepFrom(tick: number): Outcome {
    this.#loaded = this.#kept.get(tick)!.snapshot;
    this.#runner.load(this.#loaded);
    return this.step();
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

  /** Throws if what is kept of any tick from `first` on has changed. */
  requireUnchanged(first = 0): void {
    for (const [tick, kept] of this.#kept) if (tick >= first) this.#requireIntact(kept);
  }

  #keep(events: readonly GameEvent[]): Outcome {
    const runner = this.#runner;
    const { tick, game } = runner;
    const snapshot = runner.save();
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
    for (const ousted of [this.#kept.get(expired), this.#kept.get(tick)]) {
      if (ousted) this.#requireIntact(ousted);
    }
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

function hitboxesOf({ around }: SnapshotNode): unknown[] {
  return around.hitboxes?.seen(undefined).map(hitboxOf) ?? [];
}
