import {
  DataError,
  isPlainArray,
  isPlainObject,
  pathStep,
  typedArrayKind,
} from '../../internal/data';
import { ColumnTable, isTable, type ReadableTable, snapshotTable } from '../../columns/table';
import type { Vec3 } from '../../math/geometry';
import type { Entity } from '../entities';
import { mapState } from '../state';
import { SyncError } from './sync-error';

/**
 * Values for dead rows. They cover zero and both signs, so that even a test of the sign changes.
 */
const JUNK_VALUES = [0, 101, -37];

/**
 * Deep-copies a value that a game made. Throws a `SyncError` unless the value is plain data without
 * a NaN.
 *
 * @param root - The value's name in an error's path.
 */
export function checkedCopy(
  tick: number,
  root: string,
  value: unknown,
  onTable: (table: ReadableTable) => ReadableTable = snapshotTable,
): unknown {
  try {
    const copy = mapState('', value, onTable);
    refuseNaN(tick, root, copy);
    return copy;
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    refuseNaN(tick, root, value, new Set());
    const path = error.path.replace('state', root);
    throw new SyncError('data', tick, path, path + error.message.slice(`: ${error.path}`.length));
  }
}

/** The tables in a state that is plain data. */
export function tablesIn(state: unknown): ColumnTable[] {
  const tables: ColumnTable[] = [];
  mapState('', state, (table) => table instanceof ColumnTable && tables.push(table));
  return tables;
}

/**
 * Overwrites the rows past `count`, which no snapshot holds, with a value that changes in each
 * round.
 */
export function scrambleDeadRows({ columns, count }: ColumnTable, round: number): void {
  for (const column of Object.values(columns))
    column.fill(JUNK_VALUES[round % JUNK_VALUES.length]!, count);
}

/**
 * Copies the fields that `raycast` reads into plain data. An entity's vectors may be instances of
 * an engine's class.
 */
export function hitboxOf({ id, owner, predicted, parent, layer, pose, shape }: Entity): unknown {
  const { position, rotation } = pose;
  return {
    id,
    owner,
    predicted,
    parent,
    layer,
    pose: { position: xyz(position), rotation: rotation && { ...xyz(rotation), w: rotation.w } },
    shape: shape && ('radius' in shape ? { radius: shape.radius } : { size: xyz(shape.size) }),
  };
}

function xyz({ x, y, z }: Vec3): Vec3 {
  return { x, y, z };
}

/** @param seen - The objects visited so far. Pass a set if the value may have a cycle. */
function refuseNaN(tick: number, root: string, value: unknown, seen?: Set<object>): void {
  const nanPath = findNaN(value, seen);
  if (nanPath === undefined) return;
  const problem =
    `${root}${nanPath} is NaN, whose bits differ between machines. ` +
    'Look for 0 / 0, or arithmetic on a missing field';
  throw new SyncError('nan', tick, root + nanPath, problem);
}

/**
 * Finds the path to the first NaN. The checksum alone would miss a NaN in a typed array or a
 * column.
 */
function findNaN(value: unknown, seen: Set<object> | undefined): string | undefined {
  if (typeof value !== 'object' || !value) return Number.isNaN(value) ? '' : undefined;
  if (seen?.has(value)) return undefined;
  seen?.add(value);

  if (typedArrayKind(value)?.startsWith('Float')) {
    const floats = value as Float32Array;
    return floats.includes(NaN) ? pathStep(floats.findIndex(Number.isNaN)) : undefined;
  }
  const parts = partsOf(value);
  for (const key of Array.isArray(parts) ? parts.keys() : Object.keys(parts)) {
    const rest = findNaN((parts as Record<string, unknown>)[key], seen);
    if (rest !== undefined) return pathStep(key) + rest;
  }
  return undefined;
}

function partsOf(value: object): object {
  if (isPlainArray(value) || isPlainObject(value)) return value;
  if (!isTable(value)) return [];
  const live = Object.entries(value.columns).map(([name, column]) => [
    name,
    column.subarray(0, value.count),
  ]);
  return { columns: Object.fromEntries(live) as object };
}
