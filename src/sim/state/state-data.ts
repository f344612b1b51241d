import { isPlainObject } from '../../internal/data';
import {
  type ReadableTable,
  tableFromData,
  type ColumnTable,
  type TableSnapshot,
  tableToData,
} from '../../columns/table';
import { mapState } from './copy-state';

/** The field that marks a table's stand-in. No game's own field starts with a NUL. */
const TABLE = '\0table';

/** A state as plain data alone: each table becomes its number and the data of `contents`. */
export function stateToData(
  call: string,
  state: unknown,
  indexOf: (table: ReadableTable) => number,
  contents: readonly ReadableTable[],
): unknown {
  return mapState(call, state, (table) => {
    const index = indexOf(table);
    return { [TABLE]: index, data: tableToData(contents[index]!) };
  });
}

/** The reverse: the state holds `tables`, and a snapshot of each is put into `contents`. */
export function dataToState(
  call: string,
  data: unknown,
  tables: readonly ColumnTable[],
  contents: TableSnapshot[],
): unknown {
  const revive = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(revive);
    if (!isPlainObject(value)) return value;
    if (!Object.hasOwn(value, TABLE)) {
      return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
    }
    const { [TABLE]: index, data: table } = value;
    if (typeof index !== 'number' || !tables[index]) {
      throw new TypeError(`${call}: the state names a table that this game does not have`);
    }
    contents[index] = tableFromData(table, tables[index]);
    return tables[index];
  };

  // This refuses all that is not plain, and bounds the depth.
  const checked = mapState(call, data, (table) => table);
  return tables.length ? revive(checked) : checked;
}
