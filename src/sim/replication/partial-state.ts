// Puts a viewer's items back into the state that they were taken from.
import { fillSnapshot, isTable, TableSnapshot } from '../../columns/table';
import { isPlainObject } from '../../internal/data';
import type { StateStore } from '../state';
import type { Item } from './item';
import type { CheckedRules } from './rules';

type Items = readonly (readonly Item[])[];

/**
 * Returns a saved state that a client can load. Throws if the items do not fit the game.
 *
 * @param rest - The `rest` of a `Selection`.
 */
export function loadPartialState(
  store: StateStore<unknown>,
  rules: readonly CheckedRules[],
  rest: unknown,
  items: Items,
): unknown {
  const saved = store.fromSent(withLists(rules, rest, items));
  // The tables that are read from a saved state are its own snapshots.
  const state = store.tableCount ? (store.read(saved) as Record<string, unknown>) : {};
  rules.forEach(({ name }, index) => {
    const table = state[name];
    if (table instanceof TableSnapshot) fillRows(table, items[index]!);
  });
  return saved;
}

/** Returns what a client would have of a view, for reading only, without copying the rest. */
export function partialState(rules: readonly CheckedRules[], view: unknown, items: Items): unknown {
  const state = withLists(rules, view, items);
  rules.forEach(({ name }, index) => {
    const table = state[name];
    if (isTable(table)) state[name] = fillRows(new TableSnapshot(table), items[index]!);
  });
  return state;
}

function withLists(
  rules: readonly CheckedRules[],
  rest: unknown,
  items: Items,
): Record<string, unknown> {
  if (!isPlainObject(rest)) throw new TypeError('its state is not an object');
  const state = { ...rest };
  rules.forEach(({ name }, index) => {
    if (Array.isArray(state[name]))
      state[name] = items[index]!.map(({ shape, values }) => shape.toObject(values));
  });
  return state;
}

function fillRows(snapshot: TableSnapshot, rows: readonly Item[]): TableSnapshot {
  // The rows of one column are asked for in turn, and nearly all of them have one shape.
  let known: { shape: Item['shape']; column: string; place: number } | undefined;
  const ids = rows.map(({ shape, values }) => values[shape.idAt]);
  return fillSnapshot(snapshot, ids, (row, column) => {
    const { shape, values } = rows[row]!;
    if (known?.shape !== shape || known.column !== column)
      known = { shape, column, place: shape.placeOf([column]) };
    const value = known.place < 0 ? undefined : shape.valueAt(values, known.place);
    if (value === undefined || typeof value === 'number') return value;
    throw new TypeError(`row ${row} has no number in the column ${column}`);
  });
}
