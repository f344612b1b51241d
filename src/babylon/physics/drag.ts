// Friction drags a body until it keeps up with its platform in the world's time. To a body at scale s
// that is 1/s times the platform's speed, and the body would be launched when its time goes on. So a
// kinematic platform drags a slowed body only up to the speed that the platform has in its own time.
//
// Havok does not say which contact has sped a body up. But a fall, a slope or a swing gives no more
// speed than the lost height explains, and a neighbour gives no more than it has. Those gains are kept.
import { DYNAMIC, instancesOf, type World } from '../havok';
import type { BodyTimes, Dilated } from './body-times';
import { findIslands } from './motion';
import { fastestPush, findPushers, limitSpeed, type Party, partyOf } from './pushers';

/** A body that is slower than this, in its own time, only trembles where it rests. */
const TREMBLE_METRES_PER_SECOND = 0.01;

/** Call this function after a step, with the bodies back in their own time. */
export function limitDrags(
  world: World,
  times: BodyTimes,
  parts: readonly Dilated[],
  seconds: number,
): void {
  const slowed: Party[] = [];
  /** The bodies that have gained too much, and the speed that is explained for each. */
  const explained = new Map<Party, number>();
  for (const { body, impacts } of parts) {
    if (body.isDisposed || impacts.scale === 0 || impacts.scale >= 1) continue;
    for (const [index, instance] of instancesOf(body).entries()) {
      if (body.getMotionType(index) !== DYNAMIC) continue;
      const speedBefore = impacts.speedBefore(index);
      const party = { ...partyOf(body, index, instance, impacts.scale), speedBefore };
      slowed.push(party);
      // An impact is a shove, which has its own limit.
      const speed = party.after.linear.length();
      if (impacts.hadImpact || speed <= Math.max(speedBefore, TREMBLE_METRES_PER_SECOND)) continue;
      const coastingSpeed = speedAfterDescent(party, seconds);
      if (speed > coastingSpeed) explained.set(party, coastingSpeed);
    }
  }
  if (explained.size === 0) return;

  const pushers = findPushers(world, times, slowed).filter(
    ({ after }) => after.linear.length() > 0 || after.angular.length() > 0,
  );
  if (pushers.length === 0) return;

  // A joint's motor or spring may give any speed.
  const jointed = new Set([...world.plugin._constraintToBodyIdPair.values()].flat());
  for (const { motions, pairs } of findIslands(world.plugin, [...slowed, ...pushers], seconds)) {
    const near = motions.filter(({ speedBefore }) => speedBefore === undefined);
    for (const [a, b] of pairs) {
      if (explained.has(a)) explained.set(a, Math.max(explained.get(a)!, b.speedBefore ?? 0));
      if (explained.has(b)) explained.set(b, Math.max(explained.get(b)!, a.speedBefore ?? 0));
    }
    for (const party of motions) {
      if (!explained.has(party) || jointed.has(party.instance.hpBodyId[0])) continue;
      const { ownSpeed, worldSpeed } = fastestPush(party, near);
      // A platform cannot drag a body that outruns it.
      if (party.speedBefore! * party.scale >= worldSpeed) continue;
      limitSpeed(party, Math.max(explained.get(party)!, ownSpeed));
    }
  }
}

/** The speed that a body would have if all the height that it lost in the step had become speed. */
function speedAfterDescent(party: Party, seconds: number): number {
  const { body, index, instance, after, scale, speedBefore = 0 } = party;
  const gravity = after.linear.clone().set(...instance.worldRegion.gravity);
  const work = gravity.dot(after.linear) * body.getGravityFactor(index) * scale * seconds;
  return Math.sqrt(speedBefore * speedBefore + 2 * Math.max(0, work));
}
