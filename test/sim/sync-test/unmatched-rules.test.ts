import { createHeap, createTable } from 'tickstream/columns';
import { defineSimulation, field, inputLayout, syncTest } from 'tickstream/sim';
import { expect, it } from 'vitest';

const input = inputLayout({ run: field.held() });
const base = { id: 'spies', version: 1, hz: 60, seats: 2, input };
const options = { ticks: 10, inputs: () => ({ run: false }) };

interface State {
  spies: object[];
}

/** The rules are untyped, as they are in plain JavaScript. */
const spiesWith = (rules: object) =>
  defineSimulation({
    ...base,
    create: (): State => ({
      spies: [{ id: 1, seat: 0, secret: 'a', homeTown: 'b', bag: [{ name: 'c', code: 'd' }] }],
    }),
    replicate: { spies: rules },
    step: ({ spies }, _, { tick }) => ({
      spies: tick === 5 ? [...spies, { id: 2, disguise: 'e' }] : spies.slice(0, 1),
    }),
  });

it('warns of a misspelt rule, and suggests the field', () => {
  expect(syncTest(spiesWith({ fields: { secert: 'never' } }), options).warnings).toEqual([
    {
      name: 'replicate',
      tick: 0,
      message:
        'replicate.spies.fields has a rule for "secert", a field that no item ever had, ' +
        'so the rule hid and rounded nothing. Did you mean "secret"?',
    },
  ]);
});

it.each<[object, RegExp]>([
  [{ fields: { hometown: 'never' } }, /"hometown".*Did you mean "homeTown"\?$/],
  [{ fields: { bag: { cod: 'never' } } }, /fields\.bag has .* "cod".*Did you mean "code"\?$/],
  [{ fields: { bags: { code: 'never' } } }, /^[^\n]*"bags".*Did you mean "bag"\?$/],
  [{ fields: { 'bag.code': 'never' } }, /"bag\.code".*Nest the rules/],
  [{ fields: { secret: { code: 'never' } } }, /fields\.secret has .* "code".*Check the name/],
  [{ fields: { secret: 'never', secrets: 'never' } }, /"secrets".*Check the name/],
  [{ fields: { toString: 0.5 } }, /"toString".*Check the name/],
  [{ owner: 'saet' }, /spies\.owner is "saet".*Did you mean "seat"\?$/],
  [{ fields: { secrt: 'never', disguse: 'never' } }, /"secret"\?\n.*"disguise"\?$/],
])('warns of %j', (rules, message) => {
  const { warnings } = syncTest(spiesWith(rules), options);
  expect(warnings.map((warning) => warning.message)).toEqual([expect.stringMatching(message)]);
});

it('accepts a field that one item has for one tick, or that only a view adds', () => {
  const fields = { secret: 'owner', disguise: 'never', bag: { code: 'never' }, heat: 1, fame: 1 };
  const game = defineSimulation({
    ...spiesWith({ owner: 'seat', fields }),
    view: ({ spies }: State) => ({ spies: spies.map((spy) => ({ ...spy, heat: 0.5 })) }),
    spectatorView: ({ spies }: State) => ({ spies: spies.map((spy) => ({ ...spy, fame: 0.5 })) }),
  });
  expect(syncTest(game, options).warnings).toEqual([]);
});

it("accepts a table's columns, even while it has no rows", () => {
  const columns = { seat: 'i8', x: 'f32' } as const;
  const game = defineSimulation({
    ...base,
    create: () => ({ fish: createTable(createHeap({ megabytes: 1 }), { capacity: 4, columns }) }),
    replicate: { fish: { owner: 'seat', fields: { x: 0.1 } } },
    step: (state) => state,
  });
  expect(syncTest(game, options).warnings).toEqual([]);
});
