import { distinct } from './distinct.mjs';

/**
 * A chain of bodies on springs, with one system for each. A system reads the body before its own,
 * so the digest changes if a tick is missed or the systems run out of order.
 */
export function createSprings(count) {
  const bodies = Array.from({ length: count + 1 }, () => ({ position: 0.5, velocity: 0.5 }));
  const systems = bodies.slice(1).map((body, index) =>
    distinct(
      `({ deltaSeconds }) => {
        body.velocity += (leader.position / 2 - body.position * ${20 + index}) * deltaSeconds;
        body.position += body.velocity * deltaSeconds;
      }`,
      { body, leader: bodies[index] },
    ),
  );
  return {
    systems,
    reset() {
      for (const body of bodies) body.position = body.velocity = 0.5;
    },
    digest: () => bodies.reduce((sum, body) => sum + body.position, 0),
  };
}
