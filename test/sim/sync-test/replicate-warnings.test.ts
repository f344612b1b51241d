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

it.each<[string, object, RegExp]>([
  [
    'a view that moves the list',
    { view: (state: State) => ({ board: state }), step: (state: State) => state },
    /^state\.spies is sent within "board" at tick 1,/,
  ],
  [
    'a view that repeats an item',
    { view: (state: State) => ({ ...state, me: state.spies[0] }) },
    /^An item of state\.spies is sent within "me"/,
  ],
  [
    "a spectator's view that repeats an item",
    { spectatorView: (state: State) => ({ ...state, best: [state.spies[0]] }) },
    /^An item of state\.spies is sent within "best"/,
  ],
  [
    'a state that repeats an item',
    { step: ({ spies }: State) => ({ spies, leader: spies[0] }) },
    /^An item of state\.spies is sent within "leader"/,
  ],
])('warns of %s past the rules', (_, members, message) => {
  const game = defineSimulation({
    ...spiesWith({ fields: { bag: { code: 'never' } } }),
    ...members,
  });
  expect(syncTest(game, options).warnings).toEqual([
    { name: 'stray items', tick: 1, message: expect.stringMatching(message) },
  ]);
});

it("accepts a view that repeats a player's own item, if the owner may see all of it", () => {
  const game = defineSimulation({
    ...spiesWith({ owner: 'seat', fields: { secret: 'owner' } }),
    view: (state: State, seat) => ({ ...state, me: seat ? null : state.spies[0] }),
  });
  expect(syncTest(game, options).warnings).toEqual([]);
});
