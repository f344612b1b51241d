import { requireObject } from '../../internal/validate';
import type { ColumnLocations } from './layout';
import {
  type Column,
  type Columns,
  requireValue,
  type RowValues,
  type ValueRule,
  valueRule,
} from './schema';

interface CheckedColumn {
  readonly column: Column;
  readonly rule: ValueRule;
}

/** Writes single rows across a table's columns. */
export class RowWriter {
  readonly #columnsByName = new Map<string, CheckedColumn>();
  readonly #current: CheckedColumn[];
  readonly #previous: Column[];

  constructor(places: ColumnLocations, columns: Columns, previous: Columns | undefined) {
    for (const [name, { type }] of Object.entries(places)) {
      this.#columnsByName.set(name, {
        column: columns[name]!,
        rule: valueRule(name, type, !!previous),
      });
    }
    this.#current = [...this.#columnsByName.values()];
    this.#previous = Object.values(previous ?? {});
  }

  /** Throws unless `write` can take all of `values`. */
  check(call: string, values: RowValues): void {
    requireObject(call, 'values', values);
    for (const name in values) {
      const checked = this.#columnsByName.get(name);
      if (!checked) {
        const names = [...this.#columnsByName.keys()].join(', ') || 'none';
        throw new TypeError(`${call}: there is no column "${name}". The table has ${names}`);
      }
      const value = values[name];
      if (value !== undefined) requireValue(call, name, value, checked.rule);
    }
  }

  write(row: number, values: RowValues): void {
    for (const name in values) {
      const value = values[name];
      if (value !== undefined) this.#columnsByName.get(name)!.column[row] = value;
    }
  }

  reset(row: number): void {
    for (const { column, rule } of this.#current) column[row] = rule.initial;
  }

  move(from: number, to: number): void {
    for (const { column } of this.#current) column[to] = column[from]!;
    for (const column of this.#previous) column[to] = column[from]!;
  }
}
