import {
  defer,
  filter,
  finalize,
  ignoreElements,
  map,
  merge,
  mergeMap,
  scan,
  startWith,
  Subject,
  takeWhile,
  tap,
  timer,
  type Observable,
} from 'rxjs';
import { hold, interpolate, withActions, type TimeSource } from 'tickstream';
import { applyPose, setPose } from 'tickstream/babylon';
import { lerpPose } from 'tickstream/math';
import type { Steering } from './controls';
import { fly, hits, isInPlay, patrol, run, shoot, START, type Bullet } from './rules';
import type { Scenery } from './view/scenery';

type Timelines = Record<'player' | 'enemies' | 'projectiles', TimeSource>;

/** Milliseconds of the enemies' time between one robot's shots. */
const RELOAD = 600;
/** Robots hold their fire rather than fill the air, when bullets are frozen and they are not. */
const MAX_BULLETS = 40;

/** Starts the runner, the robots and their bullets, each on its own time. Emits each hit. */
export function fight(
  { player, enemies, projectiles }: Timelines,
  steering: Steering,
  view: Scenery,
): Observable<Bullet> {
  const runner = hold(
    player.tick$.pipe(
      withActions(steering),
      scan((state, [tick, { move }]) => run(state, move, tick), START),
    ),
    START,
  );
  runner.pipe(interpolate(player, lerpPose)).subscribe(applyPose(view.runner.root));
  player.frame$.subscribe(() => view.runner.stride(runner.value.effort));

  const shots = view.robots.map((robot, index) => {
    const share = index / view.robots.length;
    const pose = hold(enemies.tick$.pipe(map(({ time }) => patrol(share, time))), patrol(share, 0));
    pose.pipe(interpolate(enemies, lerpPose)).subscribe(applyPose(robot.root));
    enemies.frame$.subscribe(({ deltaSeconds }) =>
      robot.aim(view.runner.root.position, deltaSeconds),
    );

    // Stock RxJS on the enemies' scheduler: slow robots reload slowly.
    return timer(RELOAD * (1 + share), RELOAD, enemies.scheduler).pipe(
      map(() => shoot(pose.value.position, runner.value.position)),
    );
  });

  const hit$ = new Subject<Bullet>();
  let flying = 0;
  const flight = (shot: Bullet): Observable<never> =>
    defer(() => {
      const tracer = view.addTracer();
      flying++;
      return projectiles.tick$.pipe(
        scan(fly, shot),
        tap((bullet) => hits(bullet, runner.value) && hit$.next(bullet)),
        takeWhile((bullet) => isInPlay(bullet) && !hits(bullet, runner.value)),
        startWith(shot),
        interpolate(projectiles, lerpPose),
        startWith(shot),
        tap((pose) => setPose(tracer, pose)),
        ignoreElements(),
        finalize(() => {
          tracer.dispose();
          flying--;
        }),
      );
    });

  merge(...shots)
    .pipe(
      filter(() => flying < MAX_BULLETS),
      mergeMap(flight),
    )
    .subscribe();
  hit$.subscribe(({ position }) => view.burst(position));
  return hit$;
}
