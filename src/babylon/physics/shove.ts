// Nothing slows a kinematic body, so it gives what it pushes its own speed in the world's time. To a
// body at scale s that is 1/s times as fast, and the body would be launched when its time goes on.
// Such a body is still moved out of the way, but it keeps no more speed than the pusher has.
import { cross } from '../../math/geometry';
import { ANIMATED, type BodyInstance, type HavokBody, instancesOf, type World } from '../havok';
import type { BodyTimes, Dilated } from './body-times';
import { findIslands, type Mover } from './motion';

/** An elastic bounce gains twice the pusher's speed, and Havok adds some to undo an overlap. */
const MAX_GAIN = 4;

interface Party extends Mover {
  readonly body: HavokBody;
  readonly index: number;
  /** A slowed body's speed before the step. A kinematic body has none. */
  readonly speedBefore?: number;
}

/** Call this function after a step, with the bodies back in their own time. */
export function limitShoves(
  { plugin, bodies }: World,
  times: BodyTimes,
  parts: readonly Dilated[],
  seconds: number,
): void {
  const shoved: Party[] = [];
  for (const { body, impacts } of parts) {
    if (body.isDisposed || !impacts.hadImpact) continue;
    for (const [index, instance] of instancesOf(body).entries()) {
      const speedBefore = impacts.speedBefore(index);
      const party = { ...partyOf(body, index, instance, impacts.scale), speedBefore };
      const isFaster = party.after.linear.length() > speedBefore;
      if (isFaster && body.getMotionType(index) !== ANIMATED) shoved.push(party);
    }
  }
  if (shoved.length === 0) return;

  const slowest = shoved.reduce((least, { scale }) => Math.min(least, scale), Infinity);
  const pushers: Party[] = [];
  for (const body of bodies) {
    if (body.disableSync) continue;
    for (const [index, instance] of instancesOf(body).entries()) {
      if (body.getMotionType(index) !== ANIMATED) continue;
      const scale = times.dilatedOf(body, index)?.impacts.scale ?? 1;
      if (scale > slowest) pushers.push(partyOf(body, index, instance, scale));
    }
  }
  if (pushers.length === 0) return;

  for (const { motions } of findIslands(plugin, [...shoved, ...pushers], seconds)) {
    const near = motions.filter(({ speedBefore }) => speedBefore === undefined);
    for (const party of motions) if (party.speedBefore !== undefined) limit(party, near);
  }
}

function limit(party: Party, pushers: readonly Party[]): void {
  const { body, index, after, scale, speedBefore = 0 } = party;
  const speed = after.linear.length();
  let ownSpeed = 0;
  let worldSpeed = 0;
  for (const pusher of pushers) {
    if (pusher.scale <= scale) continue;
    const pushSpeed = speedAt(pusher, party);
    ownSpeed = Math.max(ownSpeed, pushSpeed);
    worldSpeed = Math.max(worldSpeed, pushSpeed * pusher.scale);
  }
  // A body that has gained more than the pushers can give was struck by something else.
  if (speed > speedBefore + (MAX_GAIN * worldSpeed) / scale) return;
  const kept = Math.max(speedBefore, ownSpeed) / speed;
  if (kept >= 1) return;
  body.setLinearVelocity(after.linear.scale(kept), index);
  body.setAngularVelocity(after.angular.scale(kept), index);
}

/** The speed that a point of the pusher would have at the centre of the other body. */
function speedAt({ body, index, after }: Party, other: Party): number {
  const arm = other.body
    .getObjectCenterWorld(other.index)
    .subtract(body.getObjectCenterWorld(index));
  const { x, y, z } = cross(after.angular, arm);
  return after.linear.add(arm.set(x, y, z)).length();
}

function partyOf(body: HavokBody, index: number, instance: BodyInstance, scale: number): Party {
  const after = { linear: body.getLinearVelocity(index), angular: body.getAngularVelocity(index) };
  return { body, index, instance, scale, after };
}
