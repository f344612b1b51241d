import { filter, finalize, map, merge, type Observable, scan, share, Subject } from 'rxjs';
import { takeWhile, tap, timer } from 'rxjs';
import { type Held, hold, type TimeSource, withActions } from 'tickstream';
import type { Pose } from 'tickstream/math';
import type { Steering } from './controls';
import { type Bullet, fly, hits, isInPlay, patrol, ROBOTS, run, type Runner } from './rules';
import { shoot, START } from './rules';

type Timelines = Record<'player' | 'enemies' | 'projectiles', TimeSource>;

export interface Fight {
  readonly runner: Held<Runner>;
  readonly robots: readonly Held<Pose>[];
  /** The bullets in the air. Each completes when it hits, or leaves the stage. */
  readonly bullets: ReadonlySet<Held<Bullet>>;
  /** Each bullet, as it is fired. */
  readonly shot$: Observable<Held<Bullet>>;
  readonly hit$: Observable<Bullet>;
}

/** The enemies' time between one robot's shots. */
const RELOAD_MS = 600;
/** Robots hold their fire rather than fill the air, when bullets are frozen and they are not. */
const MAX_BULLETS = 40;

/** Starts the runner, the robots and their bullets, each on its own time. */
export function startFight({ player, enemies, projectiles }: Timelines, steering: Steering): Fight {
  const runner = hold(
    player.ticks({ name: 'runner' }).pipe(
      withActions(steering),
      scan((state, [tick, { move }]) => run(state, move, tick), START),
    ),
    START,
  );

  const robots = Array.from({ length: ROBOTS }, (_, index) => {
    const poseAt = (time: number): Pose => patrol(index / ROBOTS, time);
    return hold(enemies.ticks({ name: 'robots' }).pipe(map(({ time }) => poseAt(time))), poseAt(0));
  });

  // Stock RxJS on the enemies' scheduler: slow robots reload slowly.
  const guns = robots.map((robot, index) =>
    timer(RELOAD_MS * (1 + index / ROBOTS), RELOAD_MS, enemies.scheduler).pipe(
      map(() => shoot(robot.value.position, runner.value.position)),
    ),
  );

  const hit$ = new Subject<Bullet>();
  const flight = (shot: Bullet): Observable<Bullet> =>
    projectiles.ticks({ name: 'bullets', after: 'runner' }).pipe(
      scan(fly, shot),
      tap((bullet) => hits(bullet, runner.value) && hit$.next(bullet)),
      takeWhile((bullet) => isInPlay(bullet) && !hits(bullet, runner.value)),
    );

  const bullets = new Set<Held<Bullet>>();
  const shot$ = merge(...guns).pipe(
    filter(() => bullets.size < MAX_BULLETS),
    map((shot) => hold(flight(shot), shot)),
    share(),
  );
  shot$.subscribe((bullet) => {
    bullets.add(bullet);
    bullet.pipe(finalize(() => bullets.delete(bullet))).subscribe();
  });
  return { runner, robots, bullets, shot$, hit$ };
}
