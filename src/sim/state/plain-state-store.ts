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
import { explained, hashState, mapState, tryCopy } from './copy-state';
import { KeptState } from './kept-state';
import { partsOfState } from './parts-of-state';
import type { StateStore } from './state-store';
import { WorkingTree } from './working-tree';

interface Saved<State> {
  /** The plain data. It refers to the live tables, whose rows have changed since. */
  readonly kept: KeptState<State>;
  /** The rows of each table at the time of saving. */
  readonly snapshots: readonly TableSnapshot[];
}

/**
 * Stores a state of plain data and tables. Saving the plain data only marks it as wanted: it is
 * written to a tape as the next step begins. Tables change in place, and are saved by copying their
 * live rows.
 */
export class PlainStateStore<State> implements StateStore<State, Saved<State>> {
  readonly #call: string;
  readonly #tables: readonly ColumnTable[];
  readonly #emptyTables: TableSnapshot[] = [];
  readonly #dispose: (state: State) => void;
  readonly #working = new WorkingTree((table) => this.#tables[this.#indexOf(table)]);
  #latest: KeptState<State>;
  /** The state before the latest. It keeps a tree that has been read, for blending. */
  #previous: KeptState<State> | undefined;
  #stepsInPlace: boolean;
  #keepsOriginals = false;

  /** @param stepsInPlace - False if the rules may hold on to a part of the state that they were given. */
  constructor(call: string, state: State, dispose: (state: State) => void, stepsInPlace: boolean) {
    this.#call = call;
    this.#tables = findTables(state);
    this.#dispose = dispose;
    this.#stepsInPlace = stepsInPlace;
    this.#latest = new KeptState(state);
    try {
      this.#latest = new KeptState(this.#copyWithTables(state, this.#tables));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get state(): State {
    return this.#current.read();
  }

  get tableCount(): number {
    return this.#tables.length;
  }

  peek(): State {
    return this.#current.peek();
  }

  keepOriginals(): void {
    this.#stepsInPlace = false;
    this.#keepsOriginals = true;
  }

  advance(step: (state: State) => State): void {
    this.holdStill();
    const from = this.#current;
    const mustStay = from.hasTree && (from.isLent || !this.#stepsInPlace);
    const source = from.hasTree ? from.peek() : (this.#working.adopt(from.tape!) as State);
    let tree: State;
    try {
      tree = this.#working.sweep(source, mustStay);
    } catch (error) {
      throw explained(this.#call, source, error);
    }
    if (from.isWanted && !this.#keepsOriginals) from.tape ??= this.#working.tape();
    if (!mustStay) from.dropTree();
    if (this.#previous?.tape && this.#previous !== from) this.#previous.dropTree();
    this.#previous = from;
    this.#latest = new KeptState(step(tree));
  }

  detach<T extends object>(value: T): T {
    if (!this.#stepsInPlace) return value;
    const copy = tryCopy(value);
    if (!copy) this.#current.read();
    return copy ?? value;
  }

  holdStill(): void {
    for (const table of this.#tables) table.keepPoses();
  }

  save(reuse?: Saved<State>): Saved<State> {
    const snapshots = reuse?.snapshots ?? this.#tables.map((table) => new TableSnapshot(table));
    this.#tables.forEach((table, i) => snapshots[i]!.take(table));
    return { kept: this.#wanted(), snapshots };
  }

  load({ kept, snapshots }: Saved<State>): void {
    this.#tables.forEach((table, i) => copyTable(snapshots[i]!, table));
    this.#latest = kept;
  }

  read({ kept, snapshots }: Saved<State>): State {
    return snapshots.length ? this.#copyWithTables(kept.peek(), snapshots) : kept.read();
  }

  readLater(saved?: Saved<State>): () => State {
    const kept = saved ? undefined : this.#wanted();
    let state: State | undefined;
    return () => (state ??= kept ? kept.read() : this.read(saved!));
  }

  checksum(saved?: Saved<State>): number {
    if (!saved) return hashState(this.#call, this.peek());
    return hashState(this.#call, saved.kept.peek(), (table) =>
      hashTable(saved.snapshots[this.#indexOf(table)]!),
    );
  }

  toData({ kept, snapshots }: Saved<State>): unknown {
    return stateToData(this.#call, kept.peek(), (table) => this.#indexOf(table), snapshots);
  }

  /**
   * Like `toData`, for a state that holds the live tables, such as a seat's view of the current
   * state.
   */
  toSent(view: unknown, emptied: readonly ReadableTable[] = []): unknown {
    const contents = this.#tables.map((table) =>
      emptied.includes(table)
        ? (this.#emptyTables[this.#indexOf(table)] ??= new TableSnapshot(table).reset(0, []))
        : table,
    );
    return stateToData(this.#call, view, (table) => this.#indexOf(table), contents);
  }

  fromData(data: unknown): Saved<State> {
    // A view may leave a table out. That table then loads as empty.
    const snapshots = this.#tables.map((table) => new TableSnapshot(table).reset(0, []));
    const kept = new KeptState(dataToState(this.#call, data, this.#tables, snapshots) as State);
    kept.isWanted = true;
    return { kept, snapshots };
  }

  fromSent(data: unknown): Saved<State> {
    return this.fromData(data);
  }

  forgetSent(): void {}

  dispose(): void {
    try {
      this.#dispose(this.state);
    } finally {
      for (const table of this.#tables) table.dispose();
    }
  }

  /** The latest finished state. While a step changes it in place, or after one has thrown, that is a tape. */
  get #current(): KeptState<State> {
    const latest = this.#latest;
    if (!latest.hasTree) latest.tape ??= this.#working.tape();
    return latest;
  }

  #wanted(): KeptState<State> {
    const current = this.#current;
    current.isWanted = true;
    return current;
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

function findTables(state: unknown): ColumnTable[] {
  // Keys are sorted so that all peers number the tables alike, whatever the order of their keys.
  const valuesByKey = (part: object): unknown[] =>
    Object.keys(part)
      .sort()
      .map((key) => (part as Record<string, unknown>)[key]);
  return [...partsOfState(state, valuesByKey)].filter((part) => part instanceof ColumnTable);
}

/** The key that marks a table's placeholder in plain data. No game's own key starts with a NUL. */
const TABLE_KEY = '\0table';

/** Converts a state to plain data. Each table becomes its index, with its rows from `contents`. */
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

/**
 * Reverses `stateToData`. The returned state refers to `tables`, and each table's rows are put into
 * `contents`.
 */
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

  // `mapState` refuses anything that is not plain data, and bounds the depth for `revive`.
  const checked = mapState(call, data, (table) => table);
  return tables.length ? revive(checked) : checked;
}
