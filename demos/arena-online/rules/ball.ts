import { fixed, fixedVec3 } from 'tickstream/math';
import type { Entity } from 'tickstream/sim';
import { type ArenaMap, RADIUS } from '../../arena/rules/map';
import { groundAt } from '../../arena/rules/movement';
import { isAlive, type Player } from '../../arena/rules/state';
import type { Ball } from './state';

export const BALL_ID = 'ball';

// In units and ticks. The ball is as wide as a player, so it fits wherever a player does.
const TOUCH = fixed.from(2 * RADIUS);
const PUSH = fixed.from(0.18);
const DRAG = fixed.from(0.975);
const SLOWEST = fixed.from(0.004);
const START = fixedVec3.from({ x: 0, y: 0, z: -3.2 });

export const createBall = (): Ball => ({ position: START, velocity: fixedVec3.ZERO });

/** Whoever touches the ball pushes it away. It bounces off blocks, and slows down. */
export function roll(ball: Ball, players: readonly Player[], map: ArenaMap): void {
  const pushes = players
    .filter(
      (player) => isAlive(player) && fixedVec3.distance(player.position, ball.position) < TOUCH,
    )
    .map(({ position }) => fixedVec3.sub(ball.position, { ...position, y: fixed.ZERO }));
  const away = fixedVec3.normalize(pushes.reduce(fixedVec3.add, fixedVec3.ZERO));
  const isPushed = away.x !== 0 || away.z !== 0;

  const position = { ...ball.position };
  const velocity = {
    ...(isPushed ? fixedVec3.scale(away, PUSH) : fixedVec3.scale(ball.velocity, DRAG)),
  };
  for (const axis of ['x', 'z'] as const) {
    const next = fixed.add(position[axis], velocity[axis]);
    if (groundAt({ ...position, [axis]: next }, map) === 0) position[axis] = next;
    else velocity[axis] = fixed.neg(velocity[axis]);
  }
  ball.position = position;
  ball.velocity = fixedVec3.length(velocity) < SLOWEST ? fixedVec3.ZERO : velocity;
}

/**
 * Nobody owns the ball, so a client would draw it in the past, and its own robot would seem to
 * pass through before the ball moved. `predicted` draws both at the same moment.
 */
export function entityOf({ position }: Ball): Entity {
  return {
    id: BALL_ID,
    predicted: true,
    pose: { position: { ...fixedVec3.toVec3(position), y: RADIUS } },
    shape: { radius: RADIUS },
  };
}
