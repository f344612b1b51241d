import { finalize, map, NEVER, of } from 'rxjs';
import { createBus, createStateMachine, publishTo, type StateChange, whileIn } from 'tickstream';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { record, startLoop } from '../support/loops';
import { marbles } from '../support/marbles';

/** m is the menu, p is playing, and z is paused. */
function setUp() {
  const running = startLoop();
  const game = createStateMachine(running.loop, {
    initial: 'm',
    transitions: { m: ['p'], p: ['z', 'm', 'p'], z: ['p', 'm'] },
  });
  return { ...running, game };
}
type State = 'm' | 'p' | 'z';

describe('createStateMachine', () => {
  it('gives the state now and each new one, until it is disposed', () => {
    marbles(({ hot, expectObservable }) => {
      const { game } = setUp();
      hot<State>('--p-p-z--m-|').subscribe({
        next: (to) => game.go(to),
        complete: () => game.dispose(),
      });
      expectObservable(game).toBe('m-p---z--m-|');
      expectObservable(game, '-------^').toBe('-------z-m-|');
      expectObservable(game.change$.pipe(map(({ from }) => from))).toBe('--m-p-p--z-|');
    });
  });

  it('puts changes on the bus with the old state, the new state and the time', () => {
    const { game, tick } = setUp();
    const bus = createBus<{ state: StateChange<State> }>();
    const heard = record(bus.on('state'));
    game.change$.pipe(publishTo(bus, 'state')).subscribe();
    tick(3);
    game.go('p');
    expect(heard.values).toEqual([{ from: 'm', to: 'p', time: 30 }]);
  });

  it('infers its states', () => {
    const { game } = setUp();
    expectTypeOf(game.value).toEqualTypeOf<State>();
    // @ts-expect-error There is no such state.
    expect(() => game.go('x')).toThrow('go: state must be one of "m", "p", "z", got "x"');
  });

  it('refuses a change that is not listed, and ignores one to where it is', () => {
    const { game } = setUp();
    const changes = record(game.change$);
    expect(() => game.go('z')).toThrow('go: "m" leads to "p", not to "z"');
    game.go('m');
    expect([game.can('z'), game.can('p'), game.value, changes.values]).toEqual([
      false,
      true,
      'm',
      [],
    ]);
  });

  it("makes a listener's change wait, so that all see one order", () => {
    const { game } = setUp();
    game.subscribe((state) => state === 'p' && (game.go('z'), game.go('m')));
    const seen = record(game.pipe(map((state) => state + game.value)));
    game.go('p');
    expect(seen.values).toEqual(['mm', 'pp', 'zz', 'mm']);
  });

  it('ends with its time source', () => {
    const { game, loop } = setUp();
    const streams = [
      game,
      game.change$,
      NEVER.pipe(whileIn(game, 'm')),
      game.during('m', () => NEVER),
    ];
    const seen = streams.map((stream) => record<unknown>(stream));
    loop.dispose();
    game.go('p');
    expect(seen.map(({ completed }) => completed)).toEqual([true, true, true, true]);
    expect(game.value).toBe('m');
  });

  it.each([
    [{ initial: 'b', transitions: { a: [] } }, 'initial must be one of "a", got "b"'],
    [
      { initial: 'a', transitions: { a: ['toString'] } },
      'transitions.a must be one of "a", got "toString"',
    ],
    [
      { initial: 'a', transitions: { a: 'a' } },
      'transitions.a must be an array of states, got "a"',
    ],
    [{ initial: 'a' }, 'transitions must be an object, got undefined'],
  ])('refuses %j', (options, message) => {
    expect(() => createStateMachine(startLoop().loop, options as never)).toThrow(message);
  });
});

describe('scopes', () => {
  const script = '-p--z-p--m--p---';

  it.each<[string, State[], string, string, string]>([
    ['completes on leaving', ['p'], '--^', '---a-b-c--d---e-', '---a|'],
    ['spans several states', ['p', 'z'], '--^', '---a-b-c--d---e-', '---a-b-c-|'],
    ['completes at once outside', ['z'], '--^', '---a', '--|'],
    ['passes on completion', ['p'], '--^', '---|', '---|'],
    ['passes on an error', ['p'], '--^', '---#', '---#'],
    ['can be unsubscribed', ['p'], '--^!', '-', ''],
  ])('whileIn %s', (_, states, span, source, expected) => {
    marbles(({ hot, expectObservable }) => {
      const { game } = setUp();
      hot<State>(script).subscribe((to) => game.go(to));
      expectObservable(hot(source).pipe(whileIn(game, states)), span).toBe(expected);
    });
  });

  it('during starts anew on each entry', () => {
    marbles(({ hot, cold, expectObservable, expectSubscriptions }) => {
      const { game } = setUp();
      hot<State>(script).subscribe((to) => game.go(to));
      const level = cold('-a--b----c');
      expectObservable(
        game.during(['p', 'z'], () => level),
        '^---------------!',
      ).toBe('--a--b-------a');
      expectSubscriptions(level.subscriptions).toBe(['-^-------!', '------------^---!']);
    });
  });

  it('end before anything starts for the new state, whichever subscribed first', () => {
    const { game } = setUp();
    const log: string[] = [];
    game.during('p', () => of(log.push('play starts'))).subscribe();
    game.change$.subscribe(() => log.push('change'));
    game.during('m', () => NEVER.pipe(finalize(() => log.push('menu ends')))).subscribe();
    game.go('p');
    expect(log).toEqual(['menu ends', 'change', 'play starts']);
  });

  it('get nothing more of the tick in which the state is left', () => {
    const { game, loop, tick } = setUp();
    loop.tick$.subscribe(({ index }) => index === 1 && game.go('p'));
    const seen = record(loop.tick$.pipe(whileIn(game, 'm')));
    tick(3);
    expect(seen.pluck('index')).toEqual([0]);
  });
});
