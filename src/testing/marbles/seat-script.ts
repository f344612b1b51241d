import { requireKnownOptions, requireObject } from '../../internal/validate';
import type { PackedInputLayout, SeatInput } from '../../sim/input';
import { malformed, type Row } from './diagram';
import type { Table } from './legend';

const JOIN = '^';
const LEAVE = '!';

/** Checks that each entry of `simulate`'s `inputs` is a part of an input. */
export function requireInputTable(layout: PackedInputLayout<object>, inputs: Table<object>): void {
  requireObject('simulate', 'inputs', inputs);
  for (const [mark, fields] of Object.entries(inputs)) {
    const call = `simulate: inputs.${mark}`;
    requireKnownOptions(call, fields as Table<unknown>, Object.keys(layout.neutral));
    layout.pack({ ...layout.neutral, ...fields }, call);
  }
}

/** Turns a `seat` row into that seat's input for each tick. */
export class SeatScript {
  readonly #row: Row;
  readonly #layout: PackedInputLayout<object>;
  readonly #inputs: Table<object>;
  readonly #commands: Table<unknown>;
  /** The marks of the commands in the columns that the latest `take` reached. */
  commandMarks: readonly string[] = [];
  #isSeated: boolean;
  #nextColumn = 0;
  /** The input of the latest column that a tick has reached. */
  #latest: Uint8Array;

  constructor(
    row: Row,
    layout: PackedInputLayout<object>,
    inputs: Table<object>,
    commands: Table<unknown>,
  ) {
    this.#row = row;
    this.#commands = commands;
    this.#layout = layout;
    this.#inputs = inputs;
    this.#isSeated = row.columns.flat()[0] !== JOIN;
    this.#latest = layout.packedNeutral;
    this.#checkMarks();
  }

  /** The input for a tick that has reached `column`, or undefined if the seat is empty then. */
  take(column: number): SeatInput | undefined {
    const reached = this.#row.columns.slice(this.#nextColumn, column + 1);
    this.#nextColumn += reached.length;
    const marks = reached.flat();
    this.commandMarks = marks.filter((mark) => Object.hasOwn(this.#commands, mark));
    if (marks.includes(LEAVE) && marks.length > 1) {
      malformed(this.#row.label, column, `"${LEAVE}" shares its tick with another mark`);
    }
    if (marks.length) this.#isSeated = !marks.includes(LEAVE);
    if (!this.#isSeated) return undefined;

    // Where a column is longer than a tick, its input lasts until the next column.
    if (!reached.length) return { bytes: this.#layout.withoutPresses(this.#latest) };
    this.#latest = this.#pack(reached.at(-1)!);
    return { bytes: this.#pack(marks) };
  }

  #pack(marks: readonly string[]): Uint8Array {
    const input = { ...this.#layout.neutral };
    for (const mark of marks) Object.assign(input, this.#inputs[mark]);
    return this.#layout.pack(input);
  }

  #checkMarks(): void {
    const { label, columns } = this.#row;
    let isSeated = this.#isSeated;
    for (const [column, marks] of columns.entries()) {
      for (const mark of marks) {
        if (isSeated === (mark === JOIN)) {
          malformed(
            label,
            column,
            `got "${mark}", but the seat is ${isSeated ? 'taken' : 'empty'}`,
          );
        }
        isSeated = mark !== LEAVE;
        const isKnown = Object.hasOwn(this.#inputs, mark) || Object.hasOwn(this.#commands, mark);
        if (mark !== JOIN && mark !== LEAVE && !isKnown) {
          const tables = Object.keys(this.#commands).length ? 'inputs or commands' : 'inputs';
          malformed(label, column, `"${mark}" is not in simulate's ${tables}`);
        }
      }
    }
  }
}

/** Turns the row `seat server` into the marks of the server's commands for each tick. */
export class ServerScript {
  readonly #columns: Row['columns'];
  #nextColumn = 0;

  constructor({ label, columns }: Row, commands: Table<unknown>) {
    this.#columns = columns;
    for (const [column, marks] of columns.entries()) {
      const stray = marks.find((mark) => !Object.hasOwn(commands, mark));
      if (stray) malformed(label, column, `"${stray}" is not in simulate's commands`);
    }
  }

  take(column: number): readonly string[] {
    const reached = this.#columns.slice(this.#nextColumn, column + 1);
    this.#nextColumn += reached.length;
    return reached.flat();
  }
}
