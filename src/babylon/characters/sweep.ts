// Moves a shape through the world by conservative advancement. A convex piece lies wholly behind
// the plane through its nearest point, so the shape can safely advance as far as the first such
// plane, and then look again. Unlike a cast, this keeps `keepDistance` exactly, however short the
// move is.
import { addScaled, cross, dot, type Vec3 } from '../../math/geometry';
import type { Hit, Probe } from './probe';
import { across, directionOf, lengthOf, scaled, ZERO } from './vectors';

/** A smaller gap counts as touching. Havok's 32-bit positions resolve it within about 4 km. */
export const TOUCH_METRES = 5e-4;

/** A move grazes a surface if it closes less than this share of its length on the surface. */
const GRAZING_SHARE = 0.1;
/** A grazing move may use up this much of `keepDistance`, so that no seam of a floor stops it. */
const GRAZING_SLACK_METRES = 3e-3;
/** A move that closes less than this share of its length on a surface is parallel to it. */
const PARALLEL_SHARE = 1e-4;

/** A sweep that has not arrived after this many looks stops short. */
const MAX_ADVANCES = 64;
/** How often one move may be turned aside. */
export const MAX_DEFLECTIONS = 5;

export interface Sweep {
  readonly position: Vec3;
  /** The share of the move that was left when `hit` stopped it. */
  readonly left: number;
  readonly hit: Hit | undefined;
}

/** Where a move has ended, and what it has run into on the way. */
export interface Slide {
  readonly position: Vec3;
  readonly hits: readonly Hit[];
}

type HitTest = (hit: Hit) => boolean;

/** Moves in a straight line until something is in the way. */
export function sweep(probe: Probe, from: Vec3, move: Vec3, ignores?: HitTest): Sweep {
  const direction = directionOf(move);
  const length = lengthOf(move);
  let position = from;
  let left = length;

  for (let i = 0; direction && left > 0 && i < MAX_ADVANCES; i++) {
    const { hits, reach } = probe.around(position);
    let advance = Math.min(left, reach);
    let blocker: Hit | undefined;
    let blockerShare = 0;
    for (const hit of hits) {
      const share = -dot(hit.normal, direction);
      if (share < PARALLEL_SHARE || ignores?.(hit)) continue;
      const room = hit.gap + (share < GRAZING_SHARE ? GRAZING_SLACK_METRES : 0);
      if (room >= TOUCH_METRES) advance = Math.min(advance, room / share);
      else if (share > blockerShare) [blocker, blockerShare] = [hit, share];
    }
    if (blocker) return { position, left: left / length, hit: blocker };
    position = addScaled(position, direction, advance);
    left -= advance;
  }
  return { position, left: 0, hit: undefined };
}

/** Moves, and slides along what is in the way. A hit that `stops` accepts ends the move. */
export function slide(
  probe: Probe,
  from: Vec3,
  move: Vec3,
  { ignores, stops }: { ignores?: HitTest; stops?: (hit: Hit, position: Vec3) => boolean } = {},
): Slide {
  const hits: Hit[] = [];
  let position = from;
  let wanted = move;
  let next = move;
  while (hits.length < MAX_DEFLECTIONS) {
    const { hit, left, position: reached } = sweep(probe, position, next, ignores);
    position = reached;
    if (!hit) break;
    hits.push(hit);
    if (stops?.(hit, position)) break;
    wanted = scaled(wanted, left);
    next = deflect(
      wanted,
      hits.map(({ normal }) => normal),
    );
  }
  return { position, hits };
}

/** The nearest thing to `move` that goes into none of the planes with these normals. */
export function deflect(move: Vec3, normals: readonly Vec3[]): Vec3 {
  const tolerance = -0.5 * PARALLEL_SHARE;
  const isFree = (candidate: Vec3): boolean =>
    normals.every((normal) => dot(candidate, normal) >= tolerance * lengthOf(candidate));
  if (isFree(move)) return move;

  for (const normal of normals) {
    const alongPlane = across(move, normal);
    if (dot(move, normal) < 0 && isFree(alongPlane)) return alongPlane;
  }
  for (const [index, first] of normals.entries()) {
    for (const second of normals.slice(index + 1)) {
      const crease = directionOf(cross(first, second));
      const alongCrease = crease && scaled(crease, dot(move, crease));
      if (alongCrease && isFree(alongCrease)) return alongCrease;
    }
  }
  return ZERO;
}
