import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { createHeap, createTable, type RowId } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { type Batch, createBatcher } from '../../../src/columns/instancing/batcher';
import { levelAt } from '../../../src/columns/instancing/levels';
import { alphas, babylonMatrix, between, crowds, heaps, idsOf } from './crowds';
import { largestGap, lineOf, plainView, tableOf } from './crowds';

const options = { levels: 5, color: false, simd: true };
const levelOf = (batches: readonly Batch[], id: number) =>
  batches.findIndex((batch) => idsOf(batch).includes(id));

describe.each(heaps)('a batcher (%s)', (_name, heap) => {
  it("gives each instance its row's matrix, colour and id", () => {
    const levels = fc.integer({ min: 1, max: 6 });
    const property = fc.property(crowds, alphas, levels, (moves, alpha, levels) => {
      const table = tableOf(heap, moves);
      const batcher = createBatcher('test', table, { levels, color: true, simd: true });
      const batches = batcher.run({ ...plainView, alpha });
      expect([batcher.simd, batches.length]).toEqual([heap.simd, levels]);
      expect(batches.flatMap(idsOf)).toHaveLength(moves.length);

      moves.forEach((move, row) => {
        const matrix = babylonMatrix(move, alpha);
        const level = levelAt(plainView, matrix.getTranslation().length(), -1);
        const { ids, matrices, colors } = batches[Math.min(level, levels - 1)]!;
        const index = ids.indexOf(table.idAt(row));
        expect(largestGap(matrices.subarray(index * 16), matrix.asArray())).toBeLessThan(1e-3);
        const color = [row / 64, 1 - row / 255, 1, 1];
        expect(largestGap(colors!.subarray(index * 4), color)).toBeLessThan(1e-6);
      });
      batcher.dispose();
      table.dispose();
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('follows the rule for levels while rows move, come and go', () => {
    const frame = fc.record({ moves: fc.array(between(-6, 6)), replace: fc.nat(10) });
    const property = fc.property(fc.array(frame, { minLength: 20 }), (frames) => {
      const table = lineOf(heap, [9, 10, 11, 24, 26, 27, 48, 52, 95, 100, 105]);
      const batcher = createBatcher('test', table, options);
      const model = new Map<number, number>();
      for (const { moves, replace } of frames) {
        const batches = batcher.run(plainView);
        const { x } = table.columns;
        for (let row = 0; row < table.count; row++) {
          const id = table.idAt(row);
          model.set(id, levelAt(plainView, Math.abs(x[row]!), model.get(id) ?? -1));
          expect(levelOf(batches, id)).toBe(model.get(id));
          x[row]! += moves[row] ?? 0;
        }
        const place = x[replace]!;
        table.remove(table.idAt(replace));
        table.add({ x: place });
      }
      batcher.dispose();
      table.dispose();
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it("puts the rows that Babylon's determinant calls mirrored last in their level", () => {
    const scale = fc.constantFrom(-2, -0.5, 0.5, 2);
    const row = fc.record({ x: fc.integer({ min: 0, max: 120 }), sx: scale, sy: scale, sz: scale });
    const property = fc.property(fc.array(row, { maxLength: 40, size: 'max' }), (rows) => {
      const table = createTable(heap, { capacity: 40, pose: true });
      for (const values of rows) table.add(values);
      const batcher = createBatcher('test', table, options);
      const batches = batcher.run(plainView);
      expect(new Set(batches.flatMap(idsOf)).size).toBe(rows.length);
      for (const { count, mirrored, matrices, ids } of batches) {
        for (let index = 0; index < count; index++) {
          const matrix = Matrix.FromArray(matrices, index * 16);
          expect(matrix.determinant() < 0).toBe(index >= count - mirrored);
          expect(matrix.m[12]).toBe(rows[table.rowOf(ids[index] as RowId)]!.x);
        }
      }
      batcher.dispose();
      table.dispose();
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('keeps its views until a level outgrows its part', () => {
    const table = lineOf(heap, Array<number>(100).fill(5));
    const batcher = createBatcher('test', table, options);
    const batches = batcher.run(plainView);
    const { matrices } = batches[1]!;
    table.columns.x.fill(20, 0, 3);
    expect(batcher.run(plainView)).toBe(batches);
    expect(batches[1]!.matrices).toBe(matrices);

    table.columns.x.fill(20, 0, 99);
    expect(batcher.run(plainView).map(({ count }) => count)).toEqual([1, 99, 0, 0, 0]);
    expect([batches[0]!.matrices[12], batches[1]!.matrices[98 * 16 + 12]]).toEqual([5, 20]);
    expect([...batches[2]!.bounds]).toEqual([0, 0, 0, 0, 0, 0]);
  });

  it('has room for 16 levels, and takes colours from any columns', () => {
    const table = createTable(heap, { capacity: 16, pose: true, columns: { v: 'f32', o: 'u8' } });
    const distances = Array.from({ length: 15 }, (_, line) => line + 1);
    for (let x = 0; x < 16; x++) table.add({ x, v: 0.5, o: 51 });
    const color = ['v', 'x', 'v', 'o'];
    const batcher = createBatcher('test', table, { ...options, levels: 16, color });
    batcher.run({ ...plainView, distances }).forEach(({ count, colors }, level) => {
      expect(count).toBe(1);
      expect(largestGap(colors!, [0.5, level, 0.5, 0.2])).toBeLessThan(1e-6);
    });
  });

  it('keeps a NaN out of the bounds', () => {
    const table = lineOf(heap, [2, 0, 4]);
    table.columns.x[1] = NaN;
    const [near] = createBatcher('test', table, options).run(plainView);
    expect(largestGap(near!.bounds, [1, -1, -1, 5, 1, 1])).toBeLessThan(0.01);
  });
});

describe('createBatcher', () => {
  const heap = createHeap({ megabytes: 1 });

  it('gives its space back, and then refuses to run', () => {
    const table = lineOf(heap, [1]);
    const { free } = heap;
    const batcher = createBatcher('draw', table, options);
    expect(heap.free).toBeLessThan(free);
    table.dispose();
    expect(() => batcher.run(plainView)).toThrow('draw: the table has been disposed');
    batcher.dispose();
    expect(heap.free).toBe(heap.size);
    expect(() => batcher.run(plainView)).toThrow('draw: the batcher has been disposed');
  });

  it.each([
    [{ levels: 17 }, 'the number of levels must be from 1 to 16, got 17'],
    [{ simd: 1 }, 'simd must be one of true, false, got 1'],
    [{ color: true }, 'color needs a column "r" of type f32 or u8'],
    [{ color: 'red' }, 'color must be true, false, or the names of three or four columns'],
  ])('refuses %j, and takes no space', (bad, message) => {
    const table = lineOf(heap, [1]);
    const { free } = heap;
    const create = () => createBatcher('draw', table, { ...options, ...bad } as never);
    expect(create).toThrow(`draw: ${message}`);
    expect(heap.free).toBe(free);
  });
});
