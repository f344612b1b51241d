import {
  createBus,
  createCooldown,
  createStateMachine,
  hold,
  slowMotion,
  timerAt,
  tween,
  withEvents,
} from 'tickstream';
import * as R from 'tickstream/rules';
import { createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import { expect, it } from 'vitest';

const game = defineSimulation({
  id: 'duel',
  version: 1,
  hz: 60,
  seats: 2,
  input: inputLayout({ dash: field.pressed() }),
  create: () => ({ x: [0, 0], log: [] as unknown[] }),
  shared: (game) => ({
    bus: createBus<{ dash: number }>(),
    phase: createStateMachine(game, { initial: 'a', transitions: { a: ['b'], b: ['a'] } }),
  }),
  rules: (game) => {
    const { bus, phase } = game.shared;
    const world = game.timeline('world');
    const log = (name: string) =>
      R.tap((v: unknown) => {
        game.state.log.push([name, game.tickIndex, v ?? null]);
      });
    const count = hold(bus.on('dash').pipe(R.scan((n) => n + 1, 0)), 0);
    const gun = createCooldown(world, 130);
    const s$ = R.interval(70, world.scheduler).pipe(R.share());
    bus
      .on('dash')
      .pipe(R.tap(() => phase.go(phase.value === 'a' ? 'b' : 'a')))
      .subscribe();
    return R.merge(
      count.pipe(R.pairwise(), log('count')),
      bus.on('dash').pipe(
        R.switchMap(() => world.warp(slowMotion({ scale: 0.3, duration: 120, ease: 20 }))),
        log('warp'),
      ),
      phase
        .during('b', () =>
          R.concat(
            tween(world, { from: 0, to: 1, duration: 90, on: 'ticks' }),
            R.timer(40, world.scheduler),
          ).pipe(R.repeat()),
        )
        .pipe(log('tw')),
      world.ticks({ name: 'gun' }).pipe(
        gun.gate,
        withEvents(s$),
        R.map(([, e]) => e),
        log('gun'),
      ),
      s$.pipe(
        R.bufferTime(200, game.scheduler),
        R.delay(33, world.scheduler),
        R.take(4),
        R.finalize(() => game.state.log.push('fin')),
        log('buf'),
      ),
      timerAt(world, 500).pipe(log('at')),
      world.rate$.pipe(R.debounceTime(50, game.scheduler), log('rate')),
      s$.pipe(
        R.timeout(100, game.scheduler),
        R.catchError(() => R.timer(90, game.scheduler)),
        log('to'),
      ),
    );
  },
  seatRules: (game, seat) =>
    game.input$(seat).pipe(
      R.filter(({ dash }) => dash),
      R.throttleTime(500, game.scheduler),
      R.tap(() => game.shared.bus.publish('dash', seat)),
      R.exhaustMap(() => game.tick$.pipe(R.takeUntil(R.timer(150, game.scheduler)))),
      R.tap(({ deltaSeconds }) => (game.state.x[seat]! += 20 * deltaSeconds)),
    ),
});

it('gives the same run with a rebuild in every tick', () => {
  const [a, b] = [createRunner(game), createRunner(game)];
  for (let t = 0; t < 150; t++) {
    const inputs = [{ dash: t % 17 === 3 }, t > 20 && t < 100 ? { dash: t % 11 === 0 } : undefined];
    a.step(inputs);
    const saved = b.save();
    b.step([]);
    b.load(saved);
    b.step(inputs);
    expect(b.state).toEqual(a.state);
    expect(b.checksum()).toBe(a.checksum());
  }
  expect(new Set(a.state.log.map((e) => (e as string[])[0])).size).toBe(9);
  expect(a.state.x[0]).toBeGreaterThan(5);
});
