import { createHeap, createTable } from 'tickstream/columns';
import { createRandom, hashData } from 'tickstream/math';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { SimulationRunner, RunnerSnapshot } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';

/** Grows, shrinks and clears a table, with saves, loads and trips over the wire in between. */
function churn(capacity: number, simd: boolean) {
  const heap = createHeap({ megabytes: 1, simd });
  const ids: number[] = [];
  const game = defineSimulation({
    id: 'churn',
    version: 1,
    hz: 60,
    seats: 1,
    input: inputLayout({ add: field.int(0, 90), remove: field.int(0, 90), clear: field.held() }),
    create: () => ({ rows: createTable(heap, { capacity, pose: true, columns: { hp: 'u8' } }) }),
    step({ rows }, [seat], { random }) {
      const { add, remove, clear } = seat!.input;
      for (let i = 0; i < add && rows.count < capacity; i++) ids.push(rows.add({ x: i, hp: add }));
      for (let i = 0; i < remove && rows.count; i++) {
        rows.remove(rows.idAt(random.int(0, rows.count - 1)));
      }
      if (clear) rows.clear();
      return { rows };
    },
  });
  const runner = new SimulationRunner('test', requireSimulation('test', game), 3);
  const random = createRandom(capacity);
  const snapshots = [0, 1, 2, 3].map(() => runner.save());
  const checksums: number[] = [];
  for (let round = 0; round < 300; round++) {
    const clear = random.int(0, 40) === 0;
    runner.step([{ add: random.int(0, 90), remove: random.int(0, 60), clear }]);
    const index = random.int(0, 3);
    const snapshot = snapshots[index]!;
    const action = random.int(0, 9);
    if (action < 4) snapshots[index] = runner.save(snapshot);
    else if (action === 4) runner.load(snapshot);
    else if (action === 5) {
      const sent = decode(encode(runner.store.toData(snapshot.saved)));
      runner.load(new RunnerSnapshot(runner, snapshot.meta, runner.store.fromData(sent)));
    }
    checksums.push(runner.checksum(), runner.checksum(snapshots[index]));
  }
  return [capacity, ids.length, ids.at(-1), hashData(ids), hashData(checksums)].join(' ');
}

// Replay files depend on these values. Never update them.
it('hands out the ids and checksums that replays hold', () => {
  const play = (simd: boolean) => [1, 6, 64, 129, 5000].map((capacity) => churn(capacity, simd));
  const results = play(true);
  expect(play(false)).toEqual(results);
  expect(results).toEqual([
    '1 288 100 110536958 1007060467',
    '6 1624 600 1612073163 1148591297',
    '64 8646 3279 1243437927 429532014',
    '129 10071 5655 241649470 4228866176',
    '5000 13524 9468 3004723737 2193547161',
  ]);
});
