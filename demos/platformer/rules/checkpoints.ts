// Lights the checkpoints, and brings back a hero who has fallen, is knocked out or is left behind.
import { PhysicsMotionType } from 'babylonjs';
import { filter } from 'rxjs';
import type { Vec3 } from 'tickstream/math';
import { addBody, boxShape } from './bodies';
import { HEARTS, spawnPoint } from './hero';
import { CHECKPOINTS, CLOUDS_Y_M } from './layout';
import type { Hero, Level } from './state';
import { above, distance } from './vectors';

export interface Progress {
  /** The furthest checkpoint that is lit. */
  checkpoint: Vec3;
}

/** The players share one camera, so they must stay this near to each other. */
const LEASH_M = 17;

export function startCheckpoints(level: Level): Progress {
  const { time, physics, events, heroes } = level;
  const progress = { checkpoint: CHECKPOINTS[0]! };

  for (const checkpoint of CHECKPOINTS) {
    const shape = boxShape(level, 12, 4, 1);
    shape.isTrigger = true;
    const motion = PhysicsMotionType.STATIC;
    const gate = addBody(level, 'gate', { at: above(checkpoint, 2), shape, motion });
    physics.trigger$
      .pipe(
        filter(({ type, a, b }) => type === 'enter' && [a, b].includes(gate)),
        filter(({ a, b }) => heroes.some(({ character }) => [a, b].includes(character.body))),
        filter(() => checkpoint.z > progress.checkpoint.z),
      )
      .subscribe(() => {
        progress.checkpoint = checkpoint;
        for (const hero of heroes) hero.hearts = HEARTS;
        events.publish('checkpoint', checkpoint);
      });
  }

  const bring = (hero: Hero, position: Vec3): void => {
    physics.teleport(hero.character, { position });
    hero.character.jump(0);
    hero.drive = { x: 0, y: 0, z: 0 };
  };
  time.ticks({ name: 'rescue', phase: 'post', before: 'menu' }).subscribe(() => {
    for (const hero of heroes) {
      const { position } = hero.character;
      const hasFallen = position.y < Math.max(CLOUDS_Y_M, progress.checkpoint.y - 10);
      if (hasFallen) hero.hearts--;
      if (hasFallen || hero.hearts <= 0) {
        bring(hero, spawnPoint(progress.checkpoint, hero.player.seat));
      }
      if (hero.hearts <= 0) {
        hero.hearts = HEARTS;
        events.publish('knockedOut', hero);
      }

      const ahead = heroes.find(({ character }) => character.position.z > position.z)?.character;
      if (ahead?.isGrounded && distance(ahead.position, hero.character.position) > LEASH_M) {
        bring(hero, above(ahead.position, 1));
      }
    }
  });
  return progress;
}
