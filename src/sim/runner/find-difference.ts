import { isPlainArray, isPlainObject, pathStep, typedArrayKind } from '../../internal/data';
import { describe } from '../../internal/validate';
import { allIdsOf, isTable, type ReadableTable, sameLayout } from '../../columns/table';
import {
  type CellList,
  childrenOf,
  dataAt,
  describeCell,
  hasEnded,
  kindAt,
  loadValue,
  type SavedRules,
  type SavedTimelineEntry,
} from '../rules';
import type { RunnerSnapshot, SimulationRunner } from './runner';

/** The first place where two values differ. A side that has nothing there is `undefined`. */
export interface Difference {
  /** Such as `state.players[2].x`, `state.birds.columns.vx[17]` or `scan in "score" of rules`. */
  readonly path: string;
  readonly left: unknown;
  readonly right: unknown;
}

/** The parts of a snapshot that its checksum covers. */
export interface SnapshotContents {
  /** The state, or the result of `save` for a game that has that hook. */
  readonly state: unknown;
  /** The random generator's state, in hex. */
  readonly random: string;
  /** Which seats have a player. */
  readonly seats: readonly boolean[];
  /** Undefined for a game that has only a `step`. */
  readonly rules: SavedRules | undefined;
}

type TypedArray = ArrayBufferView & ArrayLike<number | bigint>;

/**
 * Compares plain data and tables as the checksum does. The order of keys does not count, -0 is 0
 * and an `undefined` field is absent. Typed arrays and columns must have the same bits. At least
 * one of the two values must be free of cycles.
 */
export function findDifference(
  left: unknown,
  right: unknown,
  root = 'state',
): Difference | undefined {
  return prefixPath(root, compare(left, right));
}

/**
 * Finds the first difference between two of a runner's snapshots. The path starts with `state`,
 * `random` or `seats`, or names a part of the pipelines.
 */
export function findSnapshotDifference(
  runner: SimulationRunner,
  left: RunnerSnapshot,
  right: RunnerSnapshot,
): Difference | undefined {
  const { game, store } = runner;
  const [a, b] = [contentsOf(runner, left), contentsOf(runner, right)];
  // A game's own checksum may leave out a part that differs.
  const hasSameCustomChecksum =
    game.checksum && store.checksum(left.saved) === store.checksum(right.saved);
  return (
    (hasSameCustomChecksum ? undefined : findDifference(a.state, b.state)) ??
    findDifference(a.random, b.random, 'random') ??
    findDifference(a.seats, b.seats, 'seats') ??
    findRulesDifference(a.rules, b.rules)
  );
}

/** Finds the first difference between two runs' pipelines, and names it by operator and system. */
export function findRulesDifference(
  left: SavedRules | undefined,
  right: SavedRules | undefined,
): Difference | undefined {
  if (!left || !right) return findDifference(left, right, 'rules');
  const [a, b] = [rootsOf(left), rootsOf(right)];
  const cells = a.flatMap((list, index) => [...compareRoots(list, b[index] ?? null)]);
  // One subscription too many renumbers all later ones, so a place among listeners is seldom the
  // cause.
  return (
    cells.find(({ isOrder }) => !isOrder)?.difference ??
    compareTimelines(left.timelines, right.timelines) ??
    cells[0]?.difference ??
    findDifference(left, right, 'rules')
  );
}

/** Unpacks a snapshot for comparison. The returned state is borrowed from the snapshot. */
export function contentsOf(runner: SimulationRunner, snapshot: RunnerSnapshot): SnapshotContents {
  const { random, seated } = snapshot.meta;
  return {
    state: runner.game.save ? runner.store.toData(snapshot.saved) : runner.read(snapshot),
    random: random.map((word) => word.toString(16).padStart(8, '0')).join(''),
    seats: seated,
    rules: snapshot.rules,
  };
}

/** Describes one side of a difference, for an error message. */
export function describeSide(value: unknown): string {
  if (value === undefined) return 'absent';
  if (isTable(value)) return 'a table';
  const kind = typedArrayKind(value);
  if (kind) return `${kind}(${(value as TypedArray).length})`;
  return Object.is(value, -0) ? '-0' : describe(value);
}

interface CellDifference {
  readonly difference: Difference;
  /** Whether the cells hold only their place among a piece's listeners. */
  readonly isOrder: boolean;
}

/** A cell in a saved list. */
type CellPlace = readonly [list: CellList, at: number];

function rootsOf({ shared, rules, seats }: SavedRules): (CellList | null)[] {
  return [shared, rules, ...seats];
}

function compareRoots(left: CellList | null, right: CellList | null): Iterable<CellDifference> {
  return compareCells(left ? [left, 0] : undefined, right ? [right, 0] : undefined);
}

/** Yields the differences in two cells and their descendants, sources first, as values flow. */
function* compareCells(
  left: CellPlace | undefined,
  right: CellPlace | undefined,
): Generator<CellDifference> {
  const place = left ?? right;
  if (!place) return;
  const [leftStatus, rightStatus] = [left && statusOf(left), right && statusOf(right)];
  if (!left || !right || leftStatus !== rightStatus) {
    const difference = { path: describeCell(...place), left: leftStatus, right: rightStatus };
    return yield { difference, isOrder: false };
  }

  const [a, b] = [childrenOf(...left), childrenOf(...right)];
  for (let i = 0; i < Math.max(a.length, b.length); i++) {
    yield* compareCells(
      i < a.length ? [left[0], a[i]!] : undefined,
      i < b.length ? [right[0], b[i]!] : undefined,
    );
  }
  const found = compareSaved(dataAt(...left), dataAt(...right));
  if (!found) return;
  const isOrder = typeof dataAt(...left) === 'number';
  yield { difference: { ...found, path: describeCell(...left) }, isOrder };
}

function statusOf(place: CellPlace): string {
  return `${hasEnded(...place) ? 'an ended' : 'a live'} ${kindAt(...place)}`;
}

function compareTimelines(
  left: readonly unknown[],
  right: readonly unknown[],
): Difference | undefined {
  for (let i = 0; i < Math.max(left.length, right.length); i++) {
    const found = compareSaved(left[i], right[i]);
    if (!found) continue;
    const [, name] = loadValue(left[i] ?? right[i]) as SavedTimelineEntry;
    return { ...found, path: `the timeline ${describe(name)}` };
  }
  return undefined;
}

/** Compares two values in a cell's saved form, and gives the sides as the rules saw them. */
function compareSaved(left: unknown, right: unknown): Difference | undefined {
  const found = compare(left, right);
  // Only the saved form tells -0 from 0, and has a NaN that equals itself.
  return found && (compare(loadValue(left), loadValue(right)) ?? found);
}

/** Builds the path as the recursion unwinds, so that equal values allocate no strings. */
function compare(left: unknown, right: unknown): Difference | undefined {
  if (left === right) return undefined;
  if (isPlainArray(left) && isPlainArray(right)) return compareItems(left, right);
  if (isPlainObject(left) && isPlainObject(right)) return compareFields(left, right);
  if (isTable(left) && isTable(right) && sameLayout(left, right)) {
    return compareTables(left, right);
  }
  const kind = typedArrayKind(left);
  if (kind && kind === typedArrayKind(right)) {
    const [a, b] = [left as TypedArray, right as TypedArray];
    return prefixPath('.length', compare(a.length, b.length)) ?? compareBits(a, b, a.length);
  }
  return { path: '', left, right };
}

function compareItems(left: unknown[], right: unknown[]): Difference | undefined {
  for (let i = 0; i < Math.max(left.length, right.length); i++) {
    const found = compare(left[i], right[i]);
    if (found) return prefixPath(pathStep(i), found);
  }
  return undefined;
}

function compareFields(
  left: Record<string, unknown>,
  right: Record<string, unknown>,
): Difference | undefined {
  for (const key of Object.keys(left)) {
    const found = compare(left[key], Object.hasOwn(right, key) ? right[key] : undefined);
    if (found) return prefixPath(pathStep(key), found);
  }
  const added = Object.keys(right).find(
    (key) => !Object.hasOwn(left, key) && right[key] !== undefined,
  );
  if (added === undefined) return undefined;
  return { path: pathStep(added), left: undefined, right: right[added] };
}

function compareTables(left: ReadableTable, right: ReadableTable): Difference | undefined {
  const { count } = left;
  if (count !== right.count) return { path: '.count', left: count, right: right.count };
  for (const [name, column] of Object.entries(left.columns)) {
    const found = compareBits(column, right.columns[name]!, count);
    if (found) return prefixPath(`.columns${pathStep(name)}`, found);
  }
  if (left.idPages === right.idPages) return undefined;
  return prefixPath('.ids', compareBits(allIdsOf(left), allIdsOf(right), left.capacity));
}

function compareBits(left: TypedArray, right: TypedArray, length: number): Difference | undefined {
  if (!length) return undefined;
  const width = left.byteLength / left.length;
  const a = new Uint8Array(left.buffer, left.byteOffset, length * width);
  const b = new Uint8Array(right.buffer, right.byteOffset, length * width);
  for (let i = 0; i < a.length; i++) {
    if (a[i] === b[i]) continue;
    const index = Math.floor(i / width);
    return { path: pathStep(index), left: left[index], right: right[index] };
  }
  return undefined;
}

function prefixPath(step: string, found: Difference | undefined): Difference | undefined {
  return found && { ...found, path: step + found.path };
}
