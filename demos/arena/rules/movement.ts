import { fixed, fixedVec3, type Fixed, type FixedVec3 } from 'tickstream/math';
import { type ArenaMap, PILLARS } from './map';
import type { Input, Player } from './state';

// In units and ticks.
const SPEED = fixed.from(0.11);
const ACCELERATION = fixed.from(0.02);
const JUMP = fixed.from(0.17);
const GRAVITY = fixed.from(0.01);

/** Players pass through each other, so that a client can predict its own from its input alone. */
export function move(player: Player, input: Input, map: ArenaMap): void {
  const heading = fixedVec3.normalize(fixedVec3.from({ x: input.move.x, y: 0, z: input.move.y }));
  const wish = fixedVec3.scale(heading, SPEED);
  const position = { ...player.position };
  const velocity = { ...player.velocity };
  const isStanding = position.y === groundAt(position, map);

  // One axis at a time, which slides along a wall.
  for (const axis of ['x', 'z'] as const) {
    velocity[axis] = approach(velocity[axis], wish[axis], ACCELERATION);
    const next = fixed.add(position[axis], velocity[axis]);
    if (groundAt({ ...position, [axis]: next }, map) <= position.y) position[axis] = next;
    else velocity[axis] = fixed.ZERO;
  }

  const ground = groundAt(position, map);
  velocity.y = isStanding && input.jump ? JUMP : fixed.sub(velocity.y, GRAVITY);
  position.y = fixed.max(fixed.add(position.y, velocity.y), ground);
  if (position.y === ground) velocity.y = fixed.ZERO;

  player.position = position;
  player.velocity = velocity;
  player.aim = fixed.from(input.aim);
}

/** The height of what is at this spot: the floor, or the top of a block. */
export function groundAt({ x, z }: FixedVec3, map: ArenaMap = PILLARS): Fixed {
  let height = fixed.ZERO;
  for (const { west, east, south, north, top } of map.solids) {
    if (x > west && x < east && z > south && z < north) height = fixed.max(height, top);
  }
  return height;
}

/** From `value` towards `goal`, by `most` at most. */
export function approach(value: Fixed, goal: Fixed, most: Fixed): Fixed {
  return fixed.clamp(goal, fixed.sub(value, most), fixed.add(value, most));
}
