import { fixed, fixedVec3, type Fixed, type FixedVec3 } from 'tickstream/math';
import { BLOCKS } from './map';
import type { Input, Player } from './state';

// In units and ticks.
const SPEED = fixed.from(0.11);
const ACCELERATION = fixed.from(0.02);
const JUMP = fixed.from(0.17);
const GRAVITY = fixed.from(0.01);
const RADIUS = 0.625;

/** The blocks, grown by a player's radius, so that a player can be taken for a point. */
const SOLIDS = BLOCKS.map(({ centre, size }) => ({
  west: fixed.from(centre.x - size.x / 2 - RADIUS),
  east: fixed.from(centre.x + size.x / 2 + RADIUS),
  south: fixed.from(centre.z - size.z / 2 - RADIUS),
  north: fixed.from(centre.z + size.z / 2 + RADIUS),
  top: fixed.from(size.y),
}));

/** Players pass through each other, so that a client can predict its own from its input alone. */
export function move(player: Player, input: Input): void {
  const heading = fixedVec3.normalize(fixedVec3.from({ x: input.move.x, y: 0, z: input.move.y }));
  const wish = fixedVec3.scale(heading, SPEED);
  const position = { ...player.position };
  const velocity = { ...player.velocity };
  const isStanding = position.y === groundAt(position);

  // One axis at a time, which slides along a wall.
  for (const axis of ['x', 'z'] as const) {
    velocity[axis] = approach(velocity[axis], wish[axis], ACCELERATION);
    const next = fixed.add(position[axis], velocity[axis]);
    if (groundAt({ ...position, [axis]: next }) <= position.y) position[axis] = next;
    else velocity[axis] = fixed.ZERO;
  }

  const ground = groundAt(position);
  velocity.y = isStanding && input.jump ? JUMP : fixed.sub(velocity.y, GRAVITY);
  position.y = fixed.max(fixed.add(position.y, velocity.y), ground);
  if (position.y === ground) velocity.y = fixed.ZERO;

  player.position = position;
  player.velocity = velocity;
  player.aim = fixed.from(input.aim);
}

/** The height of what is at this spot: the floor, or the top of a block. */
export function groundAt({ x, z }: FixedVec3): Fixed {
  let height = fixed.ZERO;
  for (const { west, east, south, north, top } of SOLIDS) {
    if (x > west && x < east && z > south && z < north) height = fixed.max(height, top);
  }
  return height;
}

/** From `value` towards `goal`, by `most` at most. */
export function approach(value: Fixed, goal: Fixed, most: Fixed): Fixed {
  return fixed.clamp(goal, fixed.sub(value, most), fixed.add(value, most));
}
