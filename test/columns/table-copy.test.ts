import fc from 'fast-check';
import { createHeap, type TableOptions } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import type { TableNode } from '../../src/columns/table';
import { tableFromBytes, tableToBytes } from '../../src/columns/table-bytes';
import { cloneTable, copyTable, sameLayout } from '../../src/columns/table-copy';
import { hashTable } from '../../src/columns/table-hash';
import { columns, createHerd, history, play, reversed, rowsOf } from './herds';

const send = (from: TableNode, to: TableNode) => tableFromBytes(tableToBytes(from), to);

describe.each([
  ['copyTable', copyTable],
  ['tableToBytes and tableFromBytes', send],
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

describe('tableFromBytes', () => {
  // With a capacity of 6, the ids are 8 to 13 at first, from byte 8 on.
  const sound = tableToBytes(play(createHerd(), [1, 2]));
  const changed = (change: (view: DataView) => void) => {
    const bytes = sound.slice();
    change(new DataView(bytes.buffer));
    return bytes;
  };
  const withId = (row: number, id: number) =>
    changed((view) => view.setFloat64(8 + row * 8, id, true));

  it('reads bytes at any alignment', () => {
    const table = createHerd();
    tableFromBytes(Buffer.from([0, ...sound]).subarray(1), table);
    expect(rowsOf(table)).toEqual(rowsOf(play(createHerd(), [1, 2])));
  });

  it.each<readonly [string, Uint8Array]>([
    ['bytes must be a Uint8Array, got an array', [...sound] as never],
    ['7 bytes are too few for a table', sound.subarray(0, 7)],
    ['2 rows take 166 bytes, got 165', sound.subarray(0, -1)],
    ['2 rows take 166 bytes, got 167', Uint8Array.of(...sound, 0)],
    ['7 rows do not fit a capacity of 6', changed((view) => view.setUint32(4, 7, true))],
    ['row 5 has the id 16, whose slot an earlier row has', withId(5, 16)],
    ...[0, -8, 8.5, 14, NaN, Infinity, 2 ** 53 - 8].map(
      (id) => [`row 0 has the id ${id}, which this table cannot have made`, withId(0, id)] as const,
    ),
  ])('says "%s" and changes nothing', (cause, bytes) => {
    const table = play(createHerd(), [4, 5, 7, 0]);
    const before = hashTable(table);
    expect(() => tableFromBytes(bytes, table)).toThrow(`tableFromBytes: ${cause}`);
    expect(hashTable(table)).toBe(before);
  });

  it('refuses any flipped bit in the header or the ids, or else leaves a table that works', () => {
    let loaded = 0;
    for (let bit = 0; bit < 56 * 8; bit++) {
      const table = createHerd();
      const bytes = sound.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
      try {
        tableFromBytes(bytes, table);
      } catch (error) {
        expect(String(error)).toContain('RangeError: tableFromBytes: ');
        continue;
      }
      loaded++;
      const rows = rowsOf(play(table, [0, 1, 1, 1, 1, 1]));
      expect(rows.map(({ found }) => found)).toEqual([0, 1, 2, 3, 4, 5]);
    }
    expect(loaded).toBeGreaterThan(0);
  });
});
