import { Tape } from './tape';

/** A tape starts a new base once more than this share of its numbers differs from the old base. */
const MAX_CHANGED_SHARE = 0.6;

/** Writes one tree after another into lists that it reuses, and notes what has changed as it goes. */
export class TapeWriter {
  #base = new Float64Array(0);
  #numberCount = 0;
  /** The numbers that differ from the base's, and their indices. */
  #values = new Float64Array(16);
  #indices = new Int32Array(16);
  #changeCount = 0;
  readonly #parts: unknown[] = [];
  #partCount = 0;
  /** The copy of the parts that the last tape has, for as long as the parts are written the same. */
  #keptParts: readonly unknown[] | undefined;

  restart(): void {
    this.#numberCount = this.#changeCount = this.#partCount = 0;
  }

  writeNumber(number: number): void {
    const index = this.#numberCount++;
    const base = this.#base;
    const old = index < base.length ? base[index]! : NaN;
    if (old !== number || (number === 0 && !Object.is(old, number))) this.#change(index, number);
  }

  /** Leaves room for a part, and returns its index for `setPart`. */
  reservePart(): number {
    const index = this.#numberCount++;
    const base = this.#base;
    if (index >= base.length || !Number.isNaN(base[index])) this.#change(index, NaN);
    if (this.#partCount === this.#parts.length) {
      this.#parts.push(undefined);
      this.#keptParts = undefined;
    }
    return this.#partCount++;
  }

  setPart(index: number, part: unknown): void {
    if (this.#parts[index] === part) return;
    this.#parts[index] = part;
    this.#keptParts = undefined;
  }

  /** Copies what has been written since `restart`. */
  toTape(): Tape {
    const count = this.#numberCount;
    if (this.#parts.length > this.#partCount) this.#parts.length = this.#partCount;
    const parts = (this.#keptParts ??= this.#parts.slice());
    if (this.#changeCount > count * MAX_CHANGED_SHARE) this.#startBase();
    if (!this.#changeCount) return new Tape(this.#base, undefined, parts);

    const indices = this.#indices;
    const marks = new Int32Array(Math.ceil(count / 32));
    for (let i = 0; i < this.#changeCount; i++) marks[indices[i]! >>> 5]! |= 1 << indices[i]!;
    const values = this.#values.slice(0, this.#changeCount);
    return new Tape(this.#base, { marks, values }, parts);
  }

  #startBase(): void {
    const base = new Float64Array(this.#numberCount);
    base.set(this.#base.subarray(0, base.length));
    for (let i = 0; i < this.#changeCount; i++) base[this.#indices[i]!] = this.#values[i]!;
    this.#base = base;
    this.#changeCount = 0;
  }

  #change(index: number, number: number): void {
    const at = this.#changeCount++;
    if (at === this.#values.length) this.#grow();
    this.#values[at] = number;
    this.#indices[at] = index;
  }

  #grow(): void {
    const [values, indices] = [this.#values, this.#indices];
    (this.#values = new Float64Array(2 * values.length)).set(values);
    (this.#indices = new Int32Array(2 * values.length)).set(indices);
  }
}
