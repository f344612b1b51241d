// The kinematic bodies that may have shoved or dragged a slowed body in a step, and their speeds.
import { cross } from '../../math/geometry';
import { ANIMATED, type BodyInstance, type HavokBody, instancesOf, type World } from '../havok';
import type { BodyTimes } from './body-times';
import type { Mover } from './motion';

/** A slowed body or a pusher after a step, in its own time. */
export interface Party extends Mover {
  readonly body: HavokBody;
  readonly index: number;
  /** A slowed body's speed before the step. A kinematic body has none. */
  readonly speedBefore?: number;
}

/** The kinematic bodies whose time runs faster than that of one of the `slowed` bodies. */
export function findPushers(
  { bodies }: World,
  times: BodyTimes,
  slowed: readonly Party[],
): Party[] {
  const slowest = slowed.reduce((least, { scale }) => Math.min(least, scale), Infinity);
  const pushers: Party[] = [];
  for (const body of bodies) {
    if (body.disableSync) continue;
    for (const [index, instance] of instancesOf(body).entries()) {
      if (body.getMotionType(index) !== ANIMATED) continue;
      const scale = times.dilatedOf(body, index)?.impacts.scale ?? 1;
      if (scale > slowest) pushers.push(partyOf(body, index, instance, scale));
    }
  }
  return pushers;
}

/** The greatest speed that pushers on a faster time have at a body, in their time and the world's. */
export function fastestPush(
  party: Party,
  pushers: readonly Party[],
): { ownSpeed: number; worldSpeed: number } {
  let ownSpeed = 0;
  let worldSpeed = 0;
  for (const pusher of pushers) {
    if (pusher.scale <= party.scale) continue;
    const pushSpeed = speedAt(pusher, party);
    ownSpeed = Math.max(ownSpeed, pushSpeed);
    worldSpeed = Math.max(worldSpeed, pushSpeed * pusher.scale);
  }
  return { ownSpeed, worldSpeed };
}

/** Brakes a body that is faster than `maxSpeed`, and its spin by the same factor. */
export function limitSpeed({ body, index, after }: Party, maxSpeed: number): void {
  const kept = maxSpeed / after.linear.length();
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

export function partyOf(
  body: HavokBody,
  index: number,
  instance: BodyInstance,
  scale: number,
): Party {
  const after = { linear: body.getLinearVelocity(index), angular: body.getAngularVelocity(index) };
  return { body, index, instance, scale, after };
}
