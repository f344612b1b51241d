import type { Point } from '../../sim/replication';

/** The longest that a changed item waits for its turn, and so the longest that it is reckoned. */
export const MAX_WAIT_SECONDS = 1;
/** An item that seems to be this many times faster than before may have teleported. */
const MAX_SPEED_FACTOR = 3;

/**
 * Dead reckoning for one item: where it is, if it has kept its velocity since it was last sent. A
 * client draws a waiting item there. The room keeps the same course, to know how wrong that is.
 */
export class Course {
  #velocity: Point = [0, 0, 0];
  /** The distance per tick between the last two positions, even if that was a jump. */
  #speed = 0;

  constructor(
    public tick: number,
    private position: Point,
  ) {}

  /** Takes a later tick's true position. Returns false if the item may have jumped there. */
  update(tick: number, position: Point): boolean {
    const ticks = tick - this.tick;
    const from = this.position;
    const speed = distanceBetween(from, position) / ticks;
    const isSteady = speed <= MAX_SPEED_FACTOR * this.#speed && speed < Infinity;
    this.#velocity = pointOf((axis) => (isSteady ? (position[axis] - from[axis]) / ticks : 0));
    this.#speed = speed;
    this.tick = tick;
    this.position = position;
    return isSteady;
  }

  positionAt(tick: number, hz: number): Point {
    const ticks = Math.min(tick - this.tick, MAX_WAIT_SECONDS * hz);
    return pointOf((axis) => this.position[axis] + this.#velocity[axis] * ticks);
  }
}

export function pointOf(coordinate: (axis: 0 | 1 | 2) => number): Point {
  return [coordinate(0), coordinate(1), coordinate(2)];
}

export function distanceBetween(a: Point, b: Point): number {
  const [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
  return Math.sqrt(x * x + y * y + z * z);
}
