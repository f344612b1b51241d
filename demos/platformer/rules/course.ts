// One attempt at the level, from the garden to the boss.
import type { Scene } from 'babylonjs';
import { mergeMap, type Observable, ReplaySubject, takeUntil } from 'rxjs';
import { createBus, createRewind, createZones, slowMotion } from 'tickstream';
import type { Aim, LocalPlayers, Timeline } from 'tickstream';
import { createPhysics } from 'tickstream/babylon';
import type { Controls } from '../controls';
import { startBoss } from './boss';
import { type Progress, startCheckpoints } from './checkpoints';
import { addCrates } from './crates';
import { addHero } from './hero';
import { addIslands, startPlatforms } from './platforms';
import { startSlab } from './slab';
import { startSlowZone } from './slow-zone';
import type { Boss, Events, Hero, Level } from './state';

export interface Course extends Level {
  /** Each hero who is there already, and then each who joins. */
  readonly hero$: Observable<Hero>;
  readonly progress: Progress;
  readonly boss: Boss;
}

const REWIND_MEMORY_MS = 6000;
const HIT_STOP_MS_PER_POWER = 70;

export function startCourse(
  time: Timeline,
  { scene, players, aim }: { scene: Scene; players: LocalPlayers<Controls>; aim: Aim },
): Course {
  const zones = createZones(time);
  const physics = createPhysics(time, scene, { zones });
  const rewind = createRewind(time, {
    duration: REWIND_MEMORY_MS,
    speed: 1.5,
    while: () => players.current.some(({ actions }) => actions.current.rewind.held),
  });
  const events = createBus<Events>();
  const level: Level = {
    time,
    scene,
    zones,
    physics,
    rewind,
    events,
    heroes: [],
    nodes: new Set(),
  };

  // Each of these starts the rules of one file.
  addIslands(level);
  addCrates(level);
  startPlatforms(level);
  startSlowZone(level);
  startSlab(level);
  const progress = startCheckpoints(level);
  const boss = startBoss(level);

  const hero$ = new ReplaySubject<Hero>();
  players.join$
    .pipe(takeUntil(time.disposed$))
    .subscribe((player) => hero$.next(addHero(level, player, aim, progress.checkpoint)));

  // A hit-stop: the whole level stands still for a moment, and longer for a harder hit.
  events
    .on('hit')
    .pipe(
      mergeMap(({ power }) =>
        time.warp(slowMotion({ scale: 0, duration: power * HIT_STOP_MS_PER_POWER })),
      ),
    )
    .subscribe();

  return { ...level, hero$, progress, boss };
}
