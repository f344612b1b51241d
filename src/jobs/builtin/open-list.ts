/** A binary heap of cells by cost, in typed arrays. A cell may be in it more than once. */
export class OpenList {
  size = 0;
  #costs = new Float64Array(1024);
  #cells = new Int32Array(1024);

  push(cell: number, cost: number): void {
    if (this.size === this.#cells.length) this.#grow();
    const costs = this.#costs;
    const cells = this.#cells;
    let at = this.size++;
    // A new cell goes ahead of equal costs, so the search follows one of several ties to its end.
    for (let parent; at > 0 && costs[(parent = (at - 1) >> 1)]! >= cost; at = parent) {
      costs[at] = costs[parent]!;
      cells[at] = cells[parent]!;
    }
    costs[at] = cost;
    cells[at] = cell;
  }

  /** Removes and returns the cheapest cell. */
  pop(): number {
    const costs = this.#costs;
    const cells = this.#cells;
    const cheapest = cells[0]!;
    const last = --this.size;
    const cost = costs[last]!;
    let at = 0;
    for (let child; (child = 2 * at + 1) < last; at = child) {
      child += Number(costs[child + 1]! < costs[child]!);
      if (costs[child]! >= cost) break;
      costs[at] = costs[child]!;
      cells[at] = cells[child]!;
    }
    costs[at] = cost;
    cells[at] = cells[last]!;
    return cheapest;
  }

  #grow(): void {
    const costs = new Float64Array(2 * this.size);
    const cells = new Int32Array(2 * this.size);
    costs.set(this.#costs);
    cells.set(this.#cells);
    this.#costs = costs;
    this.#cells = cells;
  }
}
