import { NEVER, type Observable } from 'rxjs';
import { createLoop } from 'tickstream';
import { type Client, host, predict, rollback, type Room } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { expect, expectTypeOf, test } from 'vitest';
import { record } from '../../support/loops';

const basics = {
  id: 'ranked',
  version: 1,
  hz: 60,
  seats: 2,
  input: inputLayout({ run: field.held() }),
  create: () => ({}),
  step: (state: object) => state,
};
const ranked = defineSimulation({
  ...basics,
  result(data) {
    const { winner } = data as { winner?: unknown };
    if (typeof winner !== 'string') throw new Error('it names no winner');
    return { winner: winner.trim() };
  },
});

function startNetwork() {
  const network = createNetwork({ seed: 1 });
  const startLoop = () => {
    const loop = createLoop({ clock: network.clock(), hz: 60 });
    loop.start();
    return loop;
  };
  return { network, startLoop };
}

test("a game's parser checks a room's result, and gives it its type", () => {
  const { network, startLoop } = startNetwork();
  const room = host(ranked, { loop: startLoop() });
  const server = network.route({ latency: 20 }).to((far) => room.accept(far));
  const match = predict(ranked, { loop: startLoop(), server, token: null });
  const results = [record(room.result$), record(match.result$)];
  network.run(300);
  // @ts-expect-error The result has the parser's type.
  expect(() => room.end({ winner: 7 })).toThrow(
    'room.end: the result was refused: it names no winner',
  );
  room.end({ winner: ' Ada ' });
  network.run(300);
  expect(results.map(({ values }) => values)).toEqual([[{ winner: 'Ada' }], [{ winner: 'Ada' }]]);
  expectTypeOf(match.result$).toEqualTypeOf<Observable<{ winner: string }>>();
  expectTypeOf(room.result$).toEqualTypeOf<Observable<{ winner: string }>>();
  expectTypeOf(room).toExtend<Room<object>>();
  expectTypeOf(match).toExtend<Client<object, { run: boolean }>>();
});

test("a game's parser checks the result of a peer that hosts", () => {
  const { startLoop } = startNetwork();
  const match = rollback(ranked, { loop: startLoop(), peers: { guest$: NEVER } });
  const results = record(match.result$);
  // @ts-expect-error The result has the parser's type.
  expect(() => match.end({})).toThrow('match.end: the result was refused: it names no winner');
  match.end({ winner: ' Ada ' });
  expect(results.values).toEqual([{ winner: 'Ada' }]);
  expectTypeOf(match.result$).toEqualTypeOf<Observable<{ winner: string }>>();
});

test('a result is unknown without a parser, and the parser must be one', () => {
  const room = host(defineSimulation(basics), { loop: startNetwork().startLoop() });
  expectTypeOf(room.result$).toEqualTypeOf<Observable<unknown>>();
  room.dispose();
  expect(() => defineSimulation({ ...basics, result: 7 as never })).toThrow(
    'defineSimulation: game.result must be a function or a Standard Schema, got 7',
  );
});
