// Nothing outside a match can read its holds or its bus. These pipelines report them, as the state and
// the events that every driver passes on.
import type { Observable } from 'rxjs';
import { map, merge, scanInto, tap } from 'tickstream/rules';
import { copyState, type Game } from 'tickstream/sim';
import type { Enemy, Gem, Input, Kind, Player, Shot } from './entities';
import type { Level } from './level';
import type { Point } from './plane';
import { NOTHING, type Score } from './score';
import type { Weapons } from './weapons';

export interface State {
  readonly seed: number;
  /** The level's time in milliseconds, and its speed, which a hit-stop lowers. */
  time: number;
  rate: number;
  wave: number;
  score: Score;
  players: readonly Player[];
  enemies: readonly Enemy[];
  shots: readonly Shot[];
  gems: readonly Gem[];
  /** Each seat's weapons, from 0 when just fired to 1 when ready. */
  readonly reloads: { gun: number; nova: number }[];
  isLost: boolean;
}

export type ArcadeEvent = { readonly key: number } & (
  | { readonly type: 'wave' }
  | { readonly type: 'spawn'; readonly at: Point; readonly kind: Kind }
  | { readonly type: 'kill'; readonly at: Point; readonly kind: Kind; readonly radius: number }
  | { readonly type: 'hit'; readonly at: Point }
  | { readonly type: 'pickup'; readonly at: Point }
  | { readonly type: 'nova'; readonly at: Point }
  | { readonly type: 'hurt'; readonly at: Point; readonly seat: number }
);

type ArcadeGame = Game<State, Input, ArcadeEvent, Level>;

export function createState(seed: number): State {
  const bodies = { players: [], enemies: [], shots: [], gems: [] };
  const reloads = [0, 1].map(() => ({ gun: 1, nova: 1 }));
  return { seed, time: 0, rate: 1, wave: 0, score: NOTHING, ...bodies, reloads, isLost: false };
}

export function reportLevel(game: ArcadeGame): Observable<unknown> {
  const { world, bus, score, players, enemies, shots, gems } = game.shared;
  const wave$ = bus.on('wave').pipe(
    scanInto(
      () => game.state,
      'wave',
      (_, wave) => wave,
    ),
  );
  const held$ = world.ticks({ name: 'report', phase: 'post' }).pipe(
    map(() => ({
      time: world.time,
      rate: world.rate,
      score: score.value,
      players: players.value,
      enemies: enemies.value,
      shots: shots.value,
      gems: gems.value,
    })),
    // The state gets a copy, since a pipeline may not keep a part of the state.
    tap((held) => Object.assign(game.state, copyState(held))),
  );
  return merge(wave$, held$);
}

export function reportWeapons(
  game: ArcadeGame,
  seat: number,
  { gun, nova }: Weapons,
): Observable<unknown> {
  return game.shared.world
    .ticks({ name: 'reloads', phase: 'post' })
    .pipe(tap(() => (game.state.reloads[seat] = { gun: gun.progress, nova: nova.progress })));
}

/** An event's `key` tells it from the others of its type, so that a rollback does not repeat it. */
export function reportEvents({ shared: { bus }, emit }: ArcadeGame): Observable<unknown> {
  return merge(
    bus.on('wave').pipe(tap((key) => emit({ type: 'wave', key }))),
    bus.on('spawn').pipe(map(({ at, kind }, key) => emit({ type: 'spawn', key, at, kind }))),
    bus
      .on('kill')
      .pipe(tap(({ id, at, kind, radius }) => emit({ type: 'kill', key: id, at, kind, radius }))),
    bus.on('hit').pipe(tap(({ shot }) => emit({ type: 'hit', key: shot.id, at: shot.at }))),
    bus.on('pickup').pipe(tap(({ id, at }) => emit({ type: 'pickup', key: id, at }))),
    bus.on('nova').pipe(map(({ at }, key) => emit({ type: 'nova', key, at }))),
    bus.on('hurt').pipe(map(({ at, seat }, key) => emit({ type: 'hurt', key, at, seat }))),
  );
}
