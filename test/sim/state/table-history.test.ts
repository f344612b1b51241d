import { createHeap, createTable } from 'tickstream/columns';
import { copyState, defineSimulation, simulate } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { input } from '../games';

it("a driver's history holds a large table's live rows, and a copy of a past state is whole", () => {
  const heap = createHeap({ megabytes: 11, simd: false });
  const game = defineSimulation({
    id: 'rain',
    version: 1,
    hz: 100,
    seats: 1,
    input,
    create: () => ({ drops: createTable(heap, { capacity: 100_000, pose: true }) }),
    step(state, _, { tick }) {
      state.drops.add({ x: tick });
      return state;
    },
  });
  const { loop, tick } = startLoop();
  const states = record(simulate(game, { loop, historyTicks: 4 }).state$);
  tick(11);
  const { previous } = states.values.at(-1)!;
  expect([previous.drops.count, previous.drops.columns.x[9]]).toEqual([10, 10]);
  expect(previous.drops.columns.x.buffer.byteLength).toBeLessThan(4000);

  const { drops } = copyState(previous);
  while (drops.count < 1000) drops.add();
  expect(drops.columns.x[9]).toBe(10);
});
