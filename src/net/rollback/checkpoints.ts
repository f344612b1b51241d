import { isPlainObject } from '../../internal/data';
import type { TickInput } from '../../sim/input';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import { readView, wholeView } from '../snapshots';

/** Enough checkpoints are kept for a guest to find a mismatch and ask for that tick's snapshot. */
const MAX_CHECKPOINTS = 4;
/** A state up to about this size is kept for every tick between the checkpoints. */
const MAX_KEPT_STATE_BYTES = 2 ** 16;
/** Roughly the memory that one value of plain data takes. */
const VALUE_BYTES = 16;

/** A confirmed tick that peers compare, and can start again from. */
export interface Checkpoint {
  readonly tick: number;
  readonly checksum: number;
  /** The snapshot of the tick, as plain data. */
  readonly data: unknown;
  /** The encoded snapshot, once a guest has asked for it. */
  bytes?: Uint8Array;
  /** Absent if the run started at this checkpoint. */
  readonly interval?: Interval | undefined;
}

/** The ticks that led from one checkpoint to the next. */
interface Interval {
  readonly start: Pick<Checkpoint, 'tick' | 'checksum' | 'data'>;
  readonly inputs: TickInput[];
  /** The ticks as they were run. Undefined for a state that would cost too much to keep. */
  readonly snapshots: RunnerSnapshot[] | undefined;
  /** The result of `checksumsBefore`, once it has been asked for. */
  checksums?: readonly number[];
}

/**
 * The latest checkpoints, oldest first, and the ticks between them.
 *
 * Only checkpoints are hashed while all is well. After a desync, the ticks before the checkpoint
 * are hashed too, to find the first that differed. A small state is kept for those ticks, which
 * costs only a reference. A large state, or one with tables, is made again from the inputs.
 * That reloads the live state, so ask for those ticks only in a tick, before its state is emitted.
 */
export class Checkpoints {
  list: readonly Checkpoint[] = [];
  #interval: Interval | undefined;

  /** @param borrowRunner - Runs work that moves the runner, and then puts the runner back. */
  constructor(
    private readonly runner: SimulationRunner,
    private readonly borrowRunner: (work: () => void) => void,
  ) {}

  at(tick: number | null): Checkpoint | undefined {
    return this.list.find((checkpoint) => checkpoint.tick === tick);
  }

  /** Takes each confirmed tick, in order, and before `add`. */
  note(input: TickInput, snapshot: RunnerSnapshot): void {
    this.#interval!.inputs.push(input);
    this.#interval!.snapshots?.push(snapshot);
  }

  /** Adds the checkpoint that a run starts from. Later checkpoints belong to a replaced run. */
  restart(snapshot: RunnerSnapshot): Checkpoint {
    this.#interval = undefined;
    this.list = this.list.filter(({ tick }) => tick < snapshot.tick);
    return this.add(snapshot);
  }

  add(snapshot: RunnerSnapshot): Checkpoint {
    const { runner } = this;
    const data = wholeView(runner, snapshot);
    const start = { tick: snapshot.tick, checksum: runner.checksum(snapshot), data };
    const checkpoint = { ...start, interval: this.#interval };
    this.list = [...this.list, checkpoint].slice(-MAX_CHECKPOINTS);
    const isKept = !runner.store.tableCount && bytesLeftAfter(data, MAX_KEPT_STATE_BYTES) >= 0;
    this.#interval = { start, inputs: [], snapshots: isKept ? [] : undefined };
    return checkpoint;
  }

  /**
   * Returns the checksum of each tick from the previous checkpoint to this one. The list is empty
   * if those ticks were not kept, and give another result when they are run again.
   */
  checksumsBefore({ interval, checksum }: Checkpoint): readonly number[] {
    if (!interval) return [];
    if (interval.checksums) return interval.checksums;
    const { runner } = this;
    const checksums = [interval.start.checksum];
    if (interval.snapshots) checksums.push(...interval.snapshots.map((s) => runner.checksum(s)));
    else this.#runAgain(interval, Infinity, () => checksums.push(runner.checksum()));
    return (interval.checksums = checksums.at(-1) === checksum ? checksums : []);
  }

  /** Returns, as plain data, the snapshot of a tick that `checksumsBefore` has listed. */
  dataBefore(checkpoint: Checkpoint, tick: number): unknown {
    const { runner } = this;
    const checksums = this.checksumsBefore(checkpoint);
    const count = checksums.length - 1 - (checkpoint.tick - tick);
    if (count < 1 || tick > checkpoint.tick) return undefined;
    const interval = checkpoint.interval!;
    if (interval.snapshots) return wholeView(runner, interval.snapshots[count - 1]!);
    let data: unknown;
    this.#runAgain(interval, count, () => {
      if (runner.tick !== tick || runner.checksum() !== checksums[count]) return;
      data = wholeView(runner, runner.save());
    });
    return data;
  }

  #runAgain({ start, inputs }: Interval, count: number, afterTick: () => void): void {
    const { runner } = this;
    this.borrowRunner(() => {
      runner.load(readView(runner, start.tick, start.data));
      for (const input of inputs.slice(0, count)) {
        runner.advance(input);
        afterTick();
      }
    });
  }
}

/** Takes the rough size of plain data off a budget. Stops counting once the result is negative. */
function bytesLeftAfter(data: unknown, budget: number): number {
  let left = budget - VALUE_BYTES;
  if (typeof data === 'string') return left - data.length;
  if (ArrayBuffer.isView(data)) return left - data.byteLength;
  for (const part of Array.isArray(data) ? data : isPlainObject(data) ? Object.values(data) : []) {
    if (left < 0) break;
    left = bytesLeftAfter(part, left);
  }
  return left;
}
