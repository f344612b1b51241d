import type { Columns, ReadableTable } from '../../columns/table';
import { describe } from '../../internal/validate';
import { isTooLargeToRound, ItemShape, type Point, ROW_ID, toCount } from './item';
import {
  type CheckedRules,
  type Detail,
  EXACT,
  isHidden,
  OWNED,
  precisionOf,
  ROUNDED,
  ruleFor,
} from './rules';
import type { Source } from './source';

type Column = Columns[string];

/** Reads the rows of a live table. */
export class TableSource implements Source {
  readonly #owners: Column | undefined;
  readonly #axes: readonly Column[];
  /** For each detail, the columns that are sent. */
  readonly #forms: readonly { readonly shape: ItemShape; readonly columns: readonly Column[] }[];

  /** @param where - Names the collection's rules in an error. */
  constructor(
    where: string,
    rules: CheckedRules,
    readonly table: ReadableTable,
  ) {
    const { id, owner, position, fields } = rules;
    const names = Object.keys(table.columns);
    const column = (option: string, name: string): Column => {
      if (names.includes(name)) return table.columns[name]!;
      throw new TypeError(
        `${where}.${option}: there is no column ${describe(name)}. The table has ${names.join(', ')}`,
      );
    };
    if (id !== undefined)
      throw new TypeError(`${where}.id must be left out, since a table's rows have their own ids`);
    if (position?.path.length)
      throw new TypeError(`${where}.position must name the table's columns, as in ['x', 'z']`);
    for (const [name, rule] of Object.entries(fields)) {
      column('fields', name);
      if (typeof rule === 'object')
        throw new TypeError(`${where}.fields.${name} is an object, but a column has no fields`);
    }

    // A client finds 0 in a hidden column, and would take the row for one of seat 0.
    const leastDetail = rules.visibleTo === 'owner' ? OWNED : ROUNDED;
    if (owner !== undefined && isHidden(ruleFor(fields, owner), leastDetail))
      throw new TypeError(
        `${where}.fields.${owner} hides the owner's column, so a client would take the rows for seat 0's. Leave that rule out`,
      );

    this.#owners = owner === undefined ? undefined : column('owner', owner);
    this.#axes = position?.axes.map((axis) => column('position', axis!)) ?? [];
    this.#forms = ([ROUNDED, EXACT, OWNED] as const).map((detail) => {
      const sent = names.filter((name) => !isHidden(ruleFor(fields, name), detail));
      const outline = sent.map(
        (name) => [name, precisionOf(ruleFor(fields, name), detail)] as const,
      );
      return {
        shape: new ItemShape([[ROW_ID, 0], ...outline], rules),
        columns: sent.map((name) => table.columns[name]!),
      };
    });
  }

  get count(): number {
    return this.table.count;
  }

  idAt(row: number): number {
    return this.table.idAt(row);
  }

  ownerAt(row: number): unknown {
    return this.#owners?.[row];
  }

  locate(row: number, point: Point): void {
    const axes = this.#axes;
    point[0] = axes[0]![row]!;
    point[1] = axes[1]![row]!;
    point[2] = axes.length > 2 ? axes[2]![row]! : 0;
  }

  read(row: number, detail: Detail, values: unknown[]): ItemShape {
    const { shape, columns } = this.#forms[detail]!;
    values[0] = this.table.idAt(row);
    for (let place = 1; place <= columns.length; place++) {
      const value = columns[place - 1]![row]!;
      const precision = shape.precisions[place]!;
      if (precision && isTooLargeToRound(value, precision)) return this.read(row, EXACT, values);
      values[place] = precision ? toCount(value, precision) : value;
    }
    return shape;
  }
}
