import { createHeap } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import xxhash from 'xxhash-wasm';
import type { ColumnTable } from '../../../src/columns/table/table';
import { cloneTable } from '../../../src/columns/table/copy';
import { hashTable } from '../../../src/columns/table/hash';
import { snapshotTable } from '../../../src/columns/table/snapshot';
import { createHerd, play, reversed } from './herds';

const reference = await xxhash();

/** The hash as the doc comments give it. */
function expectedHash(table: ColumnTable) {
  const { count, columns, heap, offset, layout } = table;
  const names = Object.keys(columns).sort();
  const ids = new Float64Array(heap.buffer, offset + layout.ids.offset, table.capacity);
  const runs = [ids, ...names.map((name) => columns[name]!.subarray(0, count))];
  return runs.reduce((hash, run) => {
    const bytes = new Uint8Array(run.slice().buffer);
    const size = Math.floor(bytes.length / 64) * 16;
    const cuts = [0, size, 2 * size, 3 * size, bytes.length];
    const digests = [0, 1, 2, 3].map((i) => reference.h32Raw(bytes.subarray(cuts[i], cuts[i + 1])));
    return reference.h32Raw(new Uint8Array(Uint32Array.from(digests).buffer), hash);
  }, count);
}

const upTo = (length: number) => Array.from({ length }, (_, n) => n);

describe.each([
  { simd: true, shared: true },
  { simd: true, shared: false },
  { simd: false, shared: true },
  { simd: false, shared: false },
])('hashTable on a heap with %j', (options) => {
  const heap = createHeap({ megabytes: 1, ...options });
  const create = () => play(createHerd({ capacity: 100 }, heap), upTo(210));

  it('keeps the value that replay files hold', () => {
    expect(heap.simd).toBe(options.simd);
    expect(hashTable(create())).toBe(2756238723);
  });

  it('is the same for a snapshot, small or larger than any before', () => {
    const large = createHerd({ capacity: 9000 }, createHeap({ megabytes: 2, ...options }));
    for (const table of [create(), play(large, upTo(210)), create()]) {
      expect(hashTable(snapshotTable(table))).toBe(expectedHash(table));
    }
  });

  it('is the documented hash at every count', () => {
    const table = createHerd({ capacity: 140 }, heap);
    for (const n of upTo(141)) {
      expect(hashTable(table)).toBe(expectedHash(table));
      play(table, [(n % 80) * 3 + 1]);
    }
  });

  it('changes when two rows swap positions', () => {
    const table = create();
    const before = hashTable(table);
    table.columns.x!.subarray(0, 2).reverse();
    expect(hashTable(table)).not.toBe(before);
  });

  it('changes with one bit of any live byte of any column', () => {
    const table = create();
    const hashes = [hashTable(table)];
    for (const { buffer, byteOffset, BYTES_PER_ELEMENT } of Object.values(table.columns)) {
      const bytes = new Uint8Array(buffer, byteOffset, table.count * BYTES_PER_ELEMENT);
      for (const at of bytes.keys()) {
        bytes[at]! ^= 1 << (at % 8);
        hashes.push(hashTable(table));
        bytes[at]! ^= 1 << (at % 8);
      }
    }
    expect(new Set(hashes).size).toBe(1 + table.count * 55);
  });

  it('changes with the generations and the order of the free list', () => {
    const histories = [[], [1, 0], [1, 1, 0, 0], [1, 1, 3, 0]];
    const tables = histories.map((steps) => play(createHerd({}, heap), steps));
    expect(tables.map(({ count }) => count)).toEqual([0, 0, 0, 0]);
    expect(new Set(tables.map((table) => hashTable(table))).size).toBe(4);
  });

  it('changes with the count alone', () => {
    const table = createHerd({ pose: false, columns: {} }, heap);
    const before = hashTable(table);
    table.add();
    expect(hashTable(table)).not.toBe(before);
  });

  it('ignores dead rows, padding, previous poses, the order of the schema and the heap', () => {
    const table = play(createHerd({ capacity: 100, columns: reversed }, heap), upTo(210));
    for (const column of Object.values(table.columns)) column.fill(9, table.count);
    table.keepPoses();
    const hash = hashTable(create());
    expect([hashTable(table), hashTable(cloneTable(table))]).toEqual([hash, hash]);
  });

  it('refuses a table that a job may be changing', () => {
    const table = create();
    table.lend();
    expect(() => hashTable(table)).toThrow('hashTable: a job is working on the table');
  });
});
