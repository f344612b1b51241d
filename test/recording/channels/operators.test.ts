import { createLoop } from 'tickstream';
import { createRecorder, recorded, recordedValue, traced } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';

const values = { a: 1, b: 2, c: 3 };

describe.each([
  ['recorded', recorded],
  ['traced', traced],
] as const)('%s', (name, operator) => {
  describe('without a recorder', () => {
    itKeepsTheOperatorRules(() => operator<number>(createLoop(), 'x'), values, values);
  });

  describe('with a recorder', () => {
    const create = () => {
      const loop = createLoop();
      createRecorder(loop);
      return operator<number>(loop, 'x');
    };
    itKeepsTheOperatorRules(create, values, values);
  });

  it('refuses a bad time or name', () => {
    expect(() => operator({} as never, 'x')).toThrow(`${name}: time must be a loop or a timeline`);
    expect(() => operator(createLoop(), '')).toThrow(`${name}: name must be a non-empty string`);
  });
});

it('recordedValue just reads while nothing records or plays', () => {
  const mesh = new (class Mesh {
    name = 'ship';
  })();
  expect(recordedValue(createLoop(), 'mesh', () => mesh)).toBe(mesh);
  expect(() => recordedValue(createLoop(), 'seed', 7 as never)).toThrow('read must be a function');
});
