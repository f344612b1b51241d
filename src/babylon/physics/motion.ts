// What one step did to the bodies around a slowdown, and which of them may have pushed each other.
// Havok does not report a contact that is a few millimetres short of touching, though it pushes.
// So bodies count as neighbours if their bounding boxes are close, or a joint connects them.
import type { BodyInstance, HavokPlugin, Triple, Vector } from '../havok';

/** Contacts push across a gap of up to this size, besides what the bodies travel in the step. */
const CONTACT_MARGIN_METRES = 0.02;

export interface Velocity {
  readonly linear: Vector;
  readonly angular: Vector;
}

/** A body or thin instance in one step. Velocities are in its own time. */
export interface Motion {
  readonly instance: BodyInstance;
  /** Infinite for a kinematic body. */
  readonly mass: number;
  readonly centre: Vector;
  readonly gravity: Vector;
  readonly scale: number;
  /** The scale before the slowdown in its first tick, and otherwise the same as `scale`. */
  readonly oldScale: number;
  /** Whether the body was slowed, and has been slow enough ever since to be part of a stack. */
  readonly isResting: boolean;
  readonly before: Velocity;
  /** The velocity after the step, had nothing touched the body. */
  readonly free: Velocity;
  /** The velocity that Havok gave the body, until a correction replaces it. */
  after: Velocity;
  /** The most speed that neighbours could give the body in its latest corrected step. */
  readonly reach: { sideways: number; up: number };
  /** Gives the body the velocity `after`. */
  readonly apply: () => void;
}

/** What is needed of a body to find its neighbours. */
export type Mover = Pick<Motion, 'instance' | 'scale' | 'after'>;

/** Bodies that are connected through neighbours. Static bodies connect nothing. */
export interface Island<M = Motion> {
  readonly motions: M[];
  readonly pairs: [M, M][];
}

export function findIslands<M extends Mover>(
  plugin: HavokPlugin,
  motions: readonly M[],
  seconds: number,
): Island<M>[] {
  const pairs = [...closePairs(plugin, motions, seconds), ...jointedPairs(plugin, motions)];
  const islands = new Map(
    motions.map((each): [M, Island<M>] => [each, { motions: [each], pairs: [] }]),
  );
  for (const pair of pairs) {
    const [a, b] = [islands.get(pair[0])!, islands.get(pair[1])!];
    const [large, small] = a.motions.length < b.motions.length ? [b, a] : [a, b];
    large.pairs.push(pair);
    if (large === small) continue;
    for (const each of small.pairs) large.pairs.push(each);
    for (const each of small.motions) {
      large.motions.push(each);
      islands.set(each, large);
    }
  }
  return [...new Set(islands.values())];
}

function closePairs<M extends Mover>(
  { _hknp: havok }: HavokPlugin,
  motions: readonly M[],
  seconds: number,
): [M, M][] {
  const boxes = motions.flatMap((motion) => {
    const id = motion.instance.hpBodyId;
    const shape = havok.HP_Body_GetShape(id)[1];
    if (!shape[0]) return [];
    const [min, max] = havok.HP_Shape_GetBoundingBox(shape, havok.HP_Body_GetQTransform(id)[1])[1];
    const margin = CONTACT_MARGIN_METRES + motion.after.linear.length() * motion.scale * seconds;
    const grow = ([x, y, z]: Triple, by: number): Triple => [x + by, y + by, z + by];
    return [{ motion, min: grow(min, -margin), max: grow(max, margin) }];
  });
  boxes.sort((a, b) => a.min[0] - b.min[0]);

  const pairs: [M, M][] = [];
  for (const [index, a] of boxes.entries()) {
    for (let next = index + 1, b; (b = boxes[next]) && b.min[0] <= a.max[0]; next++) {
      const isApart =
        a.min[1] > b.max[1] || b.min[1] > a.max[1] || a.min[2] > b.max[2] || b.min[2] > a.max[2];
      if (!isApart && a.motion.instance.worldRegion === b.motion.instance.worldRegion)
        pairs.push([a.motion, b.motion]);
    }
  }
  return pairs;
}

function jointedPairs<M extends Mover>(plugin: HavokPlugin, motions: readonly M[]): [M, M][] {
  const byId = new Map(motions.map((each) => [each.instance.hpBodyId[0], each]));
  return [...plugin._constraintToBodyIdPair.values()].flatMap(([first, second]) => {
    const [a, b] = [byId.get(first), byId.get(second)];
    return a && b ? [[a, b]] : [];
  });
}

/** The unit vector against gravity, or zero where there is none. */
export function upOf({ gravity }: Motion): Vector {
  return gravity.scale(-1).normalize();
}

/** What contacts and joints added to the body's velocity. */
export function pushOf({ after, free }: Motion): Velocity {
  return {
    linear: after.linear.subtract(free.linear),
    angular: after.angular.subtract(free.angular),
  };
}
