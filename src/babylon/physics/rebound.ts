// Havok stops a body in one step and bounces it in the next. In between, the contact holds the
// rebound as a speed in the world's time, which is wrong if the body's scale has changed. So a body
// that was struck takes one more step at its old scale, and its move is then cut or stretched to
// the time that has really passed for it. A body that should hang takes that step on the spot.
import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { lerp, type Quat, slerp } from '../../math/geometry';
import {
  ANIMATED,
  DYNAMIC,
  type HavokBody,
  type HavokPose,
  partsOf,
  type Vector,
  type World,
} from '../havok';

/** A smaller change of velocity in one tick is put down to friction or a joint. */
const IMPACT_METRES_PER_SECOND = 0.25;
/** The heavier body of an impact may change its velocity by as little as this. */
const NUDGE_METRES_PER_SECOND = 0.001;
/** A body that is slower than this may be what a struck body rests on. */
const STILL_METRES_PER_SECOND = 0.05;
/** A scale that changes by less than this factor changes a bounce's height by under a twentieth. */
const NOTICEABLE_SCALE_CHANGE = 1.02;

/** Notices the impacts of one bound body from its velocity, whether or not Havok reports them. */
export class ImpactWatch {
  readonly body: HavokBody;
  /** The scale of the body's latest step. */
  scale = 1;
  /** How far that step left the velocity from both resting and falling freely, in m/s. */
  jolt = 0;
  #share = 1;
  #before: Vector[] = [];

  constructor(body: HavokBody) {
    this.body = body;
  }

  /** Whether the latest step had an impact, whose rebound may be pending. */
  get struck(): boolean {
    return this.jolt >= IMPACT_METRES_PER_SECOND;
  }

  /** How much of a step at the old scale passes for the body in a tick at the new `scale`. */
  shareAt(scale: number): number {
    // A rebound overrides gravity for its step, so a stretched one would carry the body too high.
    return this.struck ? Math.min(1, scale / this.scale) : scale / this.scale;
  }

  /**
   * Call this and `afterStep` while the body is in its own time.
   *
   * @param scale - The scale at which the body meets others.
   * @param share - How much of that step really passes for the body.
   */
  beforeStep(scale: number, share: number): void {
    const { body } = this;
    this.scale = scale;
    this.#share = share;
    this.#before =
      scale * share ? partsOf(body).map((_, index) => body.getLinearVelocity(index)) : [];
  }

  /** @param seconds - The length of the step in the world's time. */
  afterStep(seconds: number): void {
    const { body } = this;
    this.jolt = 0;
    for (const [index, { worldRegion }] of partsOf(body).entries()) {
      const before = this.#before[index];
      if (!before || body.getMotionType(index) !== DYNAMIC) continue;
      const change = body.getLinearVelocity(index).subtract(before);
      const gravity = before.clone().set(...worldRegion.gravity);
      const fall = gravity.scale(body.getGravityFactor(index) * this.scale * this.#share * seconds);
      this.jolt = Math.max(this.jolt, Math.min(change.length(), change.subtract(fall).length()));
    }
  }
}

/** Of one timeline's bodies, those that take this tick at their old scale instead of `scale`. */
export function finishingImpact(watches: readonly ImpactWatch[], scale: number): ImpactWatch[] {
  // A rebound is relative to what was hit, so a heavy or kinematic bat must keep its speed too. A
  // still body that sped up alone would press on the slow ones with many times its weight.
  return watches.filter(
    ({ jolt, body, scale: oldScale }) =>
      oldScale > 0 &&
      (jolt >= NUDGE_METRES_PER_SECOND || isKinematic(body) || (scale > oldScale && isStill(body))),
  );
}

/** Whether a step at this scale would give the body the wrong rebound. */
export function losesRebound(watch: ImpactWatch, scale: number): boolean {
  const ratio = Math.max(scale / watch.scale, watch.scale / scale);
  if (ratio < NOTICEABLE_SCALE_CHANGE) return false;
  // A slowdown multiplies a push by the ratio, so that a heavy body's nudge would become a jolt.
  return (
    watch.struck ||
    (scale > 0 && scale < watch.scale && watch.jolt * ratio >= IMPACT_METRES_PER_SECOND)
  );
}

/** Returns a map of bodies that every step of Havok moves by only that share of its result. */
export function partialMoves({ plugin }: World, lifetime: Subscription): Map<HavokBody, number> {
  const havok = plugin._hknp;
  const shares = new Map<HavokBody, number>();
  // This runs after Babylon's prestep and before it writes the nodes, which so never see the rest.
  lifetime.add(
    intercept(havok, 'HP_World_Step', (step, world, seconds) => {
      const moves = [...shares].flatMap(([body, share]) =>
        (body.isDisposed ? [] : partsOf(body))
          .filter(({ worldRegion }) => worldRegion.world === world)
          .map(({ hpBodyId: id }) => ({ id, share, from: havok.HP_Body_GetQTransform(id)[1] })),
      );
      const result = step(world, seconds);
      for (const { id, share, from } of moves) {
        const to = havok.HP_Body_GetQTransform(id)[1];
        havok.HP_Body_SetQTransform(id, share ? blend(from, to, share) : from);
      }
      return result;
    }),
  );
  return shares;
}

function blend([p, q]: HavokPose, [toP, toQ]: HavokPose, share: number): HavokPose {
  const quat = ([x, y, z, w]: HavokPose[1]): Quat => ({ x, y, z, w });
  const { x, y, z, w } = slerp(quat(q), quat(toQ), share);
  return [
    [lerp(p[0], toP[0], share), lerp(p[1], toP[1], share), lerp(p[2], toP[2], share)],
    [x, y, z, w],
  ];
}

function isKinematic(body: HavokBody): boolean {
  return partsOf(body).some((_, index) => body.getMotionType(index) === ANIMATED);
}

function isStill(body: HavokBody): boolean {
  return partsOf(body).every(
    (_, index) => body.getLinearVelocity(index).length() < STILL_METRES_PER_SECOND,
  );
}
