import {
  findSymbolKey,
  isPlainArray,
  isPlainObject,
  MAX_DEPTH,
  typedArrayKind,
} from '../../internal/data';
import { cloneTable, hashTable, isTable, type ReadableTable } from '../../columns/table';
import { hashTree } from '../../math/hash';

export type OnTable = (table: ReadableTable) => unknown;

/**
 * Copies a state so that it can be kept. The tables in a state that a driver emits are borrowed
 * until the driver's next tick. The tables in the copy are yours, and are freed by garbage
 * collection.
 *
 * @example
 * match.state$.pipe(map(({ current }) => copyState(current)), bufferCount(10));
 */
export function copyState<State>(state: State): State {
  return mapState('copyState', state, cloneTable);
}

/** Hashes plain data that may hold tables. Any other value is an error that names its path. */
export function hashState(
  call: string,
  state: unknown,
  onTable: (table: ReadableTable) => number = hashTable,
): number {
  return hashTree(call, 'state', state, (value) => (isTable(value) ? onTable(value) : undefined));
}

/**
 * Deep-copies a state, replacing each table with the result of `onTable`. As on a network, -0
 * becomes 0, and an object that was reached by two paths becomes two objects.
 */
export function mapState<T>(call: string, state: T, onTable: OnTable): T {
  try {
    return copy(state, onTable, 0, false) as T;
  } catch (error) {
    throw explained(call, state, error);
  }
}

/** Like `mapState`, but leaves tables and -0 as they are, and gives undefined for what is not plain data. */
export function tryCopy<T>(value: T): T | undefined {
  try {
    return copy(value, (table) => table, 0, true) as T;
  } catch {
    return undefined;
  }
}

/** What a walk over a state throws. For speed, a walk keeps no path. */
export class NotPlainError extends Error {}

/** The error to report for a failed walk. The hash finds the same fault, and says where it is. */
export function explained(call: string, state: unknown, error: unknown): unknown {
  if (error instanceof NotPlainError) hashState(call, state);
  return error;
}

function copy(value: unknown, onTable: OnTable, depth: number, keepsSign: boolean): unknown {
  if (typeof value === 'number' && !Number.isNaN(value))
    return value === 0 && !keepsSign ? 0 : value;
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value !== 'object') throw new NotPlainError();
  if (depth === MAX_DEPTH && (isPlainArray(value) || isPlainObject(value)))
    throw new NotPlainError();

  if (isPlainArray(value)) {
    const items: unknown[] = [];
    for (let i = 0; i < value.length; i++)
      items.push(copy(value[i], onTable, depth + 1, keepsSign));
    return items;
  }
  if (isPlainObject(value)) {
    if (findSymbolKey(value)) throw new NotPlainError();
    // A spread keeps the object's shape, so only the fields that need it are written again.
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) {
      const field = fields[key];
      // The falsy numbers are NaN and the two zeros, which `copy` must refuse or normalise.
      const needsNoCopy = typeof field === 'number' ? Boolean(field) : field === undefined;
      if (!needsNoCopy) fields[key] = copy(field, onTable, depth + 1, keepsSign);
    }
    return fields;
  }
  return copyLeaf(value, onTable);
}

/** Copies an object that is neither a plain object nor an array. */
export function copyLeaf(value: object, onTable: OnTable): unknown {
  if (isTable(value)) return onTable(value);
  if (!typedArrayKind(value)) throw new NotPlainError();
  // A Node Buffer's own `slice` would share its memory.
  return value instanceof Uint8Array ? new Uint8Array(value) : (value as Int8Array).slice();
}
