interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A ray on its way through a {@link BoxTree}. */
export interface TreeRay {
  readonly origin: Point;
  readonly direction: Point;
  /** How far the ray reaches. It may fall during a search, as nearer hits are found. */
  readonly reach: number;
}

/** A node with no more boxes than this is never split. */
const LEAF_SIZE = 8;
/** Splitting a node costs about as much as this many rays that test each of its boxes. */
const RAYS_BEFORE_SPLIT = 3;

/** The boxes from `start` up to `end` in the tree's order. */
class TreeNode {
  rays = 0;
  /** Once the node is split: its halves, and the box around each. */
  halves: readonly [TreeNode, TreeNode] | undefined;
  bounds: readonly number[] | undefined;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

/**
 * Finds the axis-aligned boxes that a ray passes through. It is a bounding volume hierarchy that
 * grows on demand: a node is split only once a few rays have entered it. A single ray therefore
 * builds nothing, and many rays build only the part of the tree that they use.
 */
export class BoxTree {
  readonly #boxes: Float64Array;
  readonly #order: Int32Array;
  readonly #root: TreeNode;

  /** @param boxes - Six finite numbers for each box: its lowest x, y and z, and then its highest. */
  constructor(boxes: Float64Array) {
    this.#boxes = boxes;
    this.#order = new Int32Array(boxes.length / 6);
    for (let box = 0; box < this.#order.length; box++) this.#order[box] = box;
    this.#root = new TreeNode(0, this.#order.length);
  }

  /**
   * Visits each box that the ray enters within its reach, roughly from near to far.
   *
   * @param padding - How much larger than they are the boxes count on each side. A ray that only
   * touches a padded box may miss it.
   */
  search(ray: TreeRay, padding: number, visit: (box: number) => void): void {
    this.#search(this.#root, ray, new SlabTest(ray, padding), visit);
  }

  #search(node: TreeNode, ray: TreeRay, slabs: SlabTest, visit: (box: number) => void): void {
    const { start, end } = node;
    if (end - start > LEAF_SIZE && node.rays++ === RAYS_BEFORE_SPLIT) this.#split(node);
    const { halves, bounds } = node;
    if (!halves || !bounds) {
      const boxes = this.#boxes;
      const order = this.#order;
      for (let place = start; place < end; place++) {
        const box = order[place]!;
        if (slabs.entryOf(boxes, 6 * box) <= ray.reach) visit(box);
      }
      return;
    }
    const first = slabs.entryOf(bounds, 0);
    const second = slabs.entryOf(bounds, 6);
    const isSecondNearer = second < first;
    if (isSecondNearer && second <= ray.reach) this.#search(halves[1], ray, slabs, visit);
    if (first <= ray.reach) this.#search(halves[0], ray, slabs, visit);
    if (!isSecondNearer && second <= ray.reach) this.#search(halves[1], ray, slabs, visit);
  }

  /** Splits a node at the mean of its boxes' centres, on the axis along which those vary most. */
  #split(node: TreeNode): void {
    const { start, end } = node;
    const boxes = this.#boxes;
    const order = this.#order;
    const [axis, pivot] = this.#choosePlane(start, end);
    let middle = start;
    for (let place = start; place < end; place++) {
      const box = order[place]!;
      if (boxes[6 * box + axis]! + boxes[6 * box + axis + 3]! >= 2 * pivot) continue;
      order[place] = order[middle]!;
      order[middle++] = box;
    }
    // All the centres may be in one place.
    if (middle === start || middle === end) middle = (start + end) >> 1;
    node.halves = [new TreeNode(start, middle), new TreeNode(middle, end)];
    node.bounds = [...this.#boundsOf(start, middle), ...this.#boundsOf(middle, end)];
  }

  /** Judges by a sample of the boxes, since any plane gives right answers. */
  #choosePlane(start: number, end: number): [axis: number, pivot: number] {
    const stride = Math.ceil((end - start) / (2 * LEAF_SIZE));
    let plane: [number, number] = [0, 0];
    let widest = -1;
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, sum, count] = [Infinity, -Infinity, 0, 0];
      for (let place = start; place < end; place += stride, count++) {
        const at = 6 * this.#order[place]! + axis;
        const centre = (this.#boxes[at]! + this.#boxes[at + 3]!) / 2;
        low = Math.min(low, centre);
        high = Math.max(high, centre);
        sum += centre;
      }
      if (high - low <= widest) continue;
      widest = high - low;
      plane = [axis, sum / count];
    }
    return plane;
  }

  #boundsOf(start: number, end: number): number[] {
    const boxes = this.#boxes;
    const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let place = start; place < end; place++) {
      const at = 6 * this.#order[place]!;
      for (let low = 0, high = 3; low < 3; low++, high++) {
        if (boxes[at + low]! < bounds[low]!) bounds[low] = boxes[at + low]!;
        if (boxes[at + high]! > bounds[high]!) bounds[high] = boxes[at + high]!;
      }
    }
    return bounds;
  }
}

/** One axis of a ray, ready for the slab method. */
class Slab {
  /** Where a box keeps the side by which the ray enters, and the side by which it leaves. */
  readonly near: number;
  readonly far: number;
  /** The ray's origin, shifted so that each side of a box counts as padded. */
  readonly nearOrigin: number;
  readonly farOrigin: number;
  readonly inverse: number;

  constructor(axis: number, origin: number, direction: number, padding: number) {
    this.inverse = 1 / direction;
    const isBackwards = this.inverse < 0;
    this.near = isBackwards ? axis + 3 : axis;
    this.far = isBackwards ? axis : axis + 3;
    this.nearOrigin = isBackwards ? origin - padding : origin + padding;
    this.farOrigin = isBackwards ? origin + padding : origin - padding;
  }
}

class SlabTest {
  readonly #x: Slab;
  readonly #y: Slab;
  readonly #z: Slab;

  constructor({ origin, direction }: TreeRay, padding: number) {
    this.#x = new Slab(0, origin.x, direction.x, padding);
    this.#y = new Slab(1, origin.y, direction.y, padding);
    this.#z = new Slab(2, origin.z, direction.z, padding);
  }

  /** How far the ray goes before it is inside a box. A miss is NaN, which is within no reach. */
  entryOf(boxes: ArrayLike<number>, at: number): number {
    const x = this.#x;
    const y = this.#y;
    const z = this.#z;
    const enter = Math.max(
      (boxes[at + x.near]! - x.nearOrigin) * x.inverse,
      (boxes[at + y.near]! - y.nearOrigin) * y.inverse,
      (boxes[at + z.near]! - z.nearOrigin) * z.inverse,
      0,
    );
    const leave = Math.min(
      (boxes[at + x.far]! - x.farOrigin) * x.inverse,
      (boxes[at + y.far]! - y.farOrigin) * y.inverse,
      (boxes[at + z.far]! - z.farOrigin) * z.inverse,
    );
    return enter <= leave ? enter : NaN;
  }
}
