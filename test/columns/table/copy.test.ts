import fc from 'fast-check';
import { createHeap, type TableOptions } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { cloneTable, copyTable, sameLayout } from '../../../src/columns/table/copy';
import { hashTable } from '../../../src/columns/table/hash';
import { tableFromData, tableToData } from '../../../src/columns/table/serialize';
import { snapshotTable } from '../../../src/columns/table/snapshot';
import type { ColumnTable } from '../../../src/columns/table/table';
import { encode } from '../../../src/net/wire/codec';
import { diff } from '../../../src/net/wire/delta';
import { columns, createHerd, history, play, reversed, rowsOf } from './herds';

const send = (from: ColumnTable, to: ColumnTable) =>
  copyTable(tableFromData(tableToData(from), to), to);

describe.each([
  ['copyTable', copyTable],
  ['a snapshot', (from: ColumnTable, to: ColumnTable) => copyTable(snapshotTable(from), to)],
  ['tableToData and tableFromData', send],
])('%s', (_, copy) => {
  it('gives a used table the same rows and the same future', () => {
    const property = fc.property(history, history, history, (past, other, future) => {
      const from = play(createHerd(), past);
      const to = play(createHerd({ columns: reversed }), other);
      copy(from, to);
      expect(rowsOf(to)).toEqual(rowsOf(from));
      expect(rowsOf(play(to, future))).toEqual(rowsOf(play(from, future)));
      copy(play(to, other), from);
      expect(rowsOf(from)).toEqual(rowsOf(to));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('leaves dead rows, previous poses and neighbours alone', () => {
    const heap = createHeap({ megabytes: 0.1, simd: false });
    const [to, from] = [play(createHerd({}, heap), [4, 5]), play(createHerd({}, heap), [1])];
    const before = rowsOf(from);
    to.keepPoses();
    copy(from, to);
    expect([...to.columns.x!.subarray(0, 2), to.previous!.x[0]]).toEqual([1, 5, 4]);
    expect(rowsOf(from)).toEqual(before);
  });

  it.each<Partial<TableOptions>>([
    { capacity: 7 },
    { pose: false },
    { columns: { ...columns, tint: 'i32' } },
    { columns: { ...columns, more: 'u8' } },
    { columns: { hq: 'u8', lean: 'i16', tint: 'u32', mass: 'f64' } },
  ])('refuses a table with %j', (options) => {
    expect(sameLayout(createHerd(), createHerd(options))).toBe(false);
    expect(() => copy(createHerd(), createHerd(options))).toThrow(
      /capacity, pose (or|and) columns/,
    );
  });

  it('refuses a lent or disposed table on either side', () => {
    const [table, other] = [createHerd(), createHerd()];
    table.lend();
    expect(() => copy(table, other)).toThrow('a job is working on the table');
    expect(() => copy(other, table)).toThrow('a job is working on the table');
    table.dispose();
    expect(() => copy(table, other)).toThrow('the table has been disposed');
    expect(() => copy(other, table)).toThrow('the table has been disposed');
  });
});

describe('cloneTable', () => {
  it('makes an equal table that takes nothing from the heap and outlives the first', () => {
    const table = play(createHerd(), [1, 2, 4, 0]);
    const [rows, { free }] = [rowsOf(table), table.heap];
    const clone = cloneTable(table);
    expect([table.heap.free, clone.heap.size]).toEqual([free, table.layout.bytes]);
    play(table, [0, 5]).dispose();
    expect(rowsOf(clone)).toEqual(rows);
    expect(clone.previous!.x[0]).toBeNaN();
    expect(() => cloneTable(table)).toThrow('cloneTable: the table has been disposed');
  });
});

function createLarge(rows: number) {
  const table = createHerd({ capacity: 100_000 }, createHeap({ megabytes: 11, simd: false }));
  for (let x = 0; x < rows; x++) table.add({ x });
  return table;
}

describe('a snapshot', () => {
  it('reads like the table that it was taken from, whatever it held before', () => {
    const property = fc.property(history, history, history, (other, past, future) => {
      const snapshot = snapshotTable(play(createHerd(), other));
      rowsOf(snapshot);
      const table = play(createHerd(), past);
      const ids = Array.from({ length: 80 }, (_, id) => id);
      const read = (from: typeof table | typeof snapshot) => [
        rowsOf(from),
        hashTable(from),
        ids.filter((id) => from.has(id)),
      ];
      const expected = read(table);
      snapshot.take(table);
      play(table, future);
      expect(read(snapshot)).toEqual(expected);
      expect(read(cloneTable(snapshot))).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('refuses changes and stale ids, and has no poses to blend from', () => {
    const snapshot = snapshotTable(play(createHerd(), [1, 2, 0]));
    for (const call of ['add', 'remove', 'clear', 'teleport', 'keepPoses'] as const) {
      expect(() => snapshot[call]()).toThrow(`table.${call}: the table belongs to a past state`);
    }
    expect(() => snapshot.rowOf(8)).toThrow('still in the table, got 8');
    expect(() => snapshot.idAt(1)).toThrow('below the count of 1, got 1');
    expect(snapshot.previous!.x[0]).toBeNaN();
  });

  it('takes memory for the live rows, also after the table was full', () => {
    const table = createLarge(10);
    const snapshot = snapshotTable(table);
    expect([snapshot.columns.x!.buffer.byteLength < 4000, snapshot.idPages]).toEqual([true, []]);
    while (table.count < table.capacity) table.add({ hp: 7 });
    expect(snapshot.take(table).columns.hp![99_999]).toBe(7);

    while (table.count > 10) table.remove(table.idAt(0));
    expect(snapshot.take(table).columns.x!.buffer.byteLength).toBeLessThan(4000);
    table.remove(table.idAt(3));
    const fresh = snapshotTable(table).idPages.filter((page, i) => page !== snapshot.idPages[i]);
    expect(fresh).toHaveLength(1);
  });
});

describe('tableToData', () => {
  it('sends the live rows and the ids that have moved, not the capacity', () => {
    const table = createLarge(11);
    table.remove(table.idAt(2));
    expect(encode(tableToData(table)).length).toBeLessThan(10 * 55 + 600);
  });

  it('sends the free list of a cleared table in short, and later only what changes', () => {
    const table = createLarge(100_000);
    table.clear();
    play(table, [1, 2, 4, 0]);
    const before = tableToData(table);
    expect(encode(before).length).toBeLessThan(table.capacity / 4);
    expect(hashTable(tableFromData(before, table))).toBe(hashTable(table));
    expect(encode(diff(before, tableToData(play(table, [0, 5])))).length).toBeLessThan(200);
  });
});

describe('tableFromData', () => {
  // With a capacity of 6, the ids are 8 to 13 at first.
  const [layout, count, pages, rows] = tableToData(play(createHerd(), [1, 2, 4, 0]));
  const ids = pages[0] as Float64Array;
  const withPages = (other: object) => [layout, count, other, rows];
  const withId = (row: number, id: number) =>
    withPages({ 0: ids.map((old, at) => (at === row ? id : old)) });

  it.each<readonly [string, unknown]>([
    ['the data is not that of a table', null],
    ['the data is not that of a table', [layout, count, pages, [...rows]]],
    ['2 rows take 110 bytes, got 109', [layout, count, pages, rows.subarray(1)]],
    ['2 rows take 110 bytes, got 111', [layout, count, pages, Uint8Array.of(...rows, 0)]],
    ['7 rows do not fit a capacity of 6', [layout, 7, pages, rows]],
    ['a page of ids lies outside the table', withPages({ 1: ids })],
    ['a page of ids lies outside the table', withPages({ length: ids })],
    ['page 0 does not hold 6 ids', withPages({ 0: ids.subarray(1) })],
    ['page 0 does not hold 6 ids', withPages({ 0: [8] })],
    ['row 1 has the id 8, whose slot another row has', withPages({ 0: [8, 0] })],
    ['row 5 has the id 24, whose slot another row has', withId(5, 24)],
    ...[0, -8, 8.5, 14, NaN, Infinity, 2 ** 53 - 8].map(
      (id) => [`row 0 has the id ${id}, which this table cannot have made`, withId(0, id)] as const,
    ),
  ])('says "%s"', (cause, data) => {
    expect(() => tableFromData(data, createHerd())).toThrow(`tableFromData: ${cause}`);
  });

  it('refuses an id whose slot is in a page that was left out', () => {
    const table = createHerd({ capacity: 128 });
    const [hash, , , none] = tableToData(table);
    expect(() => tableFromData([hash, 0, { 0: [129, 1] }, none], table)).toThrow(
      'row 63 has the id 192, whose slot another row has',
    );
  });

  it('refuses any flipped bit in the ids, or else gives a table that works', () => {
    let loaded = 0;
    for (let bit = 0; bit < ids.byteLength * 8; bit++) {
      const table = createHerd();
      const flipped = ids.slice();
      new Uint8Array(flipped.buffer)[bit >> 3]! ^= 1 << (bit & 7);
      try {
        copyTable(tableFromData(withPages({ 0: flipped }), table), table);
      } catch (error) {
        expect(String(error)).toContain('RangeError: tableFromData: ');
        continue;
      }
      loaded++;
      const found = rowsOf(play(table, [0, 1, 1, 1, 1, 1])).map((row) => row.found);
      expect(found).toEqual([0, 1, 2, 3, 4, 5]);
    }
    expect(loaded).toBeGreaterThan(0);
  });
});
