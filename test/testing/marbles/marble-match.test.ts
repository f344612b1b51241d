import { filter as stockFilter, map, noop, type Observable } from 'rxjs';
import type { TimeSource } from 'tickstream';
import {
  exhaustMap,
  filter,
  finalize,
  interval,
  takeUntil,
  tap,
  throttleTime,
  timer,
} from 'tickstream/rules';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { type MarbleContext, type MarbleOptions, marbles } from 'tickstream/testing';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { failureOf } from '../failure';

const input = inputLayout({ run: field.held(), dash: field.pressed() });
const inputs = { r: { run: true }, d: { dash: true } };
const basics = { id: 'test', version: 1, hz: 100, seats: 2, input };

/** A dash lasts three ticks, and can start once in six. */
const dash = (time: TimeSource, press$: Observable<unknown>) =>
  press$.pipe(
    throttleTime(60, time.scheduler),
    exhaustMap(() => time.ticks({ phase: 'post' }).pipe(takeUntil(timer(35, time.scheduler)))),
  );

const duel = defineSimulation({
  ...basics,
  create: () => ({ x: [0, 0], left: 0 }),
  seatRules: (game, seat) =>
    dash(game, game.input$(seat).pipe(filter((each) => each.dash))).pipe(
      tap(() => game.state.x[seat]!++),
      finalize(() => game.state.left++),
    ),
});

/** Keeps a mark for each seat's latest input: 1 for a run, 2 for a dash, 3 for both. */
const echo = defineSimulation({
  ...basics,
  create: (seed) => ({ marks: [] as (string | number)[], seed }),
  step: ({ seed }, seats, { tick, emit }) => {
    if (seats[0]!.input.dash) emit({ type: 'dash', key: tick });
    const marks = seats.map(({ status, input }) =>
      status === 'present' ? +input.run + 2 * +input.dash : status[0]!,
    );
    return { marks, seed };
  },
});

function echoSeats({ simulate, output }: MarbleContext) {
  const { state$ } = simulate(echo, { inputs });
  output('a', state$, ({ current }) => current.marks[0]!);
}

describe.each([false, true])('a match in marbles, with rollback: %s', (rollback) => {
  const options = { hz: 100, rollback };

  it('gives each seat its row, and combines the marks of a column', () => {
    marbles(
      `
      seat 0    --rr-dr-
                      d
      seat 1    --^r-!-^
      output a  -j110230
      output b  -ej10lej
      `,
      ({ simulate, output }) => {
        const { state$ } = simulate(echo, { inputs });
        output('a', state$, ({ current }) => current.marks[0]!);
        output('b', state$, ({ current }) => current.marks[1]!);
      },
      options,
    );
  });

  it('gives a tick all the columns since the tick before, whichever frame runs it', () => {
    marbles(
      `
      frames    f-------f-f
      ticks     --t-t-t-t-t
      seat 0    ---d-rd---r
      output a  --j-2-3-0-1
      `,
      echoSeats,
      options,
    );
  });

  it('holds the input of a long column, and presses once', () => {
    marbles(
      `
      seat 0    -r--
                 d
      output a  -j10
                 300
      `,
      echoSeats,
      { ...options, column: 20 },
    );
  });

  it('reports the events of the drawn input alone', () => {
    marbles(
      `
      seat 0       --d---d--
      output dash  --2---6--
      `,
      ({ simulate, output }) => {
        const { event$ } = simulate(echo, { inputs });
        const confirmed$ = event$.pipe(stockFilter(({ status }) => status === 'confirmed'));
        output('dash', confirmed$, ({ event }) => event.key);
      },
      options,
    );
  });

  it('draws the same dash as the same function on a plain loop', () => {
    marbles(
      `
      source press  -d---d--d----
      seat 0        -d---d--d----
      output loop   --xxx----xxx-
      output match  --xxx----xxx-
      `,
      ({ loop, inTicks, simulate, output }) => {
        output('loop', dash(loop, inTicks('press')), () => 'x');
        const { state$ } = simulate(duel, { inputs });
        const moves = stockFilter<{ previous: { x: number[] }; current: { x: number[] } }>(
          ({ previous, current }) => current.x[0]! > previous.x[0]!,
        );
        output('match', state$.pipe(moves), () => 'x');
      },
      options,
    );
  });

  it('starts from a given state, which it leaves unchanged, and ends a leaver’s rules', () => {
    const state = { x: [0, 5], left: 0 };
    marbles(
      `
      seat 1       -d--!-
      output x     -56777
      output left  -00011
      `,
      ({ simulate, output }) => {
        const { state$ } = simulate(duel, { inputs, state });
        output('x', state$, ({ current }) => current.x[1]!);
        output('left', state$, ({ current }) => current.left);
      },
      options,
    );
    expect(state).toEqual({ x: [0, 5], left: 0 });
  });

  it('starts from a change to what create makes with the seed', () => {
    marbles(
      'output seed  -88',
      ({ simulate, output }) => {
        const { state$ } = simulate(echo, {
          seed: 7,
          state: (made) => ({ ...made, seed: made.seed + 1 }),
        });
        output('seed', state$, ({ current }) => current.seed);
      },
      options,
    );
  });

  it('draws an error of the rules where the drawn input causes it', () => {
    const fragile = defineSimulation({
      ...basics,
      create: () => ({}),
      seatRules: (game, seat) =>
        game.input$(seat).pipe(
          tap(({ dash }) => {
            if (dash) throw new Error('boom');
          }),
        ),
    });
    marbles(
      `
      seat 0    ---------d-
      output x  -xxxxxxxx#-
      `,
      ({ simulate, output }) => output('x', simulate(fragile, { inputs }).state$, () => 'x'),
      options,
    );
  });
});

describe('the rollback option', () => {
  const count = (rollback: boolean, makeCounter: () => () => number) => () => {
    const game = defineSimulation({
      ...basics,
      create: () => ({ count: 0 }),
      rules: (game) => {
        const next = makeCounter();
        return interval(10, game.scheduler).pipe(tap(() => (game.state.count = next())));
      },
    });
    marbles(
      'output count  -123',
      ({ simulate, output }) =>
        output('count', simulate(game).state$, ({ current }) => current.count),
      { hz: 100, rollback },
    );
  };
  const counter =
    (total = 0) =>
    () =>
      ++total;

  it('finds a variable in the rules, which a load resets', () => {
    count(false, counter)();
    expect(count(true, counter)).toThrow('column 2 (20 ms): expected 2, got 1');
  });

  it('finds a variable outside the rules, which the stray step changes', () => {
    const [first, second] = [counter(), counter()];
    count(false, () => first)();
    expect(count(true, () => second)).toThrow('column 1 (10 ms): expected 1, got 2');
  });
});

describe('a faulty test of a match', () => {
  const messageOf = (row: string, setUp = echoSeats, options: MarbleOptions = { hz: 100 }) =>
    failureOf(() => marbles(`output a  -j00\n${row}`, setUp, options)).message;

  it.each([
    ['seat 2    ----', `row "seat 2": the game's seats are 0 to 1`],
    ['seat 0    --z-', `row "seat 0", column 2: "z" is not in simulate's inputs`],
    ['seat 0    -!r-', 'row "seat 0", column 2: got "r", but the seat is empty'],
    ['seat 0    -r^-', 'row "seat 0", column 2: got "^", but the seat is taken'],
    ['seat 0    --|-', 'this row takes inputs, ^ (join) or ! (leave)'],
    ['seat 0    r!--', '"!" shares its tick with another mark'],
  ])('rejects %j', (row, problem) => {
    expect(messageOf(row)).toContain(problem);
  });

  it('rejects seats or a rollback without a match, and a loop at another rate', () => {
    const noMatch = ({ loop, output }: MarbleContext) => output('a', loop.tick$.pipe(map(noop)));
    expect(messageOf('seat 0    ----', noMatch)).toContain('the test never calls simulate');
    expect(messageOf('', noMatch, { rollback: true })).toContain('only a match can roll back');
    expect(messageOf('', echoSeats, {})).toContain("the loop's hz must be the game's, 100");
  });

  it('rejects an unknown option, field or value, in the types too', () => {
    const given = (options: object) => messageOf('', ({ simulate }) => simulate(echo, options));
    expect(given({ input: {} })).toMatch(/simulate: .*"input"/);
    expect(given({ inputs: { j: { jump: true } } })).toMatch(/simulate: inputs\.j: .*"jump"/);
    expect(given({ inputs: { r: { run: 'yes' } } })).toContain('simulate: inputs.r: input.run');
    expectTypeOf(({ simulate }: MarbleContext) => {
      // @ts-expect-error -- The input has no such field.
      simulate(echo, { inputs: { j: { jump: true } } });
      // @ts-expect-error -- The state lacks a field.
      simulate(duel, { state: { x: [1, 2] } });
    }).toBeFunction();
  });
});
