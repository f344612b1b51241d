export interface HeapItem {
  due: number;
  /** Of two items that are due together, the lower sequence number comes first. */
  sequence: number;
  /** The item's index in the heap, or -1. Only the heap writes this. */
  position: number;
}

/** A binary heap, earliest first. Items know their place, so any of them can leave in O(log n). */
export class TimerHeap<T extends HeapItem> {
  readonly items: T[] = [];

  add(item: T): void {
    this.#place(item, this.items.push(item) - 1);
  }

  delete(item: T): void {
    if (item.position < 0) return;
    const last = this.items.pop()!;
    if (last !== item) this.#place(last, item.position);
    item.position = -1;
  }

  /** Moves the hole at `at` up or down to where `item` belongs, and fills it. */
  #place(item: T, at: number): void {
    const { items } = this;
    while (at > 0 && precedes(item, items[(at - 1) >> 1]!)) at = this.#move((at - 1) >> 1, at);
    for (let child = 2 * at + 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && precedes(items[child + 1]!, items[child]!)) child++;
      if (!precedes(items[child]!, item)) break;
      at = this.#move(child, at);
    }
    items[at] = item;
    item.position = at;
  }

  #move(from: number, to: number): number {
    (this.items[to] = this.items[from]!).position = to;
    return from;
  }
}

function precedes(a: HeapItem, b: HeapItem): boolean {
  return a.due < b.due || (a.due === b.due && a.sequence < b.sequence);
}
