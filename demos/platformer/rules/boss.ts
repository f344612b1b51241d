// The Noon Bell's part, from waking to its defeat. Its attacks are in boss-patterns.ts.
import { PhysicsShapeCapsule, Vector3 } from 'babylonjs';
import { concat, filter, race, repeat } from 'rxjs';
import { script } from 'tickstream';
import { addMover } from './bodies';
import { createPatterns } from './boss-patterns';
import { ARENA } from './layout';
import type { Boss, Level } from './state';
import { above, distance, groundDistance } from './vectors';

export const BOSS_HEALTH = 12;
const BODY_RADIUS_M = 1.6;
const STRIKE_RADIUS_M = 0.9;

export function startBoss(level: Level): Boss {
  const { time, scene, events, heroes } = level;
  const shape = new PhysicsShapeCapsule(
    new Vector3(0, 0.6, 0),
    new Vector3(0, 2, 0),
    BODY_RADIUS_M,
    scene,
  );
  const node = addMover(level, 'bell', ARENA.center, shape);
  const boss: Boss = { node, mood: 'asleep', health: BOSS_HEALTH };

  events
    .on('strike')
    .pipe(
      filter(() => boss.mood === 'dazed'),
      filter(({ at }) => distance(at, above(node.position, 1)) < BODY_RADIUS_M + STRIKE_RADIUS_M),
    )
    .subscribe(({ at, power }) => {
      boss.health = Math.max(0, boss.health - power);
      events.publish('hit', { at, power });
    });
  events
    .on('knockedOut')
    .pipe(filter(() => boss.health > 0))
    .subscribe(() => (boss.health = BOSS_HEALTH));

  const isChallenged = (): boolean =>
    heroes.some(({ character }) => groundDistance(character.position, ARENA.center) < ARENA.radius);

  // The script runs after the heroes have struck and steered. Its steps all share this one slot.
  script(time, { name: 'boss', after: 'steering' }, (steps) => {
    const { until, act } = steps;
    const { rise, slam, chimes, ringOut } = createPatterns(level, boss, steps);
    return concat(
      until(isChallenged),
      // The race ends when the health is gone, and that cancels the pattern wherever it is.
      race(
        concat(rise, chimes, slam).pipe(repeat()),
        until(() => boss.health === 0),
      ),
      ringOut,
      act(() => events.publish('won')),
    );
  }).subscribe();
  return boss;
}
