import { exhaustMap, groupBy, last, merge, mergeMap, switchMap, takeUntil } from 'rxjs';
import { createLoop, curve, pulse, ramp, slowMotion } from 'tickstream';
import {
  bindAnimation,
  bindParticles,
  createPhysics,
  engineClock,
  renderScene,
} from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { easeOut } from 'tickstream/math';
import { withPhysicsStage } from '../shared/physics-stage';
import { createControls } from './controls';
import { tossCrates } from './crates';
import { fight } from './fight';
import { showHud } from './hud';
import { connectPanel } from './panel';
import { buildScenery } from './view/scenery';

const BULLET_TIME = { scale: 0.12, duration: 4000, ease: 400 };

// An effect is a value, which any timeline can be warped by, any number of times.
const effects = {
  'slow-motion': slowMotion({ scale: 0.2, duration: 3000, ease: 700 }),
  'hit-stop': slowMotion({ scale: 0, duration: 500 }),
  ramp: ramp({ from: 1, to: 0.1, duration: 1500, easing: easeOut }), // Holds until it is cleared.
  pulse: pulse({ hz: 0.7, amplitude: 0.9 }),
  curve: curve(
    [
      { time: 0, scale: 1 },
      { time: 600, scale: 0 },
      { time: 1400, scale: 0 },
      { time: 1700, scale: 2 },
      { time: 2800, scale: 1 },
    ],
    { end: 'loop' },
  ),
};

withPhysicsStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 60 });
  const overlay = createOverlay(loop, { visible: false, button: true });

  // Rates multiply down the tree. The UI hangs from real time, so the world's pause passes it by.
  const world = loop.timeline('world');
  const player = world.timeline('player');
  const enemies = world.timeline('enemies');
  const projectiles = world.timeline('projectiles');
  const environment = world.timeline('environment');
  const ui = loop.real.timeline('ui');

  // Animations, particles and bodies each follow the timeline that they are given.
  const view = buildScenery(scene);
  for (const group of view.runner.animations) bindAnimation(player, group);
  for (const { walk } of view.robots) bindAnimation(enemies, walk);
  for (const vent of view.vents) bindParticles(environment, vent);
  bindParticles(player, view.sparks);
  tossCrates(environment, createPhysics(environment, scene), view.crates);

  // The rules know nothing of slow motion: they read their own timeline's ticks and timers.
  const controls = createControls(loop, world);
  const hit$ = fight({ player, enemies, projectiles }, controls.steering, view);

  // An effect lasts while it is subscribed, so RxJS's operators say how effects meet.
  const panel = connectPanel(loop.real, [world, ...world.children, ui], effects);
  const hud = showHud(ui, world, hit$, view.tint);
  const slowed = [enemies, projectiles, environment];
  const slow$ = merge(...slowed.map((timeline) => timeline.warp(slowMotion(BULLET_TIME))));
  const spent$ = hud.drain(BULLET_TIME).pipe(last()); // A paused timeline's effect would never end.
  controls.bulletTime$.pipe(exhaustMap(() => slow$.pipe(takeUntil(spent$)))).subscribe();
  hit$
    .pipe(
      panel.ifStopOnHit,
      exhaustMap(() => world.warp(slowMotion({ scale: 0, duration: 120 }))),
    )
    .subscribe();
  panel.effect$
    .pipe(
      groupBy(({ target }) => target), // On each timeline, a new effect replaces the last.
      mergeMap(
        switchMap(({ target, effect }) => target.warp(effect).pipe(takeUntil(panel.clear$))),
      ),
    )
    .subscribe();
  controls.pause$.subscribe(() => (world.paused ? world.resume() : world.pause()));

  hit$.pipe(overlay.tap('hits')).subscribe();
  enemies.rate$.pipe(overlay.tap('enemy rate')).subscribe();

  renderScene(loop, scene);
  loop.start();
});
