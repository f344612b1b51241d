/** Cells further out than this merge into the outermost one, so that a cell is a small integer. */
const MAX_CELL = 2 ** 29;
/** A search reaches a little past its radius, to cover what the test of distance rounds away. */
const REACH_FACTOR = 1 + 1e-9;
const MIN_REACH = 1e-150;

/**
 * Finds all the points within a distance. The grid is made to be rebuilt whenever the points move,
 * and allocates only when it grows.
 *
 * The grid wraps around on each axis, so its memory depends on the number of points, and not on how
 * far apart they are. A search finds exactly the points for which `dx * dx + dy * dy + dz * dz <=
 * radius * radius`. It therefore never finds a point with a NaN.
 *
 * @example
 * grid.clear();
 * for (const { x, y } of ships) grid.add(x, y, 0);
 * grid.build(50);
 * const count = grid.search(player.x, player.y, 0, 50);
 * for (let i = 0; i < count; i++) show(ships[grid.found[i]]);
 */
export class PointGrid {
  /** The points that the last search found, each by its place in the order of adding. Not sorted. */
  found = new Int32Array(0);
  /** The squared distance of each point in `found`. */
  squaredDistances = new Float64Array(0);

  #size = 0;
  /** x, y and z of each point, in the order of adding. */
  #added = new Float64Array(0);
  #bucketOf = new Int32Array(0);
  /** x, y and z of each point, bucket by bucket. */
  #sorted = new Float64Array(0);
  #sortedPoints = new Int32Array(0);
  /** Where each bucket starts among the sorted points. It ends where the next one starts. */
  #starts = new Int32Array(2);
  #cellsPerUnit = 1;
  /** After how many cells each axis wraps around: a power of two. */
  readonly #periods = Int32Array.of(1, 1, 1);
  readonly #spans = new Int32Array(3);

  /** Removes all the points. */
  clear(): void {
    this.#size = 0;
  }

  /** Adds a point. Searches see it after the next `build`. In two dimensions, `z` is 0. */
  add(x: number, y: number, z: number): void {
    const at = 3 * this.#size++;
    if (at === this.#added.length) {
      const grown = new Float64Array(Math.max(2 * at, 3 * 64));
      grown.set(this.#added);
      this.#added = grown;
    }
    this.#added[at] = x;
    this.#added[at + 1] = y;
    this.#added[at + 2] = z;
  }

  /**
   * Sorts the points into cells.
   *
   * @param usualRadius - The radius that searches are fastest for. Any other radius works too.
   */
  build(usualRadius: number): void {
    const cellsPerUnit = 2 / usualRadius;
    this.#cellsPerUnit = cellsPerUnit > 0 && cellsPerUnit < Infinity ? cellsPerUnit : 1;
    const buckets = this.#choosePeriods();
    this.#reserve(buckets);

    const size = this.#size;
    const added = this.#added;
    const bucketOf = this.#bucketOf;
    const starts = this.#starts.fill(0, 0, buckets + 1);
    const width = this.#periods[0]!;
    const height = this.#periods[1]!;
    const depth = this.#periods[2]!;
    for (let point = 0; point < size; point++) {
      const column = this.#cellOf(added[3 * point]!) & (width - 1);
      const row = this.#cellOf(added[3 * point + 1]!) & (height - 1);
      const layer = this.#cellOf(added[3 * point + 2]!) & (depth - 1);
      const bucket = (layer * height + row) * width + column;
      bucketOf[point] = bucket;
      starts[bucket]!++;
    }
    // A counting sort. Each entry first marks its bucket's end, and falls as the bucket fills.
    for (let bucket = 1; bucket <= buckets; bucket++) starts[bucket]! += starts[bucket - 1]!;
    const sorted = this.#sorted;
    for (let point = size - 1; point >= 0; point--) {
      const place = --starts[bucketOf[point]!]!;
      this.#sortedPoints[place] = point;
      sorted[3 * place] = added[3 * point]!;
      sorted[3 * place + 1] = added[3 * point + 1]!;
      sorted[3 * place + 2] = added[3 * point + 2]!;
    }
  }

  /** Fills `found` and `squaredDistances`, and returns how many points are within the radius. */
  search(x: number, y: number, z: number, radius: number): number {
    const limit = radius * radius;
    const reach = Math.sqrt(limit) * REACH_FACTOR + MIN_REACH;
    const width = this.#periods[0]!;
    const height = this.#periods[1]!;
    const depth = this.#periods[2]!;
    const firstColumn = this.#cellOf(x - reach) & (width - 1);
    const firstRow = this.#cellOf(y - reach);
    const firstLayer = this.#cellOf(z - reach);
    const endColumn = firstColumn + this.#cellsAround(x, reach, width);
    const endRow = firstRow + this.#cellsAround(y, reach, height);
    const endLayer = firstLayer + this.#cellsAround(z, reach, depth);

    const { found, squaredDistances } = this;
    const starts = this.#starts;
    const sorted = this.#sorted;
    const sortedPoints = this.#sortedPoints;
    let count = 0;
    for (let layer = firstLayer; layer < endLayer; layer++) {
      for (let row = firstRow; row < endRow; row++) {
        const rowStart = ((layer & (depth - 1)) * height + (row & (height - 1))) * width;
        // A row's buckets lie side by side, so they are one run of points, or two if they wrap.
        for (let wrap = 0; wrap < endColumn; wrap += width) {
          const end = starts[rowStart + Math.min(endColumn - wrap, width)]!;
          for (let place = starts[rowStart + (wrap ? 0 : firstColumn)]!; place < end; place++) {
            const dx = sorted[3 * place]! - x;
            const dy = sorted[3 * place + 1]! - y;
            const dz = sorted[3 * place + 2]! - z;
            const squaredDistance = dx * dx + dy * dy + dz * dz;
            // A point that is too far is overwritten by the next, which is faster than a branch.
            found[count] = sortedPoints[place]!;
            squaredDistances[count] = squaredDistance;
            count += +(squaredDistance <= limit);
          }
        }
      }
    }
    return count;
  }

  /** The cell of a coordinate. NaN is in cell 0. */
  #cellOf(coordinate: number): number {
    const cell = Math.floor(coordinate * this.#cellsPerUnit);
    return (cell > MAX_CELL ? MAX_CELL : cell < -MAX_CELL ? -MAX_CELL : cell) | 0;
  }

  /** How many cells of an axis a search visits. It visits none twice. */
  #cellsAround(centre: number, reach: number, period: number): number {
    if (reach === Infinity) return period;
    return Math.min(this.#cellOf(centre + reach) - this.#cellOf(centre - reach) + 1, period);
  }

  /**
   * Doubles the axes' periods in turn, until each covers its points or there are two buckets for
   * each point. A flat axis thus costs nothing. Returns the number of buckets.
   */
  #choosePeriods(): number {
    const added = this.#added;
    const spans = this.#spans;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = axis; at < 3 * this.#size; at += 3) {
        if (added[at]! < low) low = added[at]!;
        if (added[at]! > high) high = added[at]!;
      }
      spans[axis] = this.#cellOf(high) - this.#cellOf(low) + 1;
    }

    const periods = this.#periods.fill(1);
    let buckets = 1;
    for (let before = 0; before < buckets;) {
      before = buckets;
      for (let axis = 0; axis < 3; axis++) {
        if (periods[axis]! >= spans[axis]! || buckets >= 2 * this.#size) continue;
        periods[axis]! *= 2;
        buckets *= 2;
      }
    }
    return buckets;
  }

  #reserve(buckets: number): void {
    if (this.#starts.length <= buckets) this.#starts = new Int32Array(buckets + 1);
    if (this.#sorted.length === this.#added.length) return;
    const capacity = this.#added.length / 3;
    this.#sorted = new Float64Array(3 * capacity);
    this.#sortedPoints = new Int32Array(capacity);
    this.#bucketOf = new Int32Array(capacity);
    this.found = new Int32Array(capacity);
    this.squaredDistances = new Float64Array(capacity);
  }
}
