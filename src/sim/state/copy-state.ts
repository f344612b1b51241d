import { findSymbolKey, isPlainArray, isPlainObject, typedArrayKind } from '../../internal/data';
import { cloneTable, hashTable, isTable, type ReadableTable } from '../../columns/table';
import { hashTree, MAX_DEPTH } from '../../math/hash';

/**
 * A state to keep. The tables in what a driver emits are borrowed until its next tick; those in the
 * copy are yours, and go when they are garbage collected.
 *
 * @example
 * match.state$.pipe(map(({ current }) => copyState(current)), bufferCount(10));
 */
export function copyState<State>(state: State): State {
  return mapState('copyState', state, cloneTable);
}

/** The hash of plain data that may hold tables. Anything else is an error that names its path. */
export function hashState(
  call: string,
  state: unknown,
  onTable: (table: ReadableTable) => number = hashTable,
): number {
  return hashTree(call, 'state', state, (value) => (isTable(value) ? onTable(value) : undefined));
}

/**
 * A deep copy, with what `onTable` gives in place of each table. It turns -0 into 0, as a network
 * does, and a part that was reached by two paths into two parts.
 */
export function mapState<T>(call: string, state: T, onTable: (table: ReadableTable) => unknown): T {
  try {
    return copy(state, onTable, 0) as T;
  } catch (error) {
    // The copy keeps no path, for speed. The hash finds the same fault, and says where it is.
    if (error instanceof NotPlainError) hashState(call, state);
    throw error;
  }
}

class NotPlainError extends Error {}

function copy(value: unknown, onTable: (table: ReadableTable) => unknown, depth: number): unknown {
  if (typeof value === 'number' && !Number.isNaN(value)) return value === 0 ? 0 : value;
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value !== 'object') throw new NotPlainError();
  if (depth === MAX_DEPTH && (isPlainArray(value) || isPlainObject(value)))
    throw new NotPlainError();

  if (isPlainArray(value)) {
    const items: unknown[] = [];
    for (let i = 0; i < value.length; i++) items.push(copy(value[i], onTable, depth + 1));
    return items;
  }
  if (isPlainObject(value)) {
    if (findSymbolKey(value)) throw new NotPlainError();
    // A spread keeps the object's shape, so only the fields that need it are written again.
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) {
      const field = fields[key];
      // NaN and the two zeros are the numbers that are not true.
      const needsNoCopy = typeof field === 'number' ? Boolean(field) : field === undefined;
      if (!needsNoCopy) fields[key] = copy(field, onTable, depth + 1);
    }
    return fields;
  }
  if (isTable(value)) return onTable(value);
  if (!typedArrayKind(value)) throw new NotPlainError();
  // A Node Buffer's own `slice` would share its memory.
  return value instanceof Uint8Array ? new Uint8Array(value) : (value as Int8Array).slice();
}
