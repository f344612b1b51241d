// The whole game, with no page in it. view/draw.ts draws it, and headless.ts runs it in Node.
import type { Mesh, Scene } from 'babylonjs';
import { exhaustMap, filter, groupBy, merge, mergeMap, type Observable, Subject } from 'rxjs';
import { switchMap, takeUntil, timer } from 'rxjs';
import { type ControlEvent, hold, type Loop, slowMotion, type Timeline } from 'tickstream';
import { recorded, recordedValue } from 'tickstream/devtools';
import { createRandom } from 'tickstream/math';
import { createControls } from './controls';
import { tossCrates } from './crates';
import { BULLET_TIME, effects, type Panel, type TimelineName } from './effects';
import { type Fight, startFight } from './fight';
import { traceGame } from './traces';

export interface Game {
  readonly timelines: Record<TimelineName, Timeline>;
  readonly fight: Fight;
  readonly crates: readonly Mesh[];
  /** Emits as each bullet time begins. */
  readonly bulletTime$: Observable<void>;
}

/** @param scene - A scene with Havok enabled. */
export function startGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
  { scene, panel, seed }: { scene: Scene; panel: Panel; seed: number },
): Game {
  // Rates multiply down the tree. The UI hangs from real time, so the world's pause passes it by.
  const world = loop.timeline('world');
  const player = world.timeline('player');
  const enemies = world.timeline('enemies');
  const projectiles = world.timeline('projectiles');
  const environment = world.timeline('environment');
  const ui = loop.real.timeline('ui');
  const timelines = { world, player, enemies, projectiles, environment, ui };

  // The seed and the panel come from outside, so they pass the recorder.
  const random = createRandom(recordedValue(loop, 'seed', () => seed));
  const effect$ = panel.effect$.pipe(recorded(loop, 'effect'));
  const clear$ = panel.clear$.pipe(recorded(loop, 'clear'));
  const stopOnHit = hold(panel.stopOnHit$.pipe(recorded(loop, 'stop on hit')), true);

  // The rules know nothing of slow motion: they read their own timeline's ticks and timers.
  const controls = createControls(loop, world, input$);
  const fight = startFight(timelines, controls.steering);
  const crates = tossCrates(environment, scene, random);

  // An effect lasts while it is subscribed, so RxJS's operators say how effects meet.
  const slowed = [enemies, projectiles, environment];
  const slow$ = merge(...slowed.map((timeline) => timeline.warp(slowMotion(BULLET_TIME))));
  const spent$ = timer(BULLET_TIME.duration, world.scheduler); // A paused timeline's effect never ends.
  const bulletTime$ = new Subject<void>();
  controls.bulletTime$
    .pipe(
      exhaustMap(() => {
        bulletTime$.next();
        return slow$.pipe(takeUntil(spent$));
      }),
    )
    .subscribe();
  fight.hit$
    .pipe(
      filter(() => stopOnHit.value),
      exhaustMap(() => world.warp(slowMotion({ scale: 0, duration: 120 }))),
    )
    .subscribe();
  effect$
    .pipe(
      groupBy(({ target }) => target), // On each timeline, a new effect replaces the last.
      mergeMap(
        switchMap(({ target, effect }) =>
          timelines[target].warp(effects[effect]).pipe(takeUntil(clear$)),
        ),
      ),
    )
    .subscribe();
  controls.pause$.subscribe(() => (world.paused ? world.resume() : world.pause()));

  traceGame(loop, enemies, fight, crates);
  return { timelines, fight, crates, bulletTime$ };
}
