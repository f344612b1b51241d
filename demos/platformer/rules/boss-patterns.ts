// The boss's attacks, as steps of its script. Each attack first marks the floor where it will strike.
import { concat, defer, merge, type Observable, repeat } from 'rxjs';
import type { ScriptSteps } from 'tickstream';
import { setPose } from 'tickstream/babylon';
import { easeIn, easeInOut, type Easing, lerpVec3, type Vec3 } from 'tickstream/math';
import { HERO_HEIGHT_M } from './hero';
import { ARENA } from './layout';
import type { Boss, Events, Level } from './state';
import { above, groundDistance, vector } from './vectors';

type Step = Observable<never>;

/** The ring that spreads from a slam: its first and last radius, and its time. */
export const WAVE = { from: 2, to: 9, duration: 1100 };
const WAVE_SIZE_M = 0.5;
const HOVER_M = 3.4;
const DAZED_MS = 3000;

export function createPatterns(
  level: Level,
  boss: Boss,
  { wait, tween, act }: ScriptSteps,
): Record<'rise' | 'slam' | 'chimes' | 'ringOut', Step> {
  const { events, heroes } = level;
  const { center, radius } = ARENA;

  const feel = (mood: Boss['mood']): Step => act(() => (boss.mood = mood));
  const fly = (to: Vec3, duration: number, easing: Easing = easeInOut): Step =>
    tween(
      { from: (): Vec3 => vector(boss.node.position), to, duration, easing, lerp: lerpVec3 },
      (position) => setPose(boss.node, { position }),
    );
  const warn = (warning: Events['warning']): Step => act(() => events.publish('warning', warning));

  /** Hurts each hero for whom `isHit` holds, given the distance from `at` and the feet's height. */
  const hurtAround = (at: Vec3, isHit: (distance: number, height: number) => boolean): void => {
    for (const hero of heroes) {
      const { position } = hero.character;
      const height = position.y - HERO_HEIGHT_M / 2 - at.y;
      if (height < -1 || !isHit(groundDistance(position, at), height)) continue;
      events.publish('blow', { to: hero, from: at });
    }
  };

  /** Builds a step as it begins, for the spot where a hero stands. The heroes take turns. */
  let turn = 0;
  const aimed = (build: (spot: Vec3) => Step): Step =>
    defer(() => {
      const { x, z } = heroes[turn++ % heroes.length]!.character.position;
      const spot = { x, y: center.y, z };
      return build(
        lerpVec3(center, spot, Math.min(1, (radius - 3) / groundDistance(center, spot))),
      );
    });

  const chime = aimed((at) =>
    concat(
      warn({ of: 'chime', at, radius: 1.4, duration: 850 }),
      wait(850),
      act(() => hurtAround(at, (distance) => distance < 1.4)),
    ),
  );

  const wave = (at: Vec3): Step =>
    tween(WAVE, (reach) =>
      hurtAround(
        at,
        (distance, height) => Math.max(Math.abs(distance - reach), height) < WAVE_SIZE_M,
      ),
    );

  const slam = aimed((at) =>
    concat(
      warn({ of: 'slam', at, radius: 2.3, duration: 1400 }),
      fly(above(at, HOVER_M), 800),
      fly(above(at, HOVER_M + 1), 400),
      fly(at, 200, easeIn),
      act(() => {
        hurtAround(at, (distance) => distance < 2.3);
        events.publish('slam', at);
      }),
      feel('dazed'),
      merge(wave(at), wait(DAZED_MS)),
    ),
  );

  return {
    rise: concat(feel('angry'), fly(above(center, HOVER_M), 1100)),
    chimes: chime.pipe(repeat(3)),
    slam,
    ringOut: concat(feel('beaten'), wait(400), fly(above(center, 2), 1400)),
  };
}
