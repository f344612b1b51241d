// A state holds plain data and tables. Here both look alike: a value has parts, and a path of keys
// leads to each. A table's rows go by their ids, since a row moves when another is removed.

import { isPlainObject, typedArrayKind } from '../../internal/data';
import type { MatchHistory } from '../../sim/drivers';
import { preview } from '../widgets';

export type Key = string | number;
export type Path = readonly Key[];

/** What is read of a table. Importing the class would put all of columns into the bundle. */
interface TableLike {
  readonly count: number;
  readonly columns: Readonly<Record<string, ArrayLike<number>>>;
  has(id: number): boolean;
  rowOf(id: number): number;
  idAt(row: number): number;
}

/** The keys of a value's parts. Those of an array or a table are not listed until asked for. */
export interface Keys {
  readonly length: number;
  at(index: number): Key | undefined;
}

/** One value that a tick changed. A side is undefined where the value was added or removed. */
export interface Change {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
}

export function isTable(value: unknown): value is TableLike {
  return typeof (value as Partial<TableLike> | undefined)?.idAt === 'function';
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !!typedArrayKind(value));
}

function kindOf(value: unknown): 'list' | 'object' | 'table' | undefined {
  if (typeof value !== 'object' || !value) return undefined;
  if (isList(value)) return 'list';
  if (isPlainObject(value)) return 'object';
  return isTable(value) ? 'table' : undefined;
}

export function keysOf(value: unknown): Keys {
  if (isList(value)) return { length: value.length, at: (index) => index };
  if (isTable(value)) return { length: value.count, at: (row) => value.idAt(row) };
  return isPlainObject(value) ? Object.keys(value) : [];
}

export function partOf(value: unknown, key: Key): unknown {
  if (!kindOf(value)) return undefined;
  if (!isTable(value)) {
    return Object.hasOwn(value as object, key) ? (value as Record<Key, unknown>)[key] : undefined;
  }
  if (typeof key !== 'number' || !value.has(key)) return undefined;
  const row = value.rowOf(key);
  const fields: Record<string, unknown> = {};
  for (const name in value.columns) fields[name] = value.columns[name]![row];
  return fields;
}

/** A value in a line. Numbers keep all their digits, since a bug may be in the last. */
export function summaryOf(value: unknown): string {
  if (typeof value === 'number') return `${value}`;
  if (isTable(value)) return `table of ${value.count} ${value.count === 1 ? 'row' : 'rows'}`;
  if (Array.isArray(value)) return `(${value.length}) ${preview(value)}`;
  return preview(value);
}

/** The values that differ between two states, found one at a time. */
export function* changesBetween(
  before: unknown,
  after: unknown,
  path: Path = [],
): Generator<Change> {
  if (Object.is(before, after)) return;
  const kind = kindOf(after);
  if (!kind || kind !== kindOf(before)) return yield { path, before, after };

  const keys = keysOf(after);
  for (let i = 0; i < keys.length; i++) {
    const key = keys.at(i)!;
    if (kind === 'table' && isSameRow(before as TableLike, after as TableLike, i)) continue;
    const [old, part] = [partOf(before, key), partOf(after, key)];
    if (!Object.is(old, part)) yield* changesBetween(old, part, [...path, key]);
  }
  const oldKeys = keysOf(before);
  for (let i = kind === 'list' ? keys.length : 0; i < oldKeys.length; i++) {
    const key = oldKeys.at(i)!;
    const remains = isTable(after) ? after.has(key as number) : Object.hasOwn(after as object, key);
    if (!remains) yield { path: [...path, key], before: partOf(before, key), after: undefined };
  }
}

/** Compares one row of `after` with the same id in `before`, without making an object of either. */
function isSameRow(before: TableLike, after: TableLike, row: number): boolean {
  const id = after.idAt(row);
  if (!before.has(id)) return false;
  const oldRow = before.rowOf(id);
  for (const name in after.columns) {
    if (!Object.is(before.columns[name]?.[oldRow], after.columns[name]![row])) return false;
  }
  return true;
}

export function differs(before: unknown, after: unknown): boolean {
  return !changesBetween(before, after).next().done;
}

/** The latest kept tick of a match, up to `tick`, that changed the value at a path. */
export function lastChange(history: MatchHistory, path: Path, tick: number): number | undefined {
  const valueAt = (at: number): unknown => path.reduce(partOf, history.dataAt(at));
  if (tick <= history.oldest) return undefined;
  for (let after = valueAt(tick); tick > history.oldest; tick--) {
    const before = valueAt(tick - 1);
    if (differs(before, after)) return tick;
    after = before;
  }
  return undefined;
}
