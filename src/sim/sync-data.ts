import { TableNode } from '../columns/table';
import { cloneTable } from '../columns/table-copy';
import type { Vec3 } from '../math';
import { DataError } from '../math/hash-data';
import { isPlainArray, isPlainObject, pathStep, typedArrayKind } from '../math/plain-data';
import { mapState } from './copy-state';
import type { Entity } from './entity';
import { SyncError } from './sync-error';

/**
 * A deep copy of something that a game made, which must be plain data without a NaN.
 *
 * @param root - Its name in paths.
 */
export function checkedCopy(
  tick: number,
  root: string,
  value: unknown,
  onTable: (table: TableNode) => TableNode = cloneTable,
): unknown {
  const toNaN = findNaN(value, new Set());
  if (toNaN !== undefined) {
    const problem =
      `${root}${toNaN} is NaN, whose bits differ between machines. ` +
      'Look for 0 / 0, or arithmetic on a missing field';
    throw new SyncError('nan', tick, root + toNaN, problem);
  }
  try {
    return mapState('', value, onTable);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const path = error.path.replace('state', root);
    throw new SyncError('data', tick, path, path + error.message.slice(`: ${error.path}`.length));
  }
}

/** What `raycast` reads of an entity, as plain data: its vectors may be an engine's own. */
export function hitboxOf({ id, owner, layer, pose, shape }: Entity): unknown {
  const { position, rotation } = pose;
  return {
    id,
    owner,
    layer,
    pose: { position: xyz(position), rotation: rotation && { ...xyz(rotation), w: rotation.w } },
    shape: shape && ('radius' in shape ? { radius: shape.radius } : { size: xyz(shape.size) }),
  };
}

function xyz({ x, y, z }: Vec3): Vec3 {
  return { x, y, z };
}

/** The path to the first NaN. The checksum lets one pass in a typed array or a column. */
function findNaN(value: unknown, seen: Set<object>): string | undefined {
  if (typeof value !== 'object' || !value) return Number.isNaN(value) ? '' : undefined;
  if (seen.has(value)) return undefined;
  seen.add(value);

  if (typedArrayKind(value)?.startsWith('Float')) {
    const floats = value as Float32Array;
    return floats.includes(NaN) ? pathStep(floats.findIndex(Number.isNaN)) : undefined;
  }
  for (const [key, part] of partsOf(value)) {
    const rest = findNaN(part, seen);
    if (rest !== undefined) return pathStep(key) + rest;
  }
  return undefined;
}

function partsOf(value: object): Iterable<readonly [string | number, unknown]> {
  if (isPlainArray(value)) return value.entries();
  if (isPlainObject(value)) return Object.entries(value);
  if (!(value instanceof TableNode)) return [];
  const live = Object.entries(value.columns).map(([name, column]) => [
    name,
    column.subarray(0, value.count),
  ]);
  return [['columns', Object.fromEntries(live)]];
}
