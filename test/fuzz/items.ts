import { createHeap, createTable } from 'tickstream/columns';
import type { Random } from 'tickstream/math';
import { defineSimulation } from 'tickstream/sim';
import { ItemTracker, readItems, readView, RoomItems, Viewpoint } from '../../src/net/snapshots';
import { requireSimulation } from '../../src/sim/definition';
import { SimulationRunner } from '../../src/sim/runner';
import { basics } from '../net/replication/meadow';
import { damage, pick } from './forgery';

const birdsAt = (tick: number) =>
  Array.from({ length: 6 }, (_, n) => ({
    id: `bird ${n + tick}`,
    at: { x: n + tick / 3, y: n },
    song: [n, tick, { isLoud: n > 2 }],
    ...(n % 2 && { nest: {}, weight: tick / 7, mate: null }),
  }));

const shore = defineSimulation({
  ...basics,
  create: () => ({
    birds: birdsAt(0),
    crabs: createTable(createHeap({ megabytes: 1, simd: false }), {
      capacity: 100,
      columns: { x: 'f32', y: 'f64', legs: 'u8' },
    }),
  }),
  replicate: {
    birds: { position: 'at', fields: { at: 0.01 } },
    crabs: { position: ['x', 'y'], fields: { x: 0.5 } },
  },
  step({ crabs }, _, { tick }) {
    for (let n = 0; n < 3; n++) crabs.add({ x: tick, y: n / 3, legs: 8 });
    crabs.remove(crabs.idAt(0));
    crabs.columns.x[1]!++;
    return { birds: birdsAt(tick), crabs };
  },
});

/** Returns a check that damages the items of a snapshot, and takes them as far as a client would. */
export function damagedItems(): (random: Random) => unknown {
  const runner = new SimulationRunner('fuzz', requireSimulation('fuzz', shore), 1);
  const roomItems = RoomItems.of(runner as SimulationRunner)!;
  const { rules, writer } = roomItems;
  const viewpoint = new Viewpoint(runner as SimulationRunner, 0, false, roomItems);
  const [first, second] = [0, 1].map(() => (runner.step(), viewpoint.snapshot()));
  const whole = writer.write(undefined, first!.selection!).slice();
  const delta = writer.write(first!.selection, second!.selection!).slice();
  const base = readItems(rules, undefined, whole);

  return (random) => {
    const tracker = new ItemTracker(shore.hz);
    tracker.add(1, base);
    const received = readItems(rules, base, damage(random, pick(random, [whole, delta])));
    const { known, drawn = known } = tracker.add(2, received);
    return runner.checksum(readView(runner as SimulationRunner, 2, second!.data, 0, drawn));
  };
}
