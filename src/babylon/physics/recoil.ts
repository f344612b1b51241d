// A bounce sets the speed at which bodies part, however much of their approach was left. In the
// first tick of a slowdown that speed is still the old time's, and so the pushes are too strong.
// This file scales them to what the old scale would have given. All bodies of an island get the
// same factor, those that have not slowed down too, so momentum is kept however many of them met.
import { type Island, type Motion, pushOf, upOf, type Velocity } from './motion';

/** A body that rises or sinks more slowly than this, in its own time, is carried by the ground. */
const CARRIED_METRES_PER_SECOND = 0.01;
/** Bodies that part at a smaller share of their approach have not bounced. */
const MIN_RESTITUTION = 0.05;

/** Corrects the bounces of an island, if one of its bodies has just slowed down. */
export function finishBounces({ motions }: Island): void {
  const pushed = motions
    .filter(({ mass }) => mass < Infinity)
    .map((motion) => ({ motion, push: bounceOf(motion) }));
  const shares = pushed.map(({ motion }) => motion.scale / motion.oldScale);
  const share = shares.reduce((least, each) => Math.min(least, each), 1);
  if (share === 1) return;

  // Each sum is of speeds in the world's time, along each body's impulse and weighted by it.
  let [parting, approach, response] = [0, 0, 0];
  let hasBystander = false;
  for (const { motion, push } of pushed) {
    const { mass, scale, oldScale, after } = motion;
    const impulse = push.linear.scale(mass);
    parting += impulse.dot(after.linear) * scale;
    approach -= impulse.dot(after.linear.subtract(push.linear)) * oldScale;
    response += impulse.dot(push.linear) * oldScale;
    hasBystander ||= scale === oldScale && push.linear.length() > CARRIED_METRES_PER_SECOND;
  }
  // Bodies that do not part have met only in this step, and Havok has done that at the new scale.
  if (hasBystander && parting <= MIN_RESTITUTION * Math.abs(approach) * share) return;
  const isBounce = hasBystander || (parting > 0 && approach > 0);
  // No true push grows by more than the slowdown, and the limit keeps rounding errors small.
  const factor = isBounce ? Math.min(Math.max(0, approach + parting) / response, 1 / share) : share;

  for (const { motion, push } of pushed) {
    const { linear, angular } = motion.after;
    motion.after = {
      linear: linear.add(push.linear.scale(factor - 1)),
      angular: angular.add(push.angular.scale(factor - 1)),
    };
  }
}

/** A body's push, without the ground's support if the body has kept its scale, and so its weight. */
function bounceOf(motion: Motion): Velocity {
  const [push, up] = [pushOf(motion), upOf(motion)];
  const isCarried =
    motion.scale === motion.oldScale &&
    Math.abs(motion.after.linear.dot(up)) < CARRIED_METRES_PER_SECOND &&
    Math.abs(motion.before.linear.dot(up)) < CARRIED_METRES_PER_SECOND;
  return isCarried
    ? { ...push, linear: push.linear.subtract(up.scale(push.linear.dot(up))) }
    : push;
}
