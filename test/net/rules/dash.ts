import { createBus, slowMotion } from 'tickstream';
import * as R from 'tickstream/rules';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';

/** How far a whole dash goes, in ticks of full speed. A dash ends on the game's tick count. */
export const DASH_TICKS = 30;

export const input = inputLayout({ dash: field.pressed(), strike: field.pressed() });

export const entities = ({ x }: { x: number[] }) =>
  x.map((each, seat) => ({
    id: seat,
    owner: seat,
    pose: { position: { x: each, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } },
  }));

/**
 * Players dash on the world's time, and a strike makes the match's rules stop that time for a while.
 *
 * @param bonus - What the rules' hidden tally counts in. Peers that differ in it differ only in a cell.
 */
export function createDash({ bonus = (): number => 1, isChanged = false } = {}) {
  return defineSimulation({
    id: 'dash',
    version: 1,
    hz: 60,
    seats: 3,
    input,
    create: () => ({ x: [0, 0, 0], dashes: [0, 0, 0], waves: 0, log: [] as string[] }),
    entities: (state) => entities(state),
    shared: (game) => ({ bus: createBus<{ strike: number }>(), world: game.timeline('world') }),
    rules: (game) => {
      const { bus, world } = game.shared;
      return R.merge(
        R.of(0).pipe(R.tap(() => game.emit({ type: 'start', key: 0 }))),
        R.interval(330, world.scheduler).pipe(
          isChanged ? R.skip(1) : R.take(1000),
          R.tap((wave) => (game.state.waves = wave + 1)),
        ),
        game.ticks({ name: 'tally' }).pipe(R.scan((sum) => sum + bonus(), 0)),
        bus
          .on('strike')
          .pipe(R.switchMap(() => world.warp(slowMotion({ scale: 0, duration: 210 })))),
      );
    },
    seatRules: (game, seat) => {
      const { bus, world } = game.shared;
      return R.merge(
        R.of(0).pipe(R.tap(() => game.state.log.push(`join ${seat}`))),
        game.input$(seat).pipe(
          R.filter(({ strike }) => strike),
          R.tap(() => bus.publish('strike', seat)),
        ),
        game.input$(seat).pipe(
          R.filter(({ dash }) => dash),
          R.throttleTime(700, game.scheduler),
          R.tap(() =>
            game.emit({ type: 'dash', key: `${seat}:${++game.state.dashes[seat]!}`, owner: seat }),
          ),
          R.exhaustMap(() => world.ticks({ name: 'dash' }).pipe(R.take(DASH_TICKS))),
          R.tap(({ delta }) => (game.state.x[seat]! += delta / (1000 / 60))),
        ),
      ).pipe(R.finalize(() => game.state.log.push(`leave ${seat}`)));
    },
  });
}

export const LINKS = {
  lossy: { latency: 40, jitter: 10, loss: 0.1, duplication: 0.03, reordering: 0.05 },
  reliable: { latency: 40, reliable: true },
};

export const LINKS_AND_RATES = (['lossy', 'reliable'] as const).flatMap((link) =>
  [30, 60, 144].map((fps) => [link, fps] as const),
);
