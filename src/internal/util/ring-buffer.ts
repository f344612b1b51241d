/** The latest values of a series. Past its capacity, each new one replaces the oldest. */
export class RingBuffer<T> {
  readonly #capacity: number;
  #values: T[] = [];
  #next = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  add(value: T): void {
    this.#values[this.#next] = value;
    this.#next = (this.#next + 1) % this.#capacity;
  }

  /** Returns the values, oldest first. */
  toArray(): T[] {
    return this.#values.slice(this.#next).concat(this.#values.slice(0, this.#next));
  }

  clear(): void {
    this.#values = [];
    this.#next = 0;
  }
}
