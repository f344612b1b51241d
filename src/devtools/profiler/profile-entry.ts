/** The timings of one name, in milliseconds. */
export interface ProfileRow {
  readonly name: string;
  readonly count: number;
  /**
   * The time with nested scopes included. If a name nests in itself, only the outermost run counts.
   */
  readonly total: number;
  /** The time without nested scopes. */
  readonly self: number;
  /** The shortest run. */
  readonly min: number;
  /** The longest run. */
  readonly max: number;
  /** The mean of all runs. */
  readonly mean: number;
  /** The mean of the last 100 runs. */
  readonly recentMean: number;
}

const RECENT_RUNS = 100;

/** Adds up the runs of one name, in constant memory. */
export class ProfileEntry {
  readonly name: string;
  /** The number of this name's runs that are open. */
  depth = 0;
  count = 0;
  #total = 0;
  #self = 0;
  #sum = 0;
  #min = Infinity;
  #max = 0;
  /** A ring, indexed by `count`. With a `RingBuffer`, profiling costs a tenth more. */
  readonly #recent: number[] = [];

  constructor(name: string) {
    this.name = name;
  }

  /** Counts a run that has just closed. `inner` is the part of it spent in nested scopes. */
  add(duration: number, inner: number): void {
    this.#recent[this.count++ % RECENT_RUNS] = duration;
    if (!this.depth) this.#total += duration;
    this.#self += duration - inner;
    this.#sum += duration;
    this.#min = Math.min(this.#min, duration);
    this.#max = Math.max(this.#max, duration);
  }

  row(): ProfileRow {
    const recent = this.#recent;
    return {
      name: this.name,
      count: this.count,
      total: this.#total,
      self: this.#self,
      min: this.#min,
      max: this.#max,
      mean: this.#sum / this.count,
      recentMean: recent.reduce((sum, duration) => sum + duration, 0) / recent.length,
    };
  }
}

const TIMES = ['total', 'self', 'min', 'max', 'mean', 'recentMean'] as const;
const HEADER = ['name', 'count', 'total ms', 'self', 'min', 'max', 'mean', 'last 100'];

/** Rows as aligned text, a line each. */
export function textTable(rows: readonly ProfileRow[]): string {
  const lines = [
    HEADER,
    ...rows.map((row) => [
      // A line break or an escape code in a name must not act on the terminal.
      row.name.replace(
        /\p{Cc}/gu,
        (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
      ),
      `${row.count}`,
      ...TIMES.map((column) => row[column].toFixed(3)),
    ]),
  ];
  const widths = HEADER.map((_, i) => Math.max(...lines.map((cells) => cells[i]!.length)));
  const align = (cell: string, i: number): string =>
    i ? cell.padStart(widths[i]!) : cell.padEnd(widths[i]!);
  return lines.map((cells) => cells.map(align).join('  ')).join('\n');
}
