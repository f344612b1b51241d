import { Vector3 } from 'babylonjs';
import { filter, map, mergeMap, pairwise, takeUntil } from 'rxjs';
import { crossFade } from 'tickstream/babylon';
import type { Course } from '../rules/course';
import { HERO_HEIGHT_M } from '../rules/hero';
import type { Hero } from '../rules/state';
import { buildBird } from './bird';
import { buildClips, type Move } from './bird-clips';
import type { Materials } from './materials';
import { COLORS, PLUMAGE } from './palette';
import { addParticles, LOOKS } from './particles';
import { buildSpot } from './props';
import { castRay } from './rays';

const SHADOW_REACH = new Vector3(0, -20, 0);

function moveOf({ swing, isDashing, character, drive }: Hero): Move {
  if (isDashing) return 'dash';
  if (swing) return swing;
  if (!character.isGrounded) return 'jump';
  return Math.hypot(drive.x, drive.z) > 1 ? 'run' : 'idle';
}

/** All of this runs on the hero's own time, so it slows in the zone and stops in a hit-stop. */
export function drawHero(course: Course, hero: Hero, materials: Materials): void {
  const { scene, events, rewind } = course;
  const { time, node, player } = hero;
  const bird = buildBird(materials, `bird ${player.seat}`, PLUMAGE[player.seat]!);
  bird.root.parent = node;
  bird.root.position.y = -HERO_HEIGHT_M / 2 - 0.04;

  const move$ = time.frames({ name: 'moves' }).pipe(map(() => moveOf(hero)));
  move$
    .pipe(
      crossFade(time, buildClips(bird), {
        duration: (to) => (to === 'idle' || to === 'run' ? 140 : 60),
        once: ['forehand', 'backhand', 'smash'],
      }),
    )
    .subscribe();

  // The bird is squashed by a landing, and springs back.
  let squash = 0;
  move$
    .pipe(
      pairwise(),
      filter(([before, now]) => before === 'jump' && now !== 'jump'),
    )
    .subscribe(() => (squash = 0.25));

  const dust = addParticles(scene, time, LOOKS.dust);
  const glitter = addParticles(scene, time, LOOKS.rewind);
  const feet = (dust.emitter = glitter.emitter = Vector3.Zero());
  const shadow = buildSpot(materials, COLORS.ink);
  time.disposed$.subscribe(() => shadow.dispose());

  time.frames({ name: 'bird' }).subscribe(({ time: now, deltaSeconds }) => {
    squash *= Math.exp(-12 * deltaSeconds);
    bird.root.scaling.set(1 + squash, 1 - squash, 1 + squash);
    bird.joints.key.rotation.z += (rewind.rewinding ? -20 : 4) * deltaSeconds;
    bird.root.setEnabled(hero.recovery.ready || now % 160 < 110);

    feet.copyFrom(node.position).y -= HERO_HEIGHT_M / 2 - 0.1;
    dust.emitRate = hero.isDashing || squash > 0.12 ? 160 : moveOf(hero) === 'run' ? 16 : 0;
    glitter.emitRate = rewind.rewinding ? 70 : 0;

    // The shadow lies straight below the hero, and so shows where a jump will land.
    const { hasHit, hitPointWorld: floor } = castRay(
      scene,
      node.position,
      node.position.add(SHADOW_REACH),
    );
    shadow.setEnabled(hasHit);
    shadow.position.copyFrom(floor).y += 0.06;
    shadow.scaling.setAll(Math.max(0.3, 0.55 - 0.05 * (feet.y - floor.y)));
  });

  events
    .on('hurt')
    .pipe(
      filter((who) => who === hero),
      mergeMap(() => player.rumble()),
      takeUntil(time.disposed$),
    )
    .subscribe();
}
