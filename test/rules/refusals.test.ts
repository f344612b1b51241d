// What a match cannot save, it refuses with a message that says what to write instead.
import * as Rx from 'rxjs';
import {
  createBus,
  createCooldown,
  createStateMachine,
  hold,
  timerAt,
  tween,
  withEvents,
} from 'tickstream';
import * as R from 'tickstream/rules';
import { defineSimulation, field, inputLayout, simulate, syncTest } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../support/loops';
import { startRules, type TestGame, type TestRules } from './rig';

type Cases = [string, NonNullable<TestRules['rules']>][];

const IMPORT = "'tickstream/rules'";
const machineOf = (time: Parameters<typeof timerAt>[0]) =>
  createStateMachine(time, { initial: 'a', transitions: { a: ['b'], b: [] } });

describe('an operator from rxjs, or a Subject', () => {
  it.each<Cases[number]>([
    ['a Subject', () => new Rx.Subject()],
    ['a Subject as a notifier', (game) => game.tick$.pipe(R.takeUntil(new Rx.Subject()))],
    ['a bare Subject with a map', () => void new Rx.Subject().pipe(R.map(String)).subscribe()],
    ['a bare Subject with a tap', () => void new Rx.Subject().pipe(R.tap(String)).subscribe()],
    ['a held Subject', () => hold(new Rx.BehaviorSubject(1).asObservable(), 0)],
    ['a stream of its own', () => new Rx.Observable()],
    ['timer', (game) => Rx.timer(10, game.scheduler)],
    ['startWith', (game) => game.tick$.pipe(Rx.startWith(0), R.pairwise())],
    ['concat', (game) => Rx.concat(Rx.of(1), game.tick$)],
  ])('refuses %s on subscription', (_, rules) => {
    expect(() => startRules(rules)).toThrow(IMPORT);
  });

  it.each<Cases[number]>([
    ['switchMap', (game) => game.tick$.pipe(Rx.switchMap(() => game.tick$))],
    ['delay', (game) => game.tick$.pipe(Rx.delay(10, game.scheduler))],
  ])('refuses %s at its first value', (_, rules) => {
    const { runner } = startRules(rules);
    expect(() => runner.step()).toThrow(IMPORT);
  });

  it('refuses a stream that emits during a load', () => {
    const { reload } = startRules((game) => game.tick$.pipe(withEvents(Rx.of(1))));
    expect(reload).toThrow(
      /withEvents subscribes to a stream that emitted during a load.*'tickstream\/rules'/,
    );
  });

  it('fails the match for a value that comes between ticks, and drops the value', () => {
    const outside = new Rx.Subject<number>();
    const seen: unknown[] = [];
    const { runner } = startRules({
      seatRules: (game) => Rx.merge(game.tick$, outside).pipe(R.map((value) => seen.push(value))),
    });
    runner.step([{ fire: false }]);
    seen.length = 0;
    outside.next(1);
    expect(seen).toEqual([]);
    expect(() => runner.step()).toThrow("emitted outside the match's ticks");
  });

  it('names a Subject that has kept a bare subscription over a load', () => {
    const outside = new Rx.Subject<unknown>();
    const { runner, reload } = startRules({
      seatRules: (game) => {
        outside.subscribe(() => game.state.score++);
        return game.tick$.pipe(R.tap((tick) => outside.next(tick)));
      },
    });
    runner.step([{ fire: false }]);
    reload();
    expect(() => runner.step([{ fire: false }])).toThrow(
      'a Subject or a variable outside them has kept it',
    );
  });

  it('takes the operators of rxjs that keep no state', () => {
    const { play } = startRules((game) =>
      game.tick$.pipe(
        Rx.map(({ time }) => time),
        R.scan((sum, time) => sum + time),
        Rx.tap((sum) => game.state.log.push(sum)),
      ),
    );
    expect(play(3)).toEqual([10, 30, 60]);
  });

  it('cannot be hidden by catchError', () => {
    const rules = () => R.defer(() => new Rx.Subject()).pipe(R.catchError(() => R.EMPTY));
    expect(() => startRules(rules)).toThrow('a Subject');
  });
});

describe("a scope's own body", () => {
  const uses: [string, (game: TestGame) => unknown][] = [
    ['game.state', (game) => game.state],
    ['time', (game) => game.time],
    ['game.random', (game) => game.random],
    ['held.value', () => hold(R.NEVER, 0).value],
    ['machine.value', (game) => machineOf(game).value],
    ['cooldown', (game) => createCooldown(game, 10).ready],
    ['game.emit', (game) => game.emit({ type: 'hit', key: 1 })],
    ['bus.publish', () => createBus<{ hit: void }>().publish('hit')],
    ['machine.go', (game) => machineOf(game).go('b')],
  ];
  const scopes: Record<string, (body: (game: TestGame) => Rx.Observable<never>) => TestRules> = {
    rules: (body) => ({ rules: body }),
    seatRules: (body) => ({ seatRules: body }),
    shared: (body) => ({ shared: body, rules: () => R.NEVER }),
    projection: (body) => ({ rules: (game) => game.tick$.pipe(R.mergeMap(() => body(game))) }),
    defer: (body) => ({ rules: (game) => R.defer(() => body(game)) }),
    during: (body) => ({ rules: (game) => machineOf(game).during('a', () => body(game)) }),
  };

  it.each(uses)('may not use %s, on its first run', (what, use) => {
    for (const scope of Object.values(scopes)) {
      const rules = scope((game) => (use(game), R.NEVER));
      expect(() => startRules(rules).runner.step([{ fire: true }])).toThrow(
        new RegExp(`^${what}: the body of a scope .* in map or tap`),
      );
    }
  });

  it('is the only place to subscribe', () => {
    const { runner } = startRules((game) => game.tick$.pipe(R.tap(() => game.tick$.subscribe())));
    expect(() => runner.step()).toThrow('made or subscribed in a callback');
  });
});

describe('a piece from outside the match', () => {
  const { loop } = startLoop();
  const [bus, held, machine] = [createBus<{ hit: void }>(), hold(Rx.NEVER, 0), machineOf(loop)];
  const cooldown = createCooldown(loop, 10);

  it.each<Cases[number]>([
    ['a bus', () => bus.on('hit')],
    ['a publish', (game) => game.tick$.pipe(R.tap(() => bus.publish('hit')))],
    ['a loop', () => loop.tick$],
    ['a timeline', () => loop.timeline('world').tick$],
    ['timerAt', () => timerAt(loop, 10)],
    ['a tween', () => tween(loop, { from: 0, to: 1, duration: 10, on: 'ticks' })],
    ['a held value', () => held],
    ['a state machine', () => machine],
    ['a cooldown', (game) => game.tick$.pipe(cooldown.gate)],
  ])('refuses %s', (_, rules) => {
    expect(() => startRules(rules).runner.step()).toThrow('made outside the match');
  });

  it("refuses the match's own pieces to code outside it", () => {
    let leaked!: TestGame;
    startRules((game) => void (leaked = game));
    expect(() => leaked.state).toThrow("belongs to a match's rules");
  });
});

describe('a value that cannot be saved', () => {
  class Enemy {
    health = 1;
  }
  const values: [string, (game: TestGame) => unknown, string][] = [
    ['a function', () => () => 1, 'a function'],
    ['a class instance', () => new Enemy(), 'an instance of Enemy'],
    [
      'a part of the state',
      (game) => ({ target: game.state.enemies[0] }),
      'a part of game.state.*Keep an id',
    ],
  ];
  const spawns = (game: TestGame, make: (game: TestGame) => unknown) =>
    game.ticks({ name: 'spawns' }).pipe(R.map(() => make(game)));

  it.each(values)('names the operator and the system that keep %s', (_, make, problem) => {
    const { runner } = startRules((game) =>
      R.merge(game.ticks({ name: 'other' }), spawns(game, make).pipe(R.pairwise())),
    );
    runner.step();
    expect(() => runner.save()).toThrow(
      new RegExp(`^pairwise in "spawns" of rules keeps ${problem}`),
    );
  });

  it.each(values)(
    "refuses %s as an inner stream's value, even with no save",
    (_, make, problem) => {
      const { runner } = startRules((game) =>
        spawns(game, make).pipe(R.mergeMap(() => game.tick$)),
      );
      expect(() => runner.step()).toThrow(
        new RegExp(`^mergeMap in "spawns" of rules keeps ${problem}`),
      );
    },
  );

  it.each(values)('lets %s pass within a tick', (_, make) => {
    const { play } = startRules((game) =>
      spawns(game, make).pipe(
        R.mergeMap(() => R.of(1)),
        R.tap((one) => game.state.log.push(one)),
      ),
    );
    expect(play(2)).toEqual([1, 1]);
  });

  it('refuses to compare objects by identity', () => {
    const { play } = startRules((game) => game.tick$.pipe(R.distinctUntilChanged()));
    expect(() => play(2)).toThrow('cannot be compared by identity');
  });

  it("refuses share's connector", () => {
    const connector = () => new Rx.ReplaySubject<never>();
    expect(() => startRules(() => R.NEVER.pipe(R.share({ connector })))).toThrow('use hold');
  });
});

describe('a promise or a foreign scheduler', () => {
  it.each<Cases[number]>([
    ['from', () => R.from(Promise.resolve(1))],
    ['mergeMap', () => R.of(1).pipe(R.mergeMap(async () => 1))],
    ['takeUntil', (game) => game.tick$.pipe(R.takeUntil(Promise.resolve()))],
  ])('refuses a promise in %s', (name, rules) => {
    expect(() => startRules(rules)).toThrow(new RegExp(`^${name}: .*A promise cannot be saved`));
  });

  const { scheduler: ofLoop } = startLoop().loop;
  const operators = [
    'delay',
    'throttleTime',
    'debounceTime',
    'auditTime',
    'bufferTime',
    'timeout',
  ] as const;

  it.each([...operators, 'timer', 'interval'] as const)(
    'refuses a scheduler of %s on subscription',
    (name) => {
      for (const scheduler of [undefined, Rx.asapScheduler, ofLoop]) {
        const made = (
          Reflect.get(R, name) as (ms: number, scheduler?: Rx.SchedulerLike) => unknown
        )(10, scheduler);
        const stream = Rx.isObservable(made)
          ? made
          : R.NEVER.pipe(made as Rx.OperatorFunction<never, unknown>);
        expect(() => startRules(() => stream)).toThrow(`${name}: the scheduler must be the game's`);
      }
    },
  );

  it("refuses repeat's delay on wall time", () => {
    expect(() => startRules(() => R.NEVER.pipe(R.repeat({ delay: 50 })))).toThrow(
      'timer(50, game.scheduler)',
    );
  });
});

describe('what no operator of ours can see', () => {
  const define = (rules: TestRules) =>
    defineSimulation({
      id: 'test',
      version: 1,
      hz: 100,
      seats: 2,
      input: inputLayout({ fire: field.held() }),
      create: () => ({ log: [] as unknown[], enemies: [{ id: 1 }], score: 0 }),
      ...rules,
    });

  it.each<[string, Rx.OperatorFunction<unknown, unknown>]>([
    ['takeUntil(timer)', Rx.takeUntil(Rx.timer(200))],
    ['delay', Rx.delay(50)],
    ['throttleTime', Rx.throttleTime(200)],
    ['debounceTime', Rx.debounceTime(200)],
    ['bufferTime', Rx.bufferTime(200)],
  ])('refuses %s on wall time, and leaves that scheduler as it was', (_, operator) => {
    const play = () => startRules((game) => game.tick$.pipe(operator)).runner.step();
    expect(play).toThrow(/timer on wall time.*'tickstream\/rules'/);
    expect(Object.hasOwn(Rx.asyncScheduler, 'schedule')).toBe(false);
  });

  it('refuses a Subject behind an operator from rxjs, as the rules start or in the sync test', () => {
    const quit$ = new Rx.Subject();
    const untilQuit = (game: TestGame) => game.tick$.pipe(Rx.takeUntil(quit$));
    expect(() => startRules(untilQuit)).toThrow('subscribe to a Subject');
    expect(() => startRules(() => void quit$.subscribe())).toThrow('subscribe to a Subject');
    expect(() => syncTest(define({ seatRules: untilQuit }))).toThrow('subscribe to a Subject');
    expect(quit$.observed).toBe(false);
    expect(Object.hasOwn(Rx.Subject.prototype, 'subscribe')).toBe(false);
  });

  it('refuses a part of an earlier state, in a run that nobody saves', () => {
    const { runner } = startRules((game) =>
      hold(
        game.tick$.pipe(
          R.take(1),
          R.map(() => game.state.enemies[0]),
        ),
        undefined,
      ),
    );
    const play = () => Array.from({ length: 64 }, () => runner.step());
    expect(play).toThrow('hold in rules keeps a part of game.state');
  });

  it('refuses an array of streams, and a piece that is added to shared', () => {
    expect(() => startRules((game) => [game.tick$] as never)).toThrow('Combine streams with merge');
    const rules = (game: TestGame) => void Object.assign(game.shared as object, { late: 1 });
    expect(() => startRules({ shared: () => ({}), rules })).toThrow(TypeError);
  });

  it('keeps the operators of a shared stream out of a seat, in a game with a view', () => {
    const join = (end: Rx.MonoTypeOperatorFunction<unknown>) => {
      const rules: TestRules = {
        shared: (game) => ({ dealt$: game.tick$.pipe(R.delay(200, game.scheduler), end) }),
        seatRules: (game) => (game.shared as { dealt$: Rx.Observable<unknown> }).dealt$,
      };
      return startRules({ ...rules, view: (state: unknown) => state } as TestRules).play(2, true);
    };
    expect(() => join(Rx.identity)).toThrow('End that stream with share()');
    expect(join(R.share())).toEqual([]);
  });

  type Streams = Rx.Observable<unknown>[];
  it.each<[string, (streams: Streams) => Rx.Observable<unknown>]>([
    ['merge', (streams) => R.merge(...streams)],
    ['concat', (streams) => R.concat(...streams)],
    ['race', (streams) => R.race(streams)],
    ['combineLatest', (streams) => R.combineLatest(streams)],
    ['withLatestFrom', (streams) => R.NEVER.pipe(R.withLatestFrom(...streams))],
  ])('refuses a save after %s has gained a stream', (name, combine) => {
    const start = (count: number) =>
      simulate(define({ rules: (game) => combine(Array(count).fill(game.tick$)) }), {
        loop: startLoop({ hz: 100 }).loop,
      });
    expect(() => start(3).load(start(2).save())).toThrow(
      `the code has ${name}(3) where the save has ${name}(2)`,
    );
  });

  it('refuses a save after a timeline has been renamed', () => {
    const start = (name: string) =>
      simulate(define({ rules: (game) => game.timeline(name).tick$ }), {
        loop: startLoop({ hz: 100 }).loop,
      });
    expect(() => start('level').load(start('world').save())).toThrow(
      'the save has timeline "world"',
    );
  });
});
