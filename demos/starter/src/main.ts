import { defer, filter, first, map, merge, mergeMap, repeat, scan } from 'rxjs';
import { startWith, takeUntil, tap } from 'rxjs';
import { createLoop, onTick } from 'tickstream';
import { createPhysics, engineClock, renderScene } from 'tickstream/babylon';
import { createPool } from 'tickstream/jobs';
import type { Vec3 } from 'tickstream/math';
import * as jobs from './jobs';
import { createPlayer } from './player';
import { addCrate, ball, engine, hasFallen, hud, pushBall, scene, stopBall } from './scenery';

// The world is a timeline with a speed of its own. Havok steps on it, and so slows with it.
const loop = createLoop({ clock: engineClock(engine) });
const world = loop.timeline('world');
const physics = createPhysics(world, scene);
const pool = createPool(jobs, {
  spawn: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  size: 1,
});
loop.disposed$.subscribe(() => pool.dispose());

// Nothing runs until it is subscribed.
const player = createPlayer(loop, world);
player.push$.subscribe(pushBall);
player.slowMotion$.subscribe();
player.charge$.subscribe(hud.showCharge);
world.tick$.pipe(filter(() => hasFallen(ball))).subscribe(serveBall);

function serveBall() {
  physics.teleport(ball, { position: { x: 0, y: 2, z: 0 } });
  stopBall();
}

/** A crate's life: it is made, emits once when it has fallen off, and is gone. */
function playCrate(place: Vec3) {
  const crate = addCrate(place);
  return world.tick$.pipe(
    first(() => hasFallen(crate)),
    tap(() => crate.transformNode.dispose()),
  );
}

/** A level's life: a worker plans it, and it counts the crates that are left, down to none. */
function playLevel(level: number) {
  return pool.run('planLevel', level).pipe(
    onTick(world),
    tap(serveBall),
    mergeMap((places) =>
      merge(...places.map(playCrate)).pipe(
        scan((left) => left - 1, places.length),
        startWith(places.length),
      ),
    ),
    map((left) => `Level ${level}: ${left} to go`),
  );
}

// When one level completes, the next begins. Disposing the world cancels the level under way.
let level = 0;
defer(() => playLevel(++level))
  .pipe(repeat(), takeUntil(world.disposed$))
  .subscribe(hud.showScore);

renderScene(loop, scene);
loop.start();
