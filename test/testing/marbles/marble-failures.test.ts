import { config, EMPTY, finalize, map, NEVER, of, scan, throwError } from 'rxjs';
import { inputScript, type MarbleContext, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { failureOf } from '../failure';

const boom = new Error('boom');
const explode = () => {
  throw boom;
};
const messageOf = (...args: Parameters<typeof marbles>) =>
  failureOf(() => marbles(...args)).message;

describe('a failed marble test', () => {
  it('prints every row, marks the first difference and names values without a letter', () => {
    const message = messageOf(
      `
      ticks          --t-t-t
      source hit     -a-ab--
      output health  --9-8--
                         3
      `,
      ({ inTicks, output }) => {
        const hit$ = inTicks('hit', { a: 1, b: 10 });
        output('health', hit$.pipe(scan((health, damage) => health - damage, 10)));
      },
    );
    expect(message)
      .toBe(`marbles: "output health" differs at column 4 (33.33 ms): expected 3, got -2

  ticks          --t-t-t
  source hit     -a-ab--
  output health  --9-8--
                     3
    actual       --9-8--
                     A
                     ^

  health: A = -2`);
  });

  it('heads the report with the earliest of several wrong rows, ticks included', () => {
    const message = messageOf(
      `
      ticks     --t--t-
      output x  ---a---
      `,
      ({ loop, output }) => output('x', loop.tick$, () => 'a'),
      { step: 20 },
    );
    expect(message).toBe(`marbles: "output x" differs at column 2 (20 ms): expected nothing, got "a"

  ticks     --t--t-
    actual  --t-t-t
                ^
  output x  ---a---
    actual  --a-a-a
              ^`);
  });

  it.each([
    ['a', of({ at: { x: -0 } }), 'expected value.at.x to be 0, got -0'],
    ['1', of('1'), 'expected 1, got "1"'],
    ['a', NEVER, 'expected { at: { x: 0 } }, got nothing'],
    ['-', EMPTY, 'expected nothing, got completion'],
    ['|', NEVER, 'expected completion, got nothing'],
    ['#', EMPTY, 'expected an error, got completion'],
    ['-', throwError(() => boom), 'expected nothing, got the error Error: boom'],
  ])('explains why %s does not match', (mark, stream, reason) => {
    const message = messageOf(`output x  ${mark}`, ({ output }) => {
      output<unknown>('x', stream, { a: { at: { x: 0 } } });
    });
    expect(message.split('\n')[0]).toBe(
      `marbles: "output x" differs at column 0 (0 ms): ${reason}`,
    );
  });

  it("keeps a pipeline's error as the cause, and rejects another error than the table's", () => {
    const error = failureOf(() =>
      marbles('output x  -#', ({ loop, output }) => {
        output<unknown>('x', loop.tick$.pipe(map(explode)), { '#': new Error('bang') });
      }),
    );
    expect(error.cause).toBe(boom);
    expect(error.message).toContain(
      'expected Error { message: "bang" }, got the error Error: boom',
    );
  });

  it.each<[string, string, (context: MarbleContext) => unknown]>([
    ['set-up', 'in set-up', explode],
    ['a side pipeline', 'by 16.67 ms', ({ loop }) => loop.tick$.pipe(map(explode)).subscribe()],
    ['a subscriber', 'by 0 ms', ({ loop }) => loop.frame$.subscribe(explode)],
    ['an input handler', 'by 33.33 ms', ({ input$ }) => input$.subscribe(explode)],
    ['a timer', 'by 33.33 ms', ({ loop }) => loop.scheduler.schedule(explode, 20)],
    ['clean-up', 'in clean-up', ({ loop }) => loop.tick$.pipe(finalize(explode)).subscribe()],
  ])('comes of an uncaught error in %s', (_, when, plant) => {
    const error = failureOf(() =>
      marbles('key KeyA  --v\noutput x  ---', (context) => {
        context.input$.subscribe();
        context.output('x', NEVER);
        plant(context);
      }),
    );
    expect(error.message).toMatch(new RegExp(`^marbles: uncaught ${when}: .*boom`, 's'));
    expect(config.useDeprecatedSynchronousErrorHandling).toBe(false);
  });

  it("does not take a projection's error for the stream's", () => {
    const message = messageOf('output x  -#', ({ loop, output }) => {
      output('x', loop.tick$, explode);
    });
    expect(message).toBe(
      'marbles: uncaught by 16.67 ms: Error: boom\n    in an unnamed slot (logic phase) of "loop" at tick 0',
    );
  });
});

describe('a malformed marble test', () => {
  const silent = ({ output }: MarbleContext) => output('x', NEVER);

  it.each([
    ['frames    f-g', 'row "frames", column 2: got "g", but this row takes f'],
    ['frames    -ff', 'row "frames", column 0: the first column needs a frame'],
    ['frames    ff', 'row "frames", column 2: the last column needs a frame'],
    ['ticks    -tt', `row "ticks", column 0: it must start right below the first row's`],
    ['key KeyA  -^-', 'row "key KeyA", column 1: got "^", but the key is up'],
    ['key KeyA  v-v', 'row "key KeyA", column 2: got "v", but the key is down'],
    ['source s  |-a', `row "source s", column 2: "a" comes after the stream's end`],
    ['source s  (ab)', 'row "source s", column 0: got "(", but this row takes values stacked'],
    ['source s  -\ta', 'row "source s", column 1: a tab has no fixed width; use spaces'],
    ['source s  -a-', `row "source s": the test never calls source('s')`],
    ['output y  ---', `row "output y": the test never calls output('y')`],
    ['output x  ---', 'row "output x": there are two rows with this label'],
    ['output    ---', 'row "output": it needs a name, and then its columns'],
    ['clicks    -a-', 'row "clicks": a row starts with one of frames, ticks, key, axis, stick'],
  ])('rejects %j', (row, problem) => {
    expect(messageOf(`output x  ---\n${row}`, silent)).toContain(`marbles: ${problem}`);
  });

  it('rejects a test that expects nothing', () => {
    expect(messageOf('ticks  -tt', () => {})).toBe(
      'marbles: the diagram has no output row, so it expects nothing',
    );
    expect(messageOf('output x  ---', () => {})).toContain("never calls output('x')");
  });

  it('rejects a missing row, a mark without a value, late input and an async set-up', () => {
    expect(messageOf('output y  -', silent)).toContain('"output x": the diagram has no such row');
    expect(messageOf('output x  -b', ({ output }) => output('x', of(1), { a: 1 }))).toContain(
      `row "output x", column 1: "b" is not in the row's table of values`,
    );
    expect(messageOf('output x  --', silent, { input: inputScript().tap('KeyA', 99) })).toBe(
      "marbles: input must be within the diagram's 16.67 ms, got 99",
    );
    const late = (() => Promise.resolve()) as () => void;
    expect(messageOf('output x  -', late)).toBe('marbles: setUp must not be async');
  });
});
