const FIRST_CAPACITY = 256;

/** The cost of a closed point. No path can improve on it. */
const CLOSED = -1;

/**
 * The points that a jump point search has reached, numbered from 0, with the best way to each. They
 * are few beside the grid's cells, so a hash table finds them.
 */
export class JumpPoints {
  #count = 0;
  /** Three numbers for each point: its x, its y and its parent. */
  #fields = new Int32Array(3 * FIRST_CAPACITY);
  #costs = new Float64Array(FIRST_CAPACITY);
  /** Open addressing, at most half full. A slot holds a point's number plus 1, or 0 if it is free. */
  #slots = new Int32Array(2 * FIRST_CAPACITY);

  x(point: number): number {
    return this.#fields[3 * point]!;
  }

  y(point: number): number {
    return this.#fields[3 * point + 1]!;
  }

  parent(point: number): number {
    return this.#fields[3 * point + 2]!;
  }

  /** The length of the best path to a point that is not closed. */
  cost(point: number): number {
    return this.#costs[point]!;
  }

  /** Makes a point's parent final. Returns false if the point was closed already. */
  close(point: number): boolean {
    if (this.#costs[point] === CLOSED) return false;
    this.#costs[point] = CLOSED;
    return true;
  }

  /** Records a way to a cell, and returns the cell's point, or -1 if a way as short is known. */
  improve(x: number, y: number, cost: number, parent: number): number {
    if (this.#count === this.#costs.length) this.#grow();
    const slot = this.#slotOf(x, y);
    let point = this.#slots[slot]! - 1;
    if (point < 0) {
      point = this.#count++;
      this.#slots[slot] = point + 1;
      this.#fields[3 * point] = x;
      this.#fields[3 * point + 1] = y;
    } else if (cost > this.#costs[point]! - 1e-7) {
      // Sums of the same steps in another order differ in their last bits. Such a way is no better.
      return -1;
    }
    this.#fields[3 * point + 2] = parent;
    this.#costs[point] = cost;
    return point;
  }

  /** The slot that holds a cell's point, or the free slot where it belongs. */
  #slotOf(x: number, y: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = (Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b)) >>> Math.clz32(mask);
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const point = slots[slot]! - 1;
      if (this.x(point) === x && this.y(point) === y) break;
    }
    return slot;
  }

  #grow(): void {
    const capacity = 4 * this.#count;
    const fields = new Int32Array(3 * capacity);
    const costs = new Float64Array(capacity);
    fields.set(this.#fields);
    costs.set(this.#costs);
    this.#fields = fields;
    this.#costs = costs;
    this.#slots = new Int32Array(2 * capacity);
    for (let point = 0; point < this.#count; point++) {
      this.#slots[this.#slotOf(this.x(point), this.y(point))] = point + 1;
    }
  }
}
