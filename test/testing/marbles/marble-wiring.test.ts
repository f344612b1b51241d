import { NEVER, switchMap, timer } from 'rxjs';
import { inputScript, type MarbleContext, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

const idle = ({ loop, output }: MarbleContext) => {
  loop.timeline('world');
  output('o', NEVER);
};
const diagram = (label: string, marks: string) =>
  `${label.padEnd(20)}${marks}\n${'output o'.padEnd(20)}----`;

describe('a marble test that is not wired to its diagram', () => {
  it('fails if input is sent and nothing subscribes', () => {
    const problem = 'marbles: input was sent, but nothing subscribed to input$';
    expect(() => marbles(diagram('key Space', '-x--'), idle)).toThrow(problem);
    const input = inputScript().tap('Space', 5);
    expect(() => marbles('output o ----', idle, { input })).toThrow(problem);
    expect(() => marbles(diagram('key Space', '----'), idle)).not.toThrow();
  });

  it('refuses an unknown option', () => {
    expect(() => marbles('output o --', idle, { script: inputScript() } as never)).toThrow(
      'marbles: unknown option "script"; it takes input, values, column, rollback, hz, step, maxDelta, stall, after',
    );
  });

  it.each([
    ['pause', 'wrold', '-==='],
    ['pause', 'wrold', '----'],
    ['scale', 'world/foes', '-h--'],
    ['scale', 'real/world', '-h--'],
    ['ticks', 'wrold', '-ttt'],
  ])('refuses the row %s %s %s', (kind, path, marks) => {
    expect(() => marbles(diagram(`${kind} ${path}`, marks), idle)).toThrow(
      `row "${kind} ${path}": the test never makes the timeline "${path}"; it has loop, real, world`,
    );
  });

  it('takes a timeline that the test makes after its row has begun', () => {
    marbles(
      `
      pause world/foes  -====--
      output o          -----tt
      `,
      ({ loop, output }) => {
        const foes = () => loop.timeline('world').timeline('foes').tick$;
        output('o', timer(40, loop.scheduler).pipe(switchMap(foes)), () => 't');
      },
    );
  });

  it('takes a timeline that is gone by the end', () => {
    marbles(diagram('pause loop/level', '-=--'), ({ loop, output }) => {
      const level = loop.timeline('level');
      timer(40, loop.scheduler).subscribe(() => level.dispose());
      output('o', NEVER);
    });
  });
});
