import { NEVER } from 'rxjs';
import { axis, createActions, withActions } from 'tickstream';
import { type MarbleOptions, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { failureOf } from '../failure';

/** What some rows send, as [column, control, value]. */
function sentBy(rows: string, options: MarbleOptions = {}): [number, string, number][] {
  const sent: [number, string, number][] = [];
  marbles(
    `output o        -\n${rows}`,
    ({ input$, output }) => {
      input$.subscribe(({ control, value, timeStamp }) =>
        sent.push([timeStamp! / 10, control, value]),
      );
      output('o', NEVER);
    },
    { column: 10, ...options },
  );
  return sent;
}

describe('an axis row', () => {
  it('sends each change of direction and amount, and 0 for an empty column', () => {
    expect(sentBy('axis PadLeftX   ->>5<<-\n                    3')).toEqual([
      [1, 'PadLeftX', 1],
      [3, 'PadLeftX', 0.5],
      [4, 'PadLeftX', -0.3],
      [5, 'PadLeftX', -1],
      [6, 'PadLeftX', 0],
    ]);
  });

  it('sends a move in each column of a relative control', () => {
    expect(sentBy('axis MouseX     -33-<a', { values: { MouseX: { a: 250 } } })).toEqual([
      [1, 'MouseX', 3],
      [2, 'MouseX', 3],
      [4, 'MouseX', -10],
      [5, 'MouseX', 250],
    ]);
  });

  it('reaches the actions', () => {
    marbles(
      `
      axis PadRT  --4>>a--
      output gas  -0499300
      `,
      ({ loop, input$, output }) => {
        const controls = { gas: axis(['PadRT'], { deadZone: 0 }) };
        const actions = createActions(loop, controls, { input: input$ });
        output('gas', loop.tick$.pipe(withActions(actions)), ([, { gas }]) => Math.round(gas * 9));
      },
      { values: { PadRT: { a: 0.35 } } },
    );
  });
});

describe('a stick row', () => {
  const D = Math.SQRT1_2;
  it.each([
    ['>', 1, 0],
    ['9', D, D],
    ['^', 0, 1],
    ['7', -D, D],
    ['<', -1, 0],
    ['1', -D, -D],
    ['v', 0, -1],
    ['3', D, -D],
    ['a', 0.25, -0.125],
  ])('reads %s as %d, %d', (mark, x, y) => {
    const sent = sentBy(`stick PadLeft   ${mark}`, {
      values: { PadLeft: { a: { x: 0.25, y: -0.125 } } },
    });
    const expected = [
      [0, 'PadLeftX', x],
      [0, 'PadLeftY', y],
    ];
    expect(sent).toEqual(expected.filter(([, , value]) => value));
  });

  it('takes an amount below the direction, and a name in quotes', () => {
    expect(sentBy('stick "a // b"  ^- // up\n                4')).toEqual([
      [0, 'a // bY', 0.4],
      [1, 'a // bY', 0],
    ]);
  });
});

describe('a bad axis or stick', () => {
  it.each<[string, unknown, string]>([
    ['axis PadRT      -^', {}, 'row "axis PadRT", column 1: got "^", which is not in values'],
    ['stick PadLeft   5', {}, 'column 0: got "5", which is not in values, and a stick takes'],
    ['stick Pad       >-\n                99', {}, 'column 1: "9" has no direction above it'],
    ['stick Pad       >\naxis PadX       >', {}, 'the row "stick Pad" draws PadX too'],
    ['axis PadRT      a', { PadLT: { a: 1 } }, 'values has "PadLT", which is no axis or stick row'],
    ['axis PadRT      a', { PadRT: { a: NaN } }, 'values.PadRT.a must be a finite number, got NaN'],
    ['stick Pad       a', { Pad: { a: { x: 1 } } }, 'values.Pad.a.y must be a finite number'],
    ['axis "a\\q"      >', {}, 'a name in quotes must be a JSON string'],
  ])('is refused: %j', (rows, values, problem) => {
    expect(failureOf(() => sentBy(rows, { values } as MarbleOptions)).message).toContain(problem);
  });
});
