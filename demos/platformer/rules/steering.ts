// How a hero runs. The physics does the rest: gravity, walls, platforms and crates.
import { atan2, exp, lerpAngle, lerpVec3 } from 'tickstream/math';
import type { Input } from '../controls';
import type { Hero } from './state';
import { turned } from './vectors';

const SPEED_M_PER_S = { run: 7, swinging: 1.5, dash: 17 };
/** How quickly the hero takes up a new velocity, and a new direction. */
const GRIP_PER_S = { ground: 16, air: 7, turn: 18 };
/** Times the scene's gravity. A jump is lower if the player lets go of the button on the way up. */
const GRAVITY = { usual: 3, shortJump: 4.8 };

export function steer(hero: Hero, { move, jump }: Input, yaw: number, seconds: number): void {
  const { character } = hero;
  const share = (grip: number): number => 1 - exp(-grip * seconds);

  if (hero.isDashing) {
    // A dash goes straight ahead, and does not fall.
    hero.drive = turned(0, SPEED_M_PER_S.dash, character.facing);
    character.gravityFactor = 0;
    character.jump(0);
  } else {
    // Up on the stick is away from the camera.
    const speed = hero.swing && character.isGrounded ? SPEED_M_PER_S.swinging : SPEED_M_PER_S.run;
    const wanted = turned(move.x * speed, move.y * speed, yaw);
    const grip = character.isGrounded ? GRIP_PER_S.ground : GRIP_PER_S.air;
    hero.drive = lerpVec3(hero.drive, wanted, share(grip));
    if (move.x || move.y) {
      const heading = atan2(wanted.x, wanted.z);
      character.facing = lerpAngle(character.facing, heading, share(GRIP_PER_S.turn));
    }
    const isCutShort = character.velocity.y > 0 && !jump.held;
    character.gravityFactor = isCutShort ? GRAVITY.shortJump : GRAVITY.usual;
  }
  character.move(hero.drive);
}
