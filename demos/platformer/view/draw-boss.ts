import type { Mesh } from 'babylonjs';
import { finalize, merge, mergeMap, type Observable, tap } from 'rxjs';
import { tween } from 'tickstream';
import { easeIn, lerp, lerpAngle, linear, type Vec3 } from 'tickstream/math';
import { WAVE } from '../rules/boss-patterns';
import type { Course } from '../rules/course';
import { above, vector } from '../rules/vectors';
import { buildBell, buildChime, buildWave } from './bell';
import type { Materials } from './materials';
import { COLORS } from './palette';
import { addParticles, burst, LOOKS } from './particles';
import { buildSpot } from './props';

const CHIME_DROP_M = 9;

export function drawBoss(course: Course, materials: Materials): void {
  const { time, scene, boss, events } = course;
  const { root, glare, daze } = buildBell(materials);
  root.parent = boss.node;
  root.rotation.y = Math.PI;
  const confetti = addParticles(scene, time, LOOKS.confetti);
  confetti.emitter = boss.node.position;

  // The bell faces the camera, since its eyes show its mood. It rocks when it is hit.
  let rock = 0;
  events.on('hit').subscribe(({ power }) => (rock = boss.mood === 'dazed' ? 0.15 * power : 0));
  time.frames({ name: 'bell' }).subscribe(({ time: now, deltaSeconds }) => {
    const { x, z } = scene.activeCamera!.position.subtract(boss.node.position);
    root.rotation.y = lerpAngle(root.rotation.y, Math.atan2(x, z), 1 - Math.exp(-4 * deltaSeconds));
    rock *= Math.exp(-4 * deltaSeconds);
    const sway = { asleep: 0, angry: 0.1, dazed: 0.02, beaten: 0.45 }[boss.mood];
    root.rotation.z = sway * Math.sin(now / 200) + rock * Math.cos(now / 45);
    glare.setEnabled(boss.mood === 'angry');
    daze.setEnabled(boss.mood === 'dazed' || boss.mood === 'beaten');
    confetti.emitRate = boss.mood === 'beaten' ? 90 : 0;
  });

  /** Shows a mesh on the floor for a time, and calls `update` with the progress in each frame. */
  const show = (
    mesh: Mesh,
    at: Vec3,
    duration: number,
    update: (mesh: Mesh, progress: number) => void,
  ): Observable<number> => {
    mesh.position = vector(at);
    return tween(time, { from: 0, to: 1, duration, easing: linear }).pipe(
      tap((progress) => update(mesh, progress)),
      finalize(() => mesh.dispose()),
    );
  };

  // A warning is a red disc, which a second disc fills up until the blow falls.
  const warning$ = events.on('warning').pipe(
    mergeMap(({ of, at, radius, duration }) => {
      const disc = (height: number, size: (progress: number) => number): Observable<number> =>
        show(buildSpot(materials, COLORS.danger), above(at, height), duration, (mesh, progress) =>
          mesh.scaling.setAll(radius * size(progress)),
        );
      const discs = [disc(0.03, () => 1), disc(0.045, linear)];
      if (of === 'slam') return merge(...discs);
      const chime = show(buildChime(materials), at, duration, (mesh, progress) => {
        mesh.position.y = at.y + CHIME_DROP_M * (1 - easeIn(progress));
        if (progress === 1) burst(debris, at, 25);
      });
      return merge(...discs, chime);
    }),
  );

  const debris = addParticles(scene, time, LOOKS.sparks);
  const wave$ = events.on('slam').pipe(
    tap((at) => burst(debris, at, 80)),
    mergeMap((at) =>
      show(buildWave(materials), above(at, 0.15), WAVE.duration, (mesh, progress) => {
        const radius = lerp(WAVE.from, WAVE.to, progress);
        mesh.scaling.set(radius, 14, radius);
      }),
    ),
  );
  merge(warning$, wave$).subscribe();
}
