// Nothing slows a kinematic body, so it gives what it pushes its own speed in the world's time. To a
// body at scale s that is 1/s times as fast, and the body would be launched when its time goes on.
// Such a body is still moved out of the way, but it keeps no more speed than the pusher has.
import { ANIMATED, instancesOf, type World } from '../havok';
import type { BodyTimes, Dilated } from './body-times';
import { findIslands } from './motion';
import { fastestPush, findPushers, limitSpeed, type Party, partyOf } from './pushers';

/** An elastic bounce gains twice the pusher's speed, and Havok adds some to undo an overlap. */
const MAX_GAIN = 4;

/** Call this function after a step, with the bodies back in their own time. */
export function limitShoves(
  world: World,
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

  const pushers = findPushers(world, times, shoved);
  if (pushers.length === 0) return;

  for (const { motions } of findIslands(world.plugin, [...shoved, ...pushers], seconds)) {
    const near = motions.filter(({ speedBefore }) => speedBefore === undefined);
    for (const party of motions) if (party.speedBefore !== undefined) limit(party, near);
  }
}

function limit(party: Party, pushers: readonly Party[]): void {
  const { after, scale, speedBefore = 0 } = party;
  const speed = after.linear.length();
  const { ownSpeed, worldSpeed } = fastestPush(party, pushers);
  // A body that has gained more than the pushers can give was struck by something else.
  if (speed > speedBefore + (MAX_GAIN * worldSpeed) / scale) return;
  limitSpeed(party, Math.max(speedBefore, ownSpeed));
}
