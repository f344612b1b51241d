import { isPlainObject } from '../../internal/data';
import {
  ColumnTable,
  copyTable,
  hashTable,
  type ReadableTable,
  tableFromData,
  TableSnapshot,
  tableToData,
} from '../../columns/table';
import { hashState, mapState } from './copy-state';
import type { StateStore } from './state-store';

interface Saved<State> {
  /** Its tables are the live ones. */
  readonly state: State;
  /** What was in each of them. */
  readonly snapshots: readonly TableSnapshot[];
}

/**
 * Keeps plain data and tables. `step` gets a copy of the plain data, so to save that is to keep a
 * reference. Tables change in place, and are saved by copying their live rows.
 */
export class PlainKeeper<State> implements StateStore<State, Saved<State>> {
  state: State;
  readonly #call: string;
  readonly #tables: readonly ColumnTable[];
  readonly #dispose: (state: State) => void;

  constructor(call: string, state: State, dispose: (state: State) => void) {
    this.state = state;
    this.#call = call;
    this.#tables = findTables(state);
    this.#dispose = dispose;
    try {
      this.state = this.#copyWithTables(state, this.#tables);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  advance(step: (state: State) => State): void {
    this.holdStill();
    this.state = step(this.#copyWithTables(this.state, this.#tables));
  }

  holdStill(): void {
    for (const table of this.#tables) table.keepPoses();
  }

  save(reuse?: Saved<State>): Saved<State> {
    const snapshots = reuse?.snapshots ?? this.#tables.map((table) => new TableSnapshot(table));
    this.#tables.forEach((table, i) => snapshots[i]!.take(table));
    return { state: this.state, snapshots };
  }

  load({ state, snapshots }: Saved<State>): void {
    this.#tables.forEach((table, i) => copyTable(snapshots[i]!, table));
    this.state = state;
  }

  read({ state, snapshots }: Saved<State>): State {
    return snapshots.length ? this.#copyWithTables(state, snapshots) : state;
  }

  checksum(saved?: Saved<State>): number {
    if (!saved) return hashState(this.#call, this.state);
    return hashState(this.#call, saved.state, (table) =>
      hashTable(saved.snapshots[this.#indexOf(table)]!),
    );
  }

  toData({ state, snapshots }: Saved<State>): unknown {
    return stateToData(this.#call, state, (table) => this.#indexOf(table), snapshots);
  }

  /** The same for a state that holds the live tables, such as a seat's view of the present one. */
  liveToData(state: State): unknown {
    return stateToData(this.#call, state, (table) => this.#indexOf(table), this.#tables);
  }

  fromData(data: unknown): Saved<State> {
    // A view may leave a table out, and then nothing of it is known.
    const snapshots = this.#tables.map((table) => new TableSnapshot(table).reset(0, []));
    return { state: dataToState(this.#call, data, this.#tables, snapshots) as State, snapshots };
  }

  dispose(): void {
    try {
      this.#dispose(this.state);
    } finally {
      for (const table of this.#tables) table.dispose();
    }
  }

  #copyWithTables(state: State, tables: readonly ReadableTable[]): State {
    return mapState(this.#call, state, (table) => tables[this.#indexOf(table)]);
  }

  #indexOf(table: ReadableTable): number {
    const index = this.#tables.indexOf(table as ColumnTable);
    if (index >= 0) return index;
    throw new Error(
      `${this.#call}: the state, or a view, holds a table that create did not give. Make every table there`,
    );
  }
}

/** It refuses nothing, so that the tables of a state that is refused can still be freed. */
function findTables(state: unknown): ColumnTable[] {
  const parts = new Set([state]);
  for (const part of parts) {
    if (!Array.isArray(part) && !isPlainObject(part)) continue;
    // By name, since peers number the tables alike whatever the order of their keys.
    for (const key of Object.keys(part).sort()) parts.add((part as Record<string, unknown>)[key]);
  }
  return [...parts].filter((part) => part instanceof ColumnTable);
}

/** The field that marks a table's stand-in. No game's own field starts with a NUL. */
const TABLE_KEY = '\0table';

/** A state as plain data alone: each table becomes its number and the data of `contents`. */
function stateToData(
  call: string,
  state: unknown,
  indexOf: (table: ReadableTable) => number,
  contents: readonly ReadableTable[],
): unknown {
  return mapState(call, state, (table) => {
    const index = indexOf(table);
    return { [TABLE_KEY]: index, data: tableToData(contents[index]!) };
  });
}

/** The reverse: the state holds `tables`, and a snapshot of each is put into `contents`. */
function dataToState(
  call: string,
  data: unknown,
  tables: readonly ColumnTable[],
  contents: TableSnapshot[],
): unknown {
  const revive = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(revive);
    if (!isPlainObject(value)) return value;
    if (!Object.hasOwn(value, TABLE_KEY)) {
      return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
    }
    const { [TABLE_KEY]: index, data: table } = value;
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
