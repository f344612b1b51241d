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
import type { RunnerSnapshot, SimulationRunner } from './simulation-runner';

/** A place where two values differ. A side that has nothing there is `undefined`. */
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

const NONE: readonly Difference[] = [];

/**
 * Lists the first `limit` places where two values differ. Plain data and tables are compared as the
 * checksum does. The order of keys does not count, -0 is 0 and an `undefined` field is absent. Typed
 * arrays and columns must have the same bits. At least one of the two values must be free of cycles.
 */
export function listDifferences(
  left: unknown,
  right: unknown,
  limit: number,
  root = 'state',
): readonly Difference[] {
  return append(NONE, root, compare(left, right, limit));
}

/** Finds the first of {@link listDifferences}. */
export function findDifference(
  left: unknown,
  right: unknown,
  root = 'state',
): Difference | undefined {
  return listDifferences(left, right, 1, root)[0];
}

/**
 * Lists the first `limit` differences between two of a runner's snapshots. A path starts with
 * `state`, `random` or `seats`, or names a part of the pipelines. The values are borrowed from the
 * snapshots.
 */
export function listSnapshotDifferences(
  runner: SimulationRunner,
  left: RunnerSnapshot,
  right: RunnerSnapshot,
  limit: number,
): readonly Difference[] {
  const { game, store } = runner;
  const [a, b] = [contentsOf(runner, left), contentsOf(runner, right)];
  // A game's own checksum may leave out a part that differs.
  const hasSameCustomChecksum =
    game.checksum && store.checksum(left.saved) === store.checksum(right.saved);
  return [
    ...(hasSameCustomChecksum ? NONE : listDifferences(a.state, b.state, limit)),
    ...listDifferences(a.random, b.random, limit, 'random'),
    ...listDifferences(a.seats, b.seats, limit, 'seats'),
    ...listRulesDifferences(a.rules, b.rules, limit),
  ].slice(0, limit);
}

/** Finds the first difference between two runs' pipelines, and names it by operator and system. */
export function findRulesDifference(
  left: SavedRules | undefined,
  right: SavedRules | undefined,
): Difference | undefined {
  return listRulesDifferences(left, right, 1)[0];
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

/** Lists one difference for each operator and each timeline that differs. */
function listRulesDifferences(
  left: SavedRules | undefined,
  right: SavedRules | undefined,
  limit: number,
): readonly Difference[] {
  if (!left || !right) return listDifferences(left, right, limit, 'rules');
  const [a, b] = [rootsOf(left), rootsOf(right)];
  const cells = a.flatMap((list, index) => [...compareRoots(list, b[index] ?? null)]);
  const causes = [
    ...cells.filter(({ isOrder }) => !isOrder).map(({ difference }) => difference),
    ...compareTimelines(left.timelines, right.timelines),
  ];
  // One subscription too many renumbers all later ones, so a place among listeners is seldom the
  // cause.
  const found = causes.length ? causes : cells.map(({ difference }) => difference);
  return found.length ? found.slice(0, limit) : listDifferences(left, right, limit, 'rules');
}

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

function* compareTimelines(
  left: readonly unknown[],
  right: readonly unknown[],
): Generator<Difference> {
  for (let i = 0; i < Math.max(left.length, right.length); i++) {
    const found = compareSaved(left[i], right[i]);
    if (!found) continue;
    const [, name] = loadValue(left[i] ?? right[i]) as SavedTimelineEntry;
    yield { ...found, path: `the timeline ${describe(name)}` };
  }
}

/** Compares two values in a cell's saved form, and gives the sides as the rules saw them. */
function compareSaved(left: unknown, right: unknown): Difference | undefined {
  const [found] = compare(left, right, 1);
  // Only the saved form tells -0 from 0, and has a NaN that equals itself.
  return found && (compare(loadValue(left), loadValue(right), 1)[0] ?? found);
}

/**
 * Stops after `limit` differences. Builds the paths as the recursion unwinds, so that equal values
 * allocate no strings.
 */
function compare(left: unknown, right: unknown, limit: number): readonly Difference[] {
  if (left === right || limit < 1) return NONE;
  if (isPlainArray(left) && isPlainArray(right)) return compareItems(left, right, limit);
  if (isPlainObject(left) && isPlainObject(right)) return compareFields(left, right, limit);
  if (isTable(left) && isTable(right) && sameLayout(left, right)) {
    return compareTables(left, right, limit);
  }
  const kind = typedArrayKind(left);
  if (kind && kind === typedArrayKind(right)) {
    const [a, b] = [left as TypedArray, right as TypedArray];
    const found = append(NONE, '.length', compare(a.length, b.length, limit));
    const length = Math.min(a.length, b.length);
    return append(found, '', compareBits(a, b, length, limit - found.length));
  }
  return [{ path: '', left, right }];
}

function compareItems(left: unknown[], right: unknown[], limit: number): readonly Difference[] {
  let found = NONE;
  for (let i = 0; i < Math.max(left.length, right.length) && found.length < limit; i++) {
    const inside = compare(left[i], right[i], limit - found.length);
    if (inside.length) found = append(found, pathStep(i), inside);
  }
  return found;
}

function compareFields(
  left: Record<string, unknown>,
  right: Record<string, unknown>,
  limit: number,
): readonly Difference[] {
  let found = NONE;
  for (const key of Object.keys(left)) {
    const other = Object.hasOwn(right, key) ? right[key] : undefined;
    const inside = compare(left[key], other, limit - found.length);
    if (inside.length) found = append(found, pathStep(key), inside);
  }
  for (const key of Object.keys(right)) {
    if (Object.hasOwn(left, key)) continue;
    found = append(found, pathStep(key), compare(undefined, right[key], limit - found.length));
  }
  return found;
}

function compareTables(
  left: ReadableTable,
  right: ReadableTable,
  limit: number,
): readonly Difference[] {
  let found = append(NONE, '.count', compare(left.count, right.count, limit));
  const count = Math.min(left.count, right.count);
  for (const [name, column] of Object.entries(left.columns)) {
    const inside = compareBits(column, right.columns[name]!, count, limit - found.length);
    if (inside.length) found = append(found, `.columns${pathStep(name)}`, inside);
  }
  if (left.idPages === right.idPages || found.length === limit) return found;
  const ids = compareBits(allIdsOf(left), allIdsOf(right), left.capacity, limit - found.length);
  return append(found, '.ids', ids);
}

function compareBits(
  left: TypedArray,
  right: TypedArray,
  length: number,
  limit: number,
): readonly Difference[] {
  if (!length || limit < 1) return NONE;
  const width = left.byteLength / left.length;
  const a = new Uint8Array(left.buffer, left.byteOffset, length * width);
  const b = new Uint8Array(right.buffer, right.byteOffset, length * width);
  const found: Difference[] = [];
  for (let i = 0; i < a.length; i++) {
    if (a[i] === b[i]) continue;
    const index = Math.floor(i / width);
    found.push({ path: pathStep(index), left: left[index], right: right[index] });
    if (found.length === limit) break;
    i = (index + 1) * width - 1;
  }
  return found;
}

/** Adds the differences inside a part to those found so far, with the part's step in their paths. */
function append(
  found: readonly Difference[],
  step: string,
  inside: readonly Difference[],
): readonly Difference[] {
  if (!inside.length) return found;
  return [...found, ...inside.map((each) => ({ ...each, path: step + each.path }))];
}
