// How a match's rules behave at their edges: scopes, sharing, ends, seats and kept values.
import type { Observable } from 'rxjs';
import { type Bus, createBus, createStateMachine, hold, withEvents } from 'tickstream';
import * as R from 'tickstream/rules';
import { describe, expect, it } from 'vitest';
import type { SimulationRunner } from '../../src/sim/runner';
import { startRules, type TestGame } from './rig';

const logTo = (game: TestGame, ...label: unknown[]) =>
  R.tap((value: unknown) => void game.state.log.push([...label, value].join(' ')));
const times = (game: Pick<TestGame, 'tick$'>) => game.tick$.pipe(R.map(({ time }) => time));
const count = () => R.scan((sum: number) => sum + 1, 0);

describe('scopes', () => {
  const scopes: Record<
    string,
    (game: TestGame, body: () => Observable<unknown>) => Observable<unknown>
  > = {
    projection: (_, body) => R.of(1).pipe(R.switchMap(body)),
    defer: (_, body) => R.defer(body),
    during: (game, body) =>
      createStateMachine(game, { initial: 'a', transitions: { a: [] } }).during('a', body),
  };

  it.each(Object.entries(scopes))(
    'keeps what a %s makes over loads, and ends it with the scope',
    (_, scope) => {
      const { play } = startRules((game) =>
        scope(game, () => {
          const bus = createBus<{ time: number }>();
          hold(bus.on('time').pipe(count(), logTo(game, 'held')), 0);
          times(game).subscribe((time) => bus.publish('time', time));
          R.NEVER.pipe(R.finalize(() => game.state.log.push(`ended ${game.time}`))).subscribe();
          return R.timer(30, game.scheduler);
        }),
      );
      expect(play(5)).toEqual(['held 1', 'held 2', 'ended 30']);
    },
  );

  it("keeps a shared stream's state in the scope that shared it, and not in a subscriber's", () => {
    const { play } = startRules((game) => {
      const count$ = game.tick$.pipe(count(), R.share());
      return R.merge(
        count$.pipe(R.take(1), logTo(game, 'first')),
        count$.pipe(logTo(game, 'second')),
      );
    });
    expect(play(3)).toEqual(['first 1', 'second 1', 'second 2', 'second 3']);
  });
});

describe('sharing', () => {
  it('lets rules and seatRules reach one piece through the game', () => {
    const busOf = (game: TestGame) => game.shared as Bus<{ fire: number }>;
    const { play } = startRules({
      shared: () => createBus(),
      rules: (game) => busOf(game).on('fire').pipe(logTo(game, 'fired')),
      seatRules: (game, seat) =>
        game.input$(seat).pipe(R.tap(() => busOf(game).publish('fire', seat))),
    });
    expect(play(2, true, true)).toEqual(['fired 0', 'fired 1', 'fired 0', 'fired 1']);
  });

  it('restores a named timeline, which no load resets and no leave ends', () => {
    const { play } = startRules({
      rules: (game) => {
        game.timeline('world').scale = 2;
        return times(game.timeline('world')).pipe(logTo(game));
      },
      seatRules: (game) => void (game.timeline('world').scale = 0.5),
    });
    play(1);
    play(1, true);
    expect(play(2)).toEqual(['20', '25', '30', '35']);
  });
});

describe('ends', () => {
  it('runs no finalize, completion or disposed$ for a load or a disposal', () => {
    const heard: string[] = [];
    const hear = (what: string) => () => void heard.push(what);
    const { runner, play } = startRules((game) => {
      game.disposed$.subscribe(hear('disposed$'));
      return game.tick$.pipe(
        R.finalize(hear('finalize')),
        R.tap({
          subscribe: hear('subscribe'),
          complete: hear('complete'),
          unsubscribe: hear('unsubscribe'),
        }),
      );
    });
    play(3);
    runner.dispose();
    expect(heard).toEqual(['subscribe']);
  });

  it.each<[string, (failing$: Observable<unknown>) => Observable<unknown> | void]>([
    ['the rules', (failing$) => failing$],
    ['a bare subscription', (failing$) => void failing$.subscribe()],
    ['a hold', (failing$) => void hold(failing$, 0)],
  ])('fails the match in the tick of an unhandled error in %s', (_, use) => {
    const { runner } = startRules((game) => use(R.NEVER.pipe(R.timeout(20, game.scheduler))));
    runner.step();
    expect(() => runner.step()).toThrow('Timeout has occurred');
  });
});

describe('seats', () => {
  it('applies joins and leaves in seat order, before timers, and finalizes in the tick of a leave', () => {
    const { play, runner } = startRules({
      rules: (game) => R.interval(10, game.scheduler).pipe(logTo(game, 'timer')),
      seatRules: (game, seat) =>
        R.NEVER.pipe(
          R.startWith(seat),
          logTo(game, 'join'),
          R.finalize(() => game.state.log.push(`leave ${seat}`)),
        ),
    });
    play(1, false, true);
    play(1, true, false);
    play(1, false, true);
    expect(runner.state.log.join()).toBe(
      'join 1,timer 0,join 0,leave 1,timer 1,leave 0,join 1,timer 2',
    );
  });

  it("starts a seat's rules anew for its next player", () => {
    const { play } = startRules({
      seatRules: (game, seat) => game.input$(seat).pipe(count(), logTo(game)),
    });
    play(2, true);
    play(1, false);
    expect(play(1, true)).toEqual(['1', '2', '1']);
  });
});

describe('values', () => {
  const keepOverLoad = (value: unknown) => {
    const seen: unknown[] = [];
    const { play } = startRules((game) =>
      R.of(value).pipe(
        R.delay(20, game.scheduler),
        R.tap((kept) => seen.push(kept)),
      ),
    );
    play(2);
    return seen.at(-1);
  };

  it('keeps undefined, -0, NaN, the infinities and typed arrays', () => {
    const values = [undefined, -0, NaN, Infinity, -Infinity, null, Float32Array.of(1.5)];
    const value = { values, nested: { none: undefined } };
    expect(keepOverLoad(value)).toStrictEqual(value);
  });

  it("keeps an error's class, message, cause and fields", () => {
    const error = Object.assign(new RangeError('far', { cause: 'wall' }), { code: 7 });
    const kept = keepOverLoad(error);
    expect(kept).not.toBe(error);
    expect(kept).toBeInstanceOf(RangeError);
    expect(kept).toMatchObject({ message: 'far', cause: 'wall', code: 7 });
  });

  it("lets hold, pairwise and withEvents keep scanInto's result", () => {
    const { play, runner } = startRules((game) => {
      const enemies$ = times(game).pipe(
        R.scanInto(
          () => game.state,
          'enemies',
          (enemies, id) => [...enemies, { id }],
        ),
        R.share(),
      );
      return game.ticks({ phase: 'input' }).pipe(
        withEvents(hold(enemies$, []).pipe(R.pairwise())),
        R.map(([, pairs]) => pairs.flat().map(({ length }) => length)),
        logTo(game),
      );
    });
    expect(play(3)).toEqual(['', '0,2', '2,3']);
    expect(runner.state.enemies.map(({ id }) => id)).toEqual([1, 10, 20, 30]);
  });

  it("saves the cell of a user's own operator, one for each subscription, and hashes it", () => {
    const rules = (step: number) => (game: TestGame) => {
      const total$ = game.tick$.pipe(
        R.withCell(
          'total',
          () => ({ total: 0 }),
          (cell) => R.map(() => (cell.total += step)),
        ),
      );
      return R.merge(total$, total$).pipe(
        R.filter(() => step === 1),
        logTo(game),
      );
    };
    expect(startRules(rules(1)).play(2)).toEqual(['1', '1', '2', '2']);
    const [a, b] = [startRules(rules(2)), startRules(rules(3))];
    expect(a.play(1)).toEqual(b.play(1));
    expect(a.runner.checksum()).not.toBe(b.runner.checksum());
  });
});

describe('a stream that goes on for ever', () => {
  const wait = (game: TestGame) => R.timer(10, game.scheduler);

  it.each<[string, (game: TestGame) => Observable<unknown>]>([
    ['concat', (game) => R.concat(...Array.from({ length: 99 }, () => wait(game)))],
    [
      'repeat',
      (game) =>
        R.concat(
          wait(game),
          R.defer(() => hold(R.of(1), 0)),
        ).pipe(R.repeat()),
    ],
    [
      'catchError',
      (game) =>
        R.NEVER.pipe(
          R.timeout(10, game.scheduler),
          R.catchError((_, caught) => caught),
          R.startWith(0),
        ),
    ],
  ])('does not grow the tree with %s', (_, rules) => {
    const { runner, play } = startRules(rules);
    const size = () => (runner as unknown as SimulationRunner).saveRules()!.rules!.length;
    play(2);
    const early = size();
    play(30);
    expect(size()).toBe(early);
  });

  it('is refused before it overflows the stack, if it subscribes to itself', () => {
    const { runner } = startRules((game) => {
      const round$: Observable<unknown> = R.concat(
        wait(game),
        R.defer(() => round$),
      );
      return round$;
    });
    expect(() => {
      for (let tick = 0; tick < 600; tick++) runner.step();
    }).toThrow('use repeat');
  });
});
