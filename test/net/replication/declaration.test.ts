import { createLoop } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { host } from 'tickstream/net';
import { defineSimulation, type Replication, syncTest } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { basics, type Meadow, meadow, RULES, toEntity } from './meadow';

const animals = () =>
  [0, 1].map((seat) => ({ id: seat, seat, at: { x: seat / 3, y: 0 }, plan: 'a' }));

it.each<[Replication<Meadow>, string]>([
  // @ts-expect-error The option is misspelt.
  [{ animals: { visibleto: 'owner' } }, 'game.replicate.animals: unknown option "visibleto"'],
  [{ animals: { visibleTo: 'owner' } }, 'visibleTo needs game.replicate.animals.owner'],
  [{ animals: { position: 'at', visibleTo: { within: 5 } } }, 'Give one viewer: true'],
  [{ animals: { fields: { at: { x: 0 } } } }, 'fields.at.x must be a positive number, got 0'],
  // @ts-expect-error There is no such rule.
  [{ animals: { fields: { plan: 'hidden' } } }, 'fields.plan must be a precision, "never"'],
  [{ animals: { fields: { id: 'never' } } }, "an item's id is sent as it is"],
  // @ts-expect-error A position has two or three coordinates.
  [{ animals: { position: ['seat'] } }, "position must be two or three fields' names"],
])('refuses %j', (replicate, message) => {
  expect(() => meadow(animals, replicate)).toThrow(message);
});

it('refuses names that the state lacks, as the room opens', () => {
  const loop = createLoop({ clock: createNetwork().clock(), hz: 60 });
  // @ts-expect-error The tick is no collection.
  const wrongKey = meadow(animals, { tick: {} });
  expect(() => host(wrongKey, { loop })).toThrow('state.tick must be a list or a table, got 0');

  const wrongColumn = defineSimulation({
    ...basics,
    create: () => ({
      fish: createTable(createHeap({ megabytes: 1 }), { capacity: 4, columns: { plan: 'u8' } }),
    }),
    // @ts-expect-error The column is misspelt.
    replicate: { fish: { fields: { plna: 'never' } } },
    step: (state) => state,
  });
  expect(() => host(wrongColumn, { loop })).toThrow(
    'there is no column "plna". The table has plan',
  );
});

it.each(['never', 'owner'] as const)("refuses %j for the owner's column of a table", (seat) => {
  const loop = createLoop({ clock: createNetwork().clock(), hz: 60 });
  const game = defineSimulation({
    ...basics,
    create: () => ({
      fish: createTable(createHeap({ megabytes: 1 }), { capacity: 4, columns: { seat: 'i8' } }),
    }),
    replicate: { fish: { owner: 'seat', fields: { seat } } },
    step: (state) => state,
  });
  expect(() => host(game, { loop })).toThrow("fish.fields.seat hides the owner's column");
});

it('refuses a precision for an array of bigints', () => {
  const tagged = () => animals().map((each) => ({ ...each, tags: BigInt64Array.of(15n) }));
  const game = meadow(tagged as never, { animals: { fields: { tags: 10 } as object } });
  expect(() => syncTest(game, { ticks: 2 })).toThrow(/a BigInt64Array cannot be rounded/);
});

it('has syncTest find what would go wrong on a client', () => {
  const options = { ticks: 10 };
  const game = meadow(animals);
  expect(() => syncTest(game, options)).not.toThrow();

  const twins = meadow(() => [...animals(), ...animals()]);
  expect(() => syncTest(twins, options)).toThrow(/two items have the id/);

  const readsSecret = defineSimulation({
    ...game,
    step: (state: Meadow) => ({ ...state, tick: state.animals[0]!.plan!.length }),
  });
  expect(() => syncTest(readsSecret, options)).toThrow(/step failed on the view of seat/);

  const roundsPredicted = defineSimulation({
    ...meadow(animals, RULES),
    entities: (state: Meadow) =>
      state.animals.map((each) => ({
        ...toEntity(each),
        id: `animal ${each.id}`,
        predicted: true,
      })),
  });
  expect(() => syncTest(roundsPredicted, options)).toThrow(
    /changes the pose of the entity "animal 1"/,
  );
});
