import fc from 'fast-check';
import { createHeap, createTable, stepTable } from 'tickstream/columns';
import type { PoseTable, Table } from 'tickstream/columns';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { copyTable } from '../../../src/columns/table/copy';
import { tableToData } from '../../../src/columns/table/serialize';
import { requireTable } from '../../../src/columns/table/table';

const smallHeap = () => createHeap({ megabytes: 0.1, simd: false });
const columns = { hp: 'u8', lean: 'i16', tint: 'u32', mass: 'f64' } as const;
const create = (capacity = 6, heap = smallHeap()) =>
  createTable(heap, { capacity, pose: true, columns });
const bytesOf = (table: Table) => {
  const { heap, offset, layout } = requireTable('test', table);
  return Buffer.from(new Uint8Array(heap.buffer, offset, layout.bytes));
};

const kinds = ['add', 'add', 'add', 'remove', 'remove', 'move', 'teleport', 'keep', 'clear'];
const history = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(255)), {
  maxLength: 60,
  size: 'max',
});

/** Plays a history on a table and on a Map, comparing them at each step. Returns the ids made. */
function play(table: ReturnType<typeof create>, steps: [string, number][]) {
  const read = (row: number) => ({
    x: table.columns.x[row]!,
    hp: table.columns.hp[row]!,
    from: table.previous.x[row]!,
  });
  const rows = () => Array.from({ length: table.count }, (_, row) => table.idAt(row));
  const model = new Map(rows().map((id, row) => [id, read(row)]));
  const made: number[] = [];

  for (const [kind, n] of steps) {
    const id = rows()[n % table.count];
    if (kind === 'add' && model.size === table.capacity) {
      expect(() => table.add()).toThrow('full');
    } else if (kind === 'add') {
      made.push(table.add(n % 2 ? { x: n, hp: n } : { x: n }));
      model.set(made.at(-1)!, { x: n, hp: n % 2 ? n : 0, from: NaN });
    } else if (kind === 'keep') {
      table.keepPoses();
      for (const row of model.values()) row.from = row.x;
    } else if (kind === 'clear') {
      table.clear();
      model.clear();
    } else if (id && kind === 'remove') {
      table.remove(id);
      model.delete(id);
    } else if (id && kind === 'move') {
      table.columns.x[table.rowOf(id)] = model.get(id)!.x = n;
    } else if (id) {
      table.teleport(id, { x: n });
      Object.assign(model.get(id)!, { x: n, from: NaN });
    }
    expect(new Map(rows().map((each) => [each, read(table.rowOf(each))]))).toEqual(model);
    expect(made.filter((each) => table.has(each) !== model.has(each))).toEqual([]);
  }
  expect(new Set(made).size).toBe(made.length);
  return made;
}

describe('a table', () => {
  it('agrees with a Map through any history, and never uses an id again', () => {
    const capacities = fc.constantFrom(1, 2, 5, 8);
    fc.assert(
      fc.property(capacities, history, (capacity, steps) => void play(create(capacity), steps)),
      { seed: 1 },
    );
  });

  it('has the same bytes after the same history, and a copy has the same future', () => {
    const property = fc.property(history, history, (past, future) => {
      const heap = smallHeap();
      const [first, second, restored] = [create(6, heap), create(6, heap), create(6, heap)];
      play(first, past);
      play(second, past);
      expect(bytesOf(second).equals(bytesOf(first))).toBe(true);

      play(restored, future);
      copyTable(requireTable('test', first), requireTable('test', restored));
      expect(play(restored, future)).toEqual(play(first, future));
      expect(tableToData(requireTable('test', restored))).toEqual(
        tableToData(requireTable('test', first)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('starts a row at the identity, whatever was there, and keeps every part of a pose', () => {
    const table = create();
    for (const column of Object.values(table.columns)) column.fill(9);
    table.add({ y: undefined });
    const first = (all: object) => Object.values(all).map((column) => column[0]);
    expect(first(table.columns)).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0]);

    const pose = { x: 1, y: 2, z: 3, qx: 4, qy: 5, qz: 6, qw: 7, sx: 8, sy: 9, sz: 10 };
    table.add(pose);
    table.keepPoses();
    table.remove(table.idAt(0));
    expect(first(table.previous)).toEqual(Object.values(pose));
  });

  it('aligns and pads its columns, which do not overlap', () => {
    const table = create(17);
    const all = [...Object.values(table.columns), ...Object.values(table.previous)];
    all.forEach((column, index) => column.fill(index));
    expect(
      all.map((column) => [column.byteOffset % 16, column.length, ...new Set(column)]),
    ).toEqual(all.map((_, index) => [0, 32, index]));
  });

  it('leaves the names of a pose to the user when it has none', () => {
    const table = createTable(smallHeap(), { capacity: 1, columns: { sx: 'u8' } });
    table.teleport(table.add());
    table.keepPoses();
    expect([table.columns.sx[0], table.previous]).toEqual([0, undefined]);
  });

  it('keeps ids apart past 32 bits, and refuses to go past 53', () => {
    const table = create(1);
    const { heap, offset, layout } = requireTable('test', table);
    const nextId = new Float64Array(heap.buffer, offset + layout.ids.offset, 1);
    const old = table.add();
    table.clear();
    nextId[0] = 2 ** 32 + old;
    expect([table.has(table.add()), table.has(old)]).toEqual([true, false]);
    table.clear();
    nextId[0] = 2 ** 53;
    expect(() => table.add()).toThrow('run out of ids');
  });
});

describe('a table refuses', () => {
  it.each([
    [{ x: 1, speed: 2 }, 'there is no column "speed". The table has x, y, z,'],
    [{ x: 1, toString: 2 }, 'there is no column "toString"'],
    [{ x: 1, y: NaN }, 'y must be a finite 32-bit float, got NaN'],
    [{ x: 1e39 }, 'x must be a finite 32-bit float, got 1e+39'],
    [{ x: 1, mass: '2' }, 'mass must be a number, got "2"'],
    [{ x: 1, hp: 256 }, 'hp must be a whole number from 0 to 255, got 256'],
    [{ lean: 0.5 }, 'lean must be a whole number from -32768 to 32767, got 0.5'],
    [{ tint: -1 }, 'tint must be a whole number from 0 to 4294967295, got -1'],
    [null, 'values must be an object, got null'],
  ])('the values %o, and changes nothing', (values, message) => {
    const table = create();
    const id = table.add();
    table.keepPoses();
    const before = bytesOf(table);
    expect(() => table.add(values as never)).toThrow(`table.add: ${message}`);
    expect(() => table.teleport(id, values as never)).toThrow(`table.teleport: ${message}`);
    expect([bytesOf(table).equals(before), table.previous.x[0]]).toEqual([true, 0]);
  });

  it('a row past its capacity', () => {
    const table = create(1);
    table.add();
    expect(() => table.add()).toThrow('table.add: the table is full at its capacity of 1');
  });

  it('ids and rows that it does not have', () => {
    const table = create();
    const stale = table.add();
    table.remove(stale);
    const id = table.add();
    for (const bad of [stale, 0, -1, id + 0.5, NaN, String(id), 1n, undefined] as number[]) {
      expect(table.has(bad)).toBe(false);
      for (const call of ['remove', 'rowOf', 'teleport'] as const) {
        expect(() => table[call](bad)).toThrow(`table.${call}: id must be the id of a row`);
      }
    }
    for (const row of [-1, 0.5, 1]) expect(() => table.idAt(row)).toThrow('table.idAt: row must');
  });

  it('all use after dispose, which spares the table that has its space', () => {
    const heap = smallHeap();
    const old = create(6, heap);
    const id = old.add();
    const { byteOffset } = old.columns.x;
    old.dispose();
    const next = create(6, heap);
    next.add({ x: 5 });
    expect(next.columns.x.byteOffset).toBe(byteOffset);
    const [before, free] = [bytesOf(next), heap.free];

    const calls = ['add', 'remove', 'has', 'rowOf', 'idAt', 'clear', 'teleport', 'keepPoses'];
    for (const name of [...calls, 'count', 'columns', 'previous']) {
      const use = () => Reflect.get(old, name).call(old, id);
      expect(use).toThrow(`table.${name}: the table has been disposed`);
    }
    old.dispose();
    expect([bytesOf(next).equals(before), heap.free]).toEqual([true, free]);
  });

  it.each([
    [{ capacity: 0 }, 'capacity must be a whole number from 1 up, got 0'],
    [{ capacity: 1e15 }, 'needs'],
    [{ capacity: 1, pose: 1 }, 'pose must be one of true, false, got 1'],
    [{ capacity: 1, columns: ['x'] }, 'columns must be an object, got an array'],
    [{ capacity: 1, columns: { a: 'float' } }, 'columns.a must be one of "f32", "f64",'],
    [{ capacity: 1, pose: true, columns: { x: 'f64' } }, 'columns.x must be left out'],
    [undefined, 'options must be an object, got undefined'],
  ])('the options %j, and takes no space', (options, message) => {
    const heap = smallHeap();
    expect(() => createTable(heap, options as never)).toThrow(`createTable: ${message}`);
    expect(heap.free).toBe(heap.size);
  });

  it('what is not a heap', () => {
    expect(() => create(1, {} as never)).toThrow('createTable: heap must be a heap from');
  });
});

describe("a table's types", () => {
  it('follow its schema', () => {
    const posed = createTable(smallHeap(), { capacity: 2, pose: true, columns: { hp: 'u8' } });
    const plain = createTable(smallHeap(), { capacity: 2, columns: { mass: 'f64' } });
    expectTypeOf(posed.columns.hp).toEqualTypeOf<Uint8Array>();
    expectTypeOf(posed.columns.qw).toEqualTypeOf<Float32Array>();
    expectTypeOf(posed.previous.x).toEqualTypeOf<Float32Array>();
    expectTypeOf(plain.columns).toEqualTypeOf<{ readonly mass: Float64Array }>();
    expectTypeOf(posed).toExtend<PoseTable>();
    expectTypeOf(posed).toExtend<Table>();
    expectTypeOf(plain).not.toExtend<PoseTable>();
    stepTable(posed, (table) => expectTypeOf(table).toEqualTypeOf<PoseTable<{ hp: 'u8' }>>());

    // @ts-expect-error It has no pose.
    expect(() => plain.add({ x: 1 })).toThrow('no column');
    // @ts-expect-error It has no such column.
    expect(() => posed.add({ mass: 1 })).toThrow('no column');
  });
});
