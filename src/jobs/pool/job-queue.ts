export interface Queued {
  readonly priority: number;
  /** A number that rises with each request. */
  readonly id: number;
}

/** Jobs that wait for a worker: the highest priority first, and equals in the order of request. */
export class JobQueue<T extends Queued> {
  /** Sorted, with the next job to run at the end. */
  readonly #items: T[] = [];

  get length(): number {
    return this.#items.length;
  }

  add(item: T): void {
    this.#items.splice(this.#indexOf(item), 0, item);
  }

  take(): T | undefined {
    return this.#items.pop();
  }

  /** Empties the queue, and returns what it held in running order. */
  takeAll(): T[] {
    return this.#items.splice(0).reverse();
  }

  remove(item: T): void {
    const index = this.#indexOf(item);
    if (this.#items[index] === item) this.#items.splice(index, 1);
  }

  /** An item's index in the queue, which is the number of items that run later. */
  #indexOf({ priority, id }: T): number {
    let [low, high] = [0, this.#items.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#items[middle]!;
      if ((other.priority - priority || id - other.id) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
