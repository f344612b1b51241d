// Havok stops a body in one step and bounces it in the next. In between, the contact holds the
// rebound as a speed in the world's time. Havok drops that contact if the body hangs, and the speed
// is too low if the body's time has sped up. So a body that was struck takes one more step at its
// old scale. If it should hang, it takes that step on the spot: only its velocity changes.
import type { Subscription } from 'rxjs';
import {
  ANIMATED,
  DYNAMIC,
  type HavokBody,
  partsOf,
  type Vector,
  type World,
} from './physics-havok';
import { intercept } from './physics-intercept';
import { SUDDEN } from './physics-slowdown';

/** A smaller change of velocity in one tick is put down to friction or a joint. */
const IMPACT_METRES_PER_SECOND = 0.25;
/** The heavier body of an impact may change its velocity by as little as this. */
const NUDGE_METRES_PER_SECOND = 0.001;
/** A body that is slower than this loses no visible distance if it is held back for a tick. */
const STILL_METRES_PER_SECOND = 0.05;

/** Notices the impacts of one bound body from its velocity, whether or not Havok reports them. */
export class ImpactWatch {
  readonly body: HavokBody;
  /** The scale of the body's latest step. */
  scale = 1;
  /** How far that step left the velocity from both resting and falling freely, in m/s. */
  jolt = 0;
  #before: Vector[] = [];

  constructor(body: HavokBody) {
    this.body = body;
  }

  /** Whether the latest step had an impact, whose rebound may be pending. */
  get struck(): boolean {
    return this.jolt >= IMPACT_METRES_PER_SECOND;
  }

  /** Call this and `afterStep` while the body is in its own time. */
  beforeStep(scale: number): void {
    const { body } = this;
    this.scale = scale;
    this.#before = scale ? partsOf(body).map((_, index) => body.getLinearVelocity(index)) : [];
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
      const fall = gravity.scale(body.getGravityFactor(index) * this.scale * seconds);
      this.jolt = Math.max(this.jolt, Math.min(change.length(), change.subtract(fall).length()));
    }
  }
}

/** Of one timeline's bodies, those that take this tick at their old scale instead of `scale`. */
export function finishingImpact(watches: readonly ImpactWatch[], scale: number): ImpactWatch[] {
  if (scale === 0) {
    // A rebound is relative to what was hit, so a heavy or kinematic bat must keep its speed too.
    return watches.filter(({ jolt, body }) => jolt >= NUDGE_METRES_PER_SECOND || isKinematic(body));
  }
  // A body that went ahead alone would launch the slow ones, and one in flight would be late if it
  // waited. So the timeline's bodies wait together, and only if that delays nothing else.
  const canWait = ({ struck, body }: ImpactWatch): boolean =>
    struck || (!isKinematic(body) && isStill(body));
  return watches.every(canWait) ? [...watches] : [];
}

/** Whether a step at this scale would cost the body its rebound. */
export function losesRebound(watch: ImpactWatch, scale: number): boolean {
  return watch.struck && (scale === 0 || scale > SUDDEN * watch.scale);
}

/** Returns a set of bodies that every step of Havok leaves where it found them. */
export function pinnedBodies({ plugin }: World, lifetime: Subscription): Set<HavokBody> {
  const havok = plugin._hknp;
  const pinned = new Set<HavokBody>();
  // This runs after Babylon's prestep and before it writes the nodes, which so never see the move.
  lifetime.add(
    intercept(havok, 'HP_World_Step', (step, world, seconds) => {
      const poses = [...pinned]
        .flatMap((body) => (body.isDisposed ? [] : partsOf(body)))
        .filter(({ worldRegion }) => worldRegion.world === world)
        .map(({ hpBodyId: id }) => ({ id, pose: havok.HP_Body_GetQTransform(id)[1] }));
      const result = step(world, seconds);
      for (const { id, pose } of poses) havok.HP_Body_SetQTransform(id, pose);
      return result;
    }),
  );
  return pinned;
}

function isKinematic(body: HavokBody): boolean {
  return partsOf(body).some((_, index) => body.getMotionType(index) === ANIMATED);
}

function isStill(body: HavokBody): boolean {
  return partsOf(body).every(
    (_, index) => body.getLinearVelocity(index).length() < STILL_METRES_PER_SECOND,
  );
}
