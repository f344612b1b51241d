import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody';
import { defer, filter, first, map, merge, mergeMap, type Observable, repeat, scan } from 'rxjs';
import { startWith, takeUntil, tap } from 'rxjs';
import { type ControlEvent, type Loop, onTick } from 'tickstream';
import { createPhysics } from 'tickstream/babylon';
import { recorded, traced } from 'tickstream/devtools';
import type { Pool } from 'tickstream/jobs';
import type { Vec3 } from 'tickstream/math';
import type * as jobs from './jobs';
import { createPlayer } from './player';
import type { Scenery } from './scenery';

export interface Score {
  readonly level: number;
  /** How many crates are still on the table. */
  readonly left: number;
}

export interface Game {
  /** The levels are played while this is subscribed. */
  readonly score$: Observable<Score>;
  readonly charge$: Observable<number>;
}

const hasFallen = (body: PhysicsBody): boolean => body.transformNode.position.y < -6;

/** The whole game, with no page in it. main.ts starts it in a page, and headless.ts in a test. */
export function startGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
  { scene, ball, pushBall, stopBall, addCrate }: Scenery,
  pool: Pool<typeof jobs>,
): Game {
  // The world is a timeline with a speed of its own. Havok steps on it, and so slows with it.
  const world = loop.timeline('world');
  const physics = createPhysics(world, scene);

  // Nothing runs until it is subscribed. `traced` names an output, for the overlay and recordings.
  const player = createPlayer(loop, world, input$);
  player.push$.subscribe(pushBall);
  player.slowMotion$.subscribe();
  world
    .ticks({ name: 'serve', before: 'push' })
    .pipe(
      filter(() => hasFallen(ball)),
      map((_, index) => index + 1),
      traced(loop, 'balls lost'),
    )
    .subscribe(serveBall);

  function serveBall() {
    physics.teleport(ball, { position: { x: 0, y: 2, z: 0 } });
    stopBall();
  }

  /** A crate's life: it is made, emits once when it has fallen off, and is gone. */
  function playCrate(place: Vec3) {
    const crate = addCrate(place);
    return world.ticks({ name: 'crates' }).pipe(
      first(() => hasFallen(crate)),
      tap(() => crate.transformNode.dispose()),
    );
  }

  /** A level's life: a worker plans it, and it counts the crates that are left, down to none. */
  function playLevel(level: number) {
    return pool.run('planLevel', level).pipe(
      recorded(loop, 'plan'), // The answer comes when it likes, so a recording has to keep it.
      onTick(world),
      tap(serveBall),
      mergeMap((places) =>
        merge(...places.map(playCrate)).pipe(
          scan((left) => left - 1, places.length),
          startWith(places.length),
        ),
      ),
      map((left) => ({ level, left })),
    );
  }

  // When one level completes, the next begins. Disposing the world cancels the level under way.
  let level = 0;
  const score$ = defer(() => playLevel(++level)).pipe(
    repeat(),
    takeUntil(world.disposed$),
    traced(loop, 'score'),
  );
  return { score$, charge$: player.charge$ };
}
