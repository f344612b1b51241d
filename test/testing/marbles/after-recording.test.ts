import { filter, map, merge, type Observable, tap } from 'rxjs';
import { axis, button, type ControlEvent, createActions, type Loop, withActions } from 'tickstream';
import { traced } from 'tickstream/devtools';
import { createRandom } from 'tickstream/math';
import { type MarbleContext, marbles, playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { parseRecording } from '../../../src/recording/format';
import { playRoughly, startRecording } from '../../recording/rig';
import { failureOf } from '../failure';

/** Traces each press as "p", and the stick's value in each tick. */
function game(loop: Loop, input$: Observable<ControlEvent>) {
  const controls = { jump: button(['Space']), run: axis(['PadLeftX'], { deadZone: 0 }) };
  const state$ = loop.tick$.pipe(
    withActions(createActions(loop, controls, { input: input$ })),
    map(([, state]) => state),
  );
  return merge(
    state$.pipe(
      filter(({ jump }) => jump.pressed),
      map(() => 'p'),
      traced(loop, 'presses'),
    ),
    state$.pipe(
      map(({ jump }) => Number(jump.held)),
      traced(loop, 'held'),
    ),
    state$.pipe(
      map(({ run }) => run),
      traced(loop, 'run'),
    ),
  );
}

/** Twelve ticks, in frames of `ticksPerFrame`. The overlay has paused the loop at the end. */
function record(ticksPerFrame = 1): string {
  const events = [
    [1, 'Space', 1],
    [5, 'PadLeftX', 0.83],
    [6, 'Space', 0],
    [8, 'Space', 1],
    [9, 'Space', 0],
  ] as [number, string, number][];
  const rig = startRecording({}, { step: 10 });
  game(rig.loop, rig.input$).subscribe();
  rig.start();
  while (rig.now < 1120) {
    while (events[0] && 1005 + events[0][0] * 10 <= rig.now + ticksPerFrame * 10) {
      const [tick, control, value] = events.shift()!;
      rig.device.next({ control, value, timeStamp: 1005 + tick * 10 });
    }
    rig.frame(ticksPerFrame * 10);
  }
  rig.loop.pause('overlay 1');
  rig.frames(2);
  return rig.recorder.save();
}

const expecting =
  (...names: string[]) =>
  (context: MarbleContext): void => {
    for (const name of names) context.output(name, context.traced(name));
  };

describe.each([0.5, 1, 2, 6])(
  'a diagram after a recording with %d ticks a frame',
  (ticksPerFrame) => {
    const after = () => ({ recording: record(ticksPerFrame), game, tick: 4 });

    it('leaves the recorded events as they are where it agrees with them', () => {
      const [played, drawn]: ControlEvent[][] = [[], []];
      const spy = (events: ControlEvent[]) => (loop: Loop, input$: Observable<ControlEvent>) =>
        game(loop, input$.pipe(tap((event) => events.push(event))));
      playRecording(record(ticksPerFrame), spy(played!));
      marbles(
        `
      key Space       ==^-v^--
      axis PadLeftX   -8888888
      output presses  ----p---
      `,
        expecting('presses'),
        { after: { ...after(), game: spy(drawn!) } },
      );
      expect(drawn).toHaveLength(5);
      expect(drawn).toEqual(played);
    });

    it('plays edited rows, and goes back to the exact value after an edit', () => {
      marbles(
        `
      key Space       -x---v=^
      axis PadLeftX   --8<8b88
      output presses  -p---p--
      output held     00000110
      output run      00amabaa
      `,
        (context) => {
          expecting('presses', 'held')(context);
          context.output('run', context.traced('run'), { a: 0.83, b: 0.81, m: -1 });
        },
        { after: after(), values: { PadLeftX: { b: 0.81 } } },
      );
    });

    it('plays a control without a row as recorded, and checks ticks', () => {
      marbles(
        `
      ticks        tttttt
      output held  110010
      `,
        expecting('held'),
        { after: after() },
      );
    });

    it('holds a key from the first column without a press', () => {
      marbles(
        `
      key Space       ==^
      output held     110
      output presses  ---
      `,
        expecting('held', 'presses'),
        { after: { ...after(), tick: 7 } },
      );
    });

    it("goes on past the recording's end, and past the overlay's pause", () => {
      marbles(
        `
      key Space       ----x--
      output presses  ----p--
      output held     0000000
      `,
        expecting('presses', 'held'),
        { after: { ...after(), tick: 10 } },
      );
    });
  },
);

describe('a diagram after a recording', () => {
  it.each([30, 60, 144])('gives a rough game at %i fps whatever input is drawn', (fps) => {
    for (let seed = 1; seed <= Number(process.env.RUNS ?? 15); seed++) {
      const random = createRandom(seed);
      const recording = playRoughly(seed, 120, fps).text;
      const tick = random.int(0, parseRecording('test', recording).ticks);
      const held = Array.from({ length: 40 }, () => random.int(0, 1));
      const keys = held.map((now, i) => ((held[i - 1] ?? now) ? '^=' : '-v')[now]);
      const amounts = held.map(() => random.int(0, 9));
      marbles(
        `
        key Space      ${keys.join('')}
        axis PadLeftX  ${amounts.join('').replaceAll('0', '-')}
        output held    ${held.join('')}
        output run     ${amounts.join('')}
        `,
        (context) => {
          expecting('held')(context);
          context.output(
            'run',
            context.traced<number>('run'),
            (run) => run && Math.max(1, Math.round(run * 10)),
          );
        },
        { after: { recording, game, tick } },
      );
    }
  });

  it.each([
    [0.5, 0.5],
    [0.5, 2],
    [0.5, 6],
    [2, 0.5],
    [2, 1],
    [2, 2],
  ])(
    'keeps its input in the drawn ticks if the rules now scale the loop by %d, at %d ticks a frame',
    (scale, ticksPerFrame) => {
      const rescaled = (loop: Loop, input$: Observable<ControlEvent>) => {
        loop.scale = scale;
        return game(loop, input$);
      };
      marbles(
        `
      key Space       -v^--x
      output presses  -p---p
      output held     010000
      `,
        expecting('presses', 'held'),
        { after: { recording: record(ticksPerFrame), game: rescaled, tick: 7 } },
      );
    },
  );

  it('names the tick that differs', () => {
    const after = { recording: record(), game, tick: 4 };
    const { message } = failureOf(() =>
      marbles('output presses  --p--', expecting('presses'), { after }),
    );
    expect(message).toBe(
      [
        'marbles: "output presses" differs at tick 6 (column 2): expected "p", got nothing',
        '',
        '  output presses  --p--',
        '    actual        ----p',
        '                    ^',
      ].join('\n'),
    );
  });

  it('waits for a game whose set-up is async', async () => {
    const loading = async (loop: Loop, input$: Observable<ControlEvent>) => {
      await Promise.resolve();
      return game(loop, input$);
    };
    const after = { recording: record(), game: loading, tick: 0 };
    await marbles('output presses  -p-', expecting('presses'), { after });
    await expect(marbles('output presses  p--', expecting('presses'), { after })).rejects.toThrow(
      'differs at tick 0',
    );
  });

  it('fails with the tick of an error, and runs no tick after its last', () => {
    const crashing = (loop: Loop, input$: Observable<ControlEvent>) =>
      game(loop, input$).pipe(tap(() => expect(loop.tickIndex, 'crash').toBeLessThan(3)));
    const after = { recording: record(6), game: crashing, tick: 0 };
    marbles('output presses  -p-', expecting('presses'), { after });
    expect(() => marbles('output presses  -p--', expecting('presses'), { after })).toThrow(
      'marbles: uncaught by tick 3',
    );
  });

  it.each([
    ['pause', 'tick 2 never comes, because the loop itself is paused'],
    ['dispose', 'tick 2 never comes, because the loop has ended'],
  ] as const)('fails if the game calls loop.%s before the last column', (method, problem) => {
    const ending = (loop: Loop, input$: Observable<ControlEvent>) =>
      game(loop, input$).pipe(tap(() => loop.tickIndex === 1 && loop[method]()));
    const after = { recording: record(), game: ending, tick: 0 };
    expect(() => marbles('output presses  -p--', expecting('presses'), { after })).toThrow(problem);
  });

  it.each<[string, object, object, string]>([
    ['', { tick: 13 }, {}, 'after.tick must be at most 12, where the recording ends, got 13'],
    ['', { tick: -1 }, {}, 'after.tick must be a whole number from 0 up'],
    ['', { ticks: 1 }, {}, 'marbles: after: unknown option "ticks"'],
    ['', { game: undefined }, {}, 'after.game must be a function'],
    ['', { recording: 'hello' }, {}, 'marbles: line 1 of the recording'],
    ['', {}, { hz: 30 }, 'hz must be left out after a recording, got 30'],
    ['pause world  =', {}, {}, 'row "pause world": after a recording, the rows are key, axis'],
    ['', {}, {}, 'no traced stream named "pres"; it has "presses", "held", "run"'],
  ])('refuses %j %j %j', (row, changes, options, problem) => {
    const after = { recording: record(), game, tick: 0, ...changes };
    expect(() =>
      marbles(`output pres  -\n${row}`, expecting('pres'), { after, ...options }),
    ).toThrow(problem);
  });

  it('counts the values of a list', () => {
    const after = { recording: record(), game, tick: 4 };
    const check = (list: number[]) => () =>
      marbles('output run  0**', (context) => context.output('run', context.traced('run'), list), {
        after,
      });
    check([0.83, 0.83])();
    expect(check([0.83, 1])).toThrow('differs at tick 6 (column 2): expected 1, got 0.83');
    expect(check([0.83])).toThrow('it has 2 of "*", but its list has 1');
  });
});
