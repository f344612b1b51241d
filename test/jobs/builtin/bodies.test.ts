import fc from 'fast-check';
import { createHeap, createTable, type RowValues } from 'tickstream/columns';
import { aheadColumns, applyForce, bodyColumns, spinColumns } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { usePools } from '../rig';

const { start, ready } = usePools();
const columns = { ...bodyColumns, ...spinColumns, ...aheadColumns };
const heaps = { simd: createHeap(), plain: createHeap({ simd: false }) };
const weightless = { deltaSeconds: 0.5, gravity: { x: 0, y: 0, z: 0 }, ground: -Infinity };

function createBodies(heap: keyof typeof heaps, rows: RowValues[]) {
  const table = createTable(heaps[heap], { capacity: rows.length, pose: true, columns });
  for (const row of rows) table.add(row);
  const read = (...names: (keyof typeof table.columns)[]) =>
    names.map((name) => table.columns[name][0]!);
  return { table, read };
}

describe.each(['simd', 'plain'] as const)('bodies, %s', (heap) => {
  const fourOf = (row: RowValues) => createBodies(heap, Array(4).fill(row));

  it('take forces over their mass, for one step', () => {
    const { pool } = start();
    const { table, read } = fourOf({ mass: 4, vz: 1 });
    applyForce(table, table.idAt(0), { x: 8, y: 0, z: 0 });
    applyForce(table, table.idAt(0), { x: 8, y: -8, z: 0 });
    for (let i = 0; i < 2; i++) pool.schedule('moveBodies', table, weightless).complete();
    expect(read('vx', 'vy', 'x', 'y', 'z', 'fx', 'fy')).toEqual([2, -1, 2, -1, 1, 0, 0]);
  });

  it('fall, bounce to 0.8² of their height, and come to rest on their radius', () => {
    const { pool } = start();
    const { table, read } = fourOf({ mass: 2, y: 10.5, radius: 0.5 });
    const heights = Array.from({ length: 4000 }, () => {
      pool.schedule('moveBodies', table, { deltaSeconds: 1 / 240 }).complete();
      return read('y')[0]! - 0.5;
    });
    const landing = heights.indexOf(0);
    expect(landing / 240).toBeCloseTo(Math.sqrt(20 / 9.81), 1);
    expect(Math.max(...heights.slice(landing))).toBeCloseTo(6.4, 1);
    expect(Math.min(...heights)).toBe(0);
    expect(new Set(heights.slice(-100))).toEqual(new Set([0]));
  });

  it('without mass or inertia just keep their velocity', () => {
    const { pool } = start();
    const { table, read } = fourOf({ vy: -2, fx: 5, tx: 5 });
    pool.schedule('moveBodies', table, { deltaSeconds: 1 }).complete();
    pool.schedule('turnBodies', table, { deltaSeconds: 1 }).complete();
    expect(read('x', 'y', 'vy', 'qw')).toEqual([0, -2, -2, 1]);
  });

  it("take torques over their inertia, and turn about the world's axes", () => {
    const { pool } = start();
    const half = Math.SQRT1_2;
    const { table, read } = fourOf({ x: 1, inertia: 2 / 60, qx: half, qw: half });
    applyForce(table, table.idAt(0), { x: Math.PI, y: 0, z: 0 }, { x: 1, y: 0, z: 1 });
    for (let i = 0; i < 60; i++)
      pool.schedule('turnBodies', table, { deltaSeconds: 1 / 60 }).complete();
    // A quarter turn about x, and then one about y.
    const expected = [Math.PI / 2, 0, 0.5, 0.5, -0.5, 0.5].map((value) => expect.closeTo(value, 5));
    expect(read('wy', 'ty', 'qx', 'qy', 'qz', 'qw')).toEqual(expected);
  });
});

describe('any bodies', () => {
  const number = fc.integer({ min: -9999, max: 9999 }).map((value) => value / 997);
  const names = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw', ...Object.keys(columns)];
  const body = fc.record(Object.fromEntries(names.map((name) => [name, number])));
  const bodies = fc.array(body, { minLength: 1, maxLength: 50, size: 'max' });
  const step = fc.record({
    deltaSeconds: fc.constantFrom(0, 1 / 60, 0.1),
    gravity: fc.record({ x: number, y: number, z: number }),
    ground: number,
  });

  it('end with the same bits in SIMD on several threads as in JavaScript on one', async () => {
    const { pool } = await ready();
    const property = fc.property(
      bodies,
      step,
      fc.integer({ min: 1, max: 20 }),
      (rows, args, batch) => {
        const [simd, plain] = (['simd', 'plain'] as const).map((heap) => {
          const { table } = createBodies(heap, rows);
          const options = heap === 'simd' ? { batch, inline: 0 } : { inline: Infinity };
          pool.schedule('predictBodies', table, { ...args, ticks: 9 }, options).complete();
          for (let i = 0; i < 9; i++) {
            const turning = pool.schedule('turnBodies', table, args, options);
            pool.schedule('moveBodies', table, args, options).complete();
            turning.complete();
          }
          return Object.fromEntries(
            Object.entries(table.columns).map(([name, all]) => [name, [...all]]),
          );
        });
        expect(simd).toEqual(plain);
        expect([simd!.aheadX, simd!.aheadY, simd!.aheadZ]).toEqual([simd!.x, simd!.y, simd!.z]);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it('refuse bad steps and forces, and change nothing', () => {
    const { pool } = start();
    const { table, read } = createBodies('simd', [{ mass: 1, y: 5 }]);
    const move = (args: unknown) => () => pool.schedule('moveBodies', table, args as never);
    expect(move(16)).toThrow('moveBodies: the arguments must be an object, got 16');
    expect(move({ delta: 16 })).toThrow('deltaSeconds must be a finite number from 0 up');
    expect(move({ deltaSeconds: 1, gravity: { y: -1 } })).toThrow('gravity.x must be a finite');
    expect(move({ deltaSeconds: 1, ground: NaN })).toThrow('ground must be a finite number');
    expect(() => pool.schedule('predictBodies', table, { deltaSeconds: 1, ticks: 1e9 })).toThrow(
      'predictBodies: ticks must be at most 10000',
    );
    const force = { x: 1, y: 0, z: 0 };
    expect(() => applyForce(table, 0, force)).toThrow('applyForce: id must be the id of a row');
    expect(() => applyForce(table, table.idAt(0), force, { ...force, z: NaN })).toThrow('at.z');
    const points = createTable(heaps.simd, { capacity: 1, pose: true, columns: bodyColumns });
    expect(() => applyForce(points, points.add(), force, force)).toThrow('with the spinColumns');
    expect(read('y', 'fx')).toEqual([5, 0]);
  });
});
