// A frustum as six planes: left, right, bottom, top, near and far. Each is four numbers: a unit
// normal that points inwards, then `d`.

/** Where the side planes start in the array. */
const LEFT_AND_RIGHT = [0, 4];
const BOTTOM_AND_TOP = [8, 12];
const SIDES = [0, 4, 8, 12];

const EPSILON = 1e-6;

/**
 * Writes the planes of a view-projection matrix. A point is in view while -w ≤ x, y, z ≤ w in clip
 * space, and each of those six bounds is a plane.
 *
 * @param overscan - Multiplies the width and the height of the view.
 * @param margin - Moves every plane outwards, in world units.
 */
export function writePlanes(
  m: ArrayLike<number>,
  overscan: number,
  margin: number,
  planes: Float32Array,
): void {
  for (let plane = 0; plane < 6; plane++) {
    const axis = plane >> 1;
    const sign = plane & 1 ? -1 : 1;
    const reach = axis < 2 ? overscan : 1;
    const part = (at: number): number => reach * m[at + 3]! + sign * m[at + axis]!;
    const length = Math.hypot(part(0), part(4), part(8));
    // A far plane at infinity has no normal, and all zeros keep everything.
    for (let i = 0; i < 4; i++) planes[4 * plane + i] = length && part(4 * i) / length;
    planes[4 * plane + 3]! += margin;
  }
}

/** Whether each of the four edges of `inner` runs in a direction that stays inside `outer`. */
export function containsEdges(outer: Float32Array, inner: Float32Array): boolean {
  for (const a of LEFT_AND_RIGHT) {
    for (const b of BOTTOM_AND_TOP) {
      // An edge lies in two planes, so it runs along the cross product of their normals.
      const x = inner[a + 1]! * inner[b + 2]! - inner[a + 2]! * inner[b + 1]!;
      const y = inner[a + 2]! * inner[b]! - inner[a]! * inner[b + 2]!;
      const z = inner[a]! * inner[b + 1]! - inner[a + 1]! * inner[b]!;
      const depthIn = (planes: Float32Array, at: number): number =>
        x * planes[at]! + y * planes[at + 1]! + z * planes[at + 2]!;
      // Away from the eye, the edge gets deeper into the plane opposite to `a`.
      const sign = depthIn(inner, 4 - a) < 0 ? -1 : 1;
      if (SIDES.some((side) => sign * depthIn(outer, side) < -EPSILON)) return false;
    }
  }
  return true;
}
