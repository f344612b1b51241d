// Havok stops a body in one step and bounces it in the next. In between, the contact holds the
// rebound as a speed in the world's time, which is wrong if the body's scale has changed. So after
// an impact a timeline's bodies step at their old scale, and each move is then cut or stretched to
// the time that has really passed. A body that should be frozen takes that step without moving.
import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { type Quat, slerp, type Vec3 } from '../../math/geometry';
import {
  ANIMATED,
  DYNAMIC,
  type HavokBody,
  type HavokPose,
  instancesOf,
  type Vector,
  type World,
} from '../havok';

/** A smaller change of velocity in one tick is put down to friction or a joint. */
const IMPACT_METRES_PER_SECOND = 0.25;
/** The heavier body of an impact may change its velocity by as little as this. */
const NUDGE_METRES_PER_SECOND = 0.001;
/** A scale that changes by less than this factor changes a bounce's height by under a twentieth. */
const NOTICEABLE_SCALE_CHANGE = 1.02;
/** After a touch, a stop and a rebound may both be left. A joint would count as an impact for ever. */
export const MAX_FINISHING_TICKS = 2;

/** Notices the impacts of one bound body from its velocity, whether or not Havok reports them. */
export class ImpactDetector {
  readonly body: HavokBody;
  /** The scale of the body's latest step. */
  scale = 1;
  /** The latest step's change of velocity that neither rest nor free fall explains, in m/s. */
  velocityJump = 0;
  /** For how many ticks in a row the body has kept its old scale. */
  ticksAtOldScale = 0;
  #share = 1;
  #before: Vector[] = [];

  constructor(body: HavokBody) {
    this.body = body;
  }

  /** Whether the latest step had an impact, whose rebound may be pending. */
  get hadImpact(): boolean {
    return this.velocityJump >= IMPACT_METRES_PER_SECOND;
  }

  /** An instance's speed as the latest step began, in its own time. */
  speedBefore(index: number): number {
    return this.#before[index]?.length() ?? Infinity;
  }

  /**
   * Looks for an impact in the latest step, which this detector has not watched.
   *
   * @param before - An estimate of the velocity before that step. It is too rough to show a nudge.
   */
  recall(before: Vec3, seconds: number): void {
    this.#before = [this.body.getLinearVelocity(0).set(before.x, before.y, before.z)];
    this.afterStep(seconds);
    if (!this.hadImpact) this.velocityJump = 0;
  }

  /** How much of a step at the old scale passes for the body in a tick at the new `scale`. */
  shareAt(scale: number): number {
    // A rebound overrides gravity for its step, so a stretched one would carry the body too high.
    return this.hadImpact ? Math.min(1, scale / this.scale) : scale / this.scale;
  }

  /**
   * Call this method and `afterStep` while the body is in its own time.
   *
   * @param scale - The scale at which the body meets others.
   * @param share - How much of that step really passes for the body.
   */
  beforeStep(scale: number, share: number): void {
    const { body } = this;
    this.scale = scale;
    this.#share = share;
    this.#before =
      scale * share ? instancesOf(body).map((_, index) => body.getLinearVelocity(index)) : [];
  }

  /** @param seconds - The length of the step in the world's time. */
  afterStep(seconds: number): void {
    const { body } = this;
    this.velocityJump = 0;
    for (const [index, { worldRegion }] of instancesOf(body).entries()) {
      const before = this.#before[index];
      if (!before || body.getMotionType(index) !== DYNAMIC) continue;
      const change = body.getLinearVelocity(index).subtract(before);
      const gravity = before.clone().set(...worldRegion.gravity);
      const fall = gravity.scale(body.getGravityFactor(index) * this.scale * this.#share * seconds);
      this.velocityJump = Math.max(
        this.velocityJump,
        Math.min(change.length(), change.subtract(fall).length()),
      );
    }
  }
}

/** Selects the bodies of one timeline that take this tick at their old scale instead of `scale`. */
export function bodiesFinishingImpact(
  detectors: readonly ImpactDetector[],
  scale: number,
): ImpactDetector[] {
  const moving = detectors.filter((detector) => detector.scale > 0);
  // A body at the new scale would be launched by one at the old, so the bodies change together.
  if (scale > 0) return moving;
  // A rebound is relative to what was hit, so a heavy or kinematic bat must keep its speed too.
  return moving.filter(
    ({ velocityJump, body }) => velocityJump >= NUDGE_METRES_PER_SECOND || isKinematic(body),
  );
}

/** Whether a step at this scale would give the body the wrong rebound. */
export function losesRebound(detector: ImpactDetector, scale: number): boolean {
  const ratio = Math.max(scale / detector.scale, detector.scale / scale);
  if (ratio < NOTICEABLE_SCALE_CHANGE) return false;
  if (detector.ticksAtOldScale > 0)
    return detector.hadImpact && detector.ticksAtOldScale < MAX_FINISHING_TICKS;
  // A slowdown multiplies a push by the ratio, so that a heavy body's nudge would become a jolt.
  return (
    detector.hadImpact ||
    (scale > 0 &&
      scale < detector.scale &&
      detector.velocityJump * ratio >= IMPACT_METRES_PER_SECOND)
  );
}

/**
 * Returns a map for the caller to fill. Each step of Havok moves a body in the map by only its
 * share of the full move.
 */
export function interceptPartialMoves(
  { plugin }: World,
  lifetime: Subscription,
): Map<HavokBody, number> {
  const havok = plugin._hknp;
  const shares = new Map<HavokBody, number>();
  // This runs after Babylon's prestep and before Babylon writes the nodes, so nodes never see the
  // full move.
  lifetime.add(
    intercept(havok, 'HP_World_Step', (step, world, seconds) => {
      const moves = [...shares].flatMap(([body, share]) =>
        (body.isDisposed ? [] : instancesOf(body))
          .filter(({ worldRegion }) => worldRegion.world === world)
          .map(({ hpBodyId: id }) => ({ id, share, from: havok.HP_Body_GetQTransform(id)[1] })),
      );
      const result = step(world, seconds);
      for (const { id, share, from } of moves) {
        const to = havok.HP_Body_GetQTransform(id)[1];
        const velocity = havok.HP_Body_GetLinearVelocity(id)[1];
        havok.HP_Body_SetQTransform(
          id,
          share ? cutMove({ from, to, velocity, seconds }, share) : from,
        );
      }
      return result;
    }),
  );
  return shares;
}

/** A body's movement in one step of Havok. */
interface Move {
  readonly from: HavokPose;
  readonly to: HavokPose;
  readonly velocity: HavokPose[0];
  readonly seconds: number;
}

/**
 * The pose after `share` of a move. The position goes back along the final velocity, not towards
 * the start, so that two bodies that met in the step stay in touch and keep their rebound.
 */
function cutMove({ from, to, velocity, seconds }: Move, share: number): HavokPose {
  const along = (axis: 0 | 1 | 2): number => to[0][axis] - velocity[axis] * seconds * (1 - share);
  const rotationOf = ([, [x, y, z, w]]: HavokPose): Quat => ({ x, y, z, w });
  const { x, y, z, w } = slerp(rotationOf(from), rotationOf(to), share);
  return [
    [along(0), along(1), along(2)],
    [x, y, z, w],
  ];
}

function isKinematic(body: HavokBody): boolean {
  return instancesOf(body).some((_, index) => body.getMotionType(index) === ANIMATED);
}
