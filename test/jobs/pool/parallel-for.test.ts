import { Vector3 } from '@babylonjs/core/Maths/math.vector';
import fc from 'fast-check';
import { createTable } from 'tickstream/columns';
import { type JobHandle, rowJob, threadWork } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';
import { scramble } from '../jobs.fixture';
import { createCells, createGate, eventually, usePools } from '../rig';

const { start, ready } = usePools();

const stirred = (values: number[], by: number) => values.map((value) => scramble(value, by));
const shifted = (values: number[]) => values.map((_, row) => values[Math.max(0, row - 1)]!);

describe('pool.schedule', () => {
  it.each([true, false])('visits each row once, with the workers (simd: %s)', async (simd) => {
    const { pool } = await ready({ size: 2 });
    const { table, read, start } = createCells(10_000, { simd });
    const { loop, tick } = startLoop();
    const work = record(loop.tick$.pipe(threadWork(pool)));
    pool.schedule('stir', table, { by: 2, gate: createGate().cells }).complete();
    expect(read()).toEqual(stirred(start, 2));
    expect(new Set(read('visits'))).toEqual(new Set([1]));
    expect(read('byWorker')).toContain(1);

    const countBatches = () => {
      tick();
      return work.values.flat().reduce((sum, { batches }) => sum + batches, 0);
    };
    await eventually(countBatches).toBe(Math.ceil(10_000 / 64));
  });

  it.each([
    [{}, [64, 128, 130]],
    [{ inline: 0 }, [64, 128, 130]],
    [{ batch: 100 }, [100, 130]],
    [{ batch: 2 ** 40 }, [130]],
  ])('cuts the same batches on any thread: %o', async (options, ends) => {
    const { pool } = await ready();
    const { table, read } = createCells(130);
    table.columns.value.fill(0);
    pool.schedule('markBatches', table, undefined, options).complete();
    expect(read().filter(Boolean)).toEqual(ends);
  });

  it('goes on while this thread does other work, and so do those after it', async () => {
    const { pool } = await ready();
    const { table, read, start } = createCells(1000);
    const gate = createGate();
    const first = pool.schedule('stir', table, { by: 1, gate: gate.cells, fault: 'wait' });
    const last = createGate();
    const second = pool.schedule('stir', table, { by: 2, gate: last.cells }, { after: [first] });
    gate.block();
    expect(read()).toEqual(start);
    gate.open();
    last.block();
    second.complete();
    expect(read()).toEqual(stirred(stirred(start, 1), 2));
  });

  it('is not delayed by a worker that is starting, or on a long job', async () => {
    const { pool } = start();
    const { table, read } = createCells(1000);
    pool.schedule('stir', table, { by: 1 }).complete();

    const gate = createGate();
    const job = record(pool.run('waitFor', gate.cells));
    await eventually(gate.isReached).toBe(true);
    for (let i = 0; i < 99; i++) pool.schedule('stir', table, { by: 1 }).complete();
    expect(read('byWorker')).not.toContain(1);

    // The worker finds its old tickets spent, and helps with a new one.
    gate.open();
    await eventually(() => job.completed).toBe(true);
    await eventually(() => {
      pool.schedule('stir', createCells(20_000).table, { by: 1 }).complete();
      const other = createCells(20_000);
      pool.schedule('stir', other.table, { by: 1 }).complete();
      return other.read('byWorker').includes(1);
    }).toBe(true);
    expect(new Set(read('visits'))).toEqual(new Set([100]));
  });

  it.each([
    [256, {}],
    [1000, { shared: false }],
  ])('runs %i rows inline in the heap %o', async (count, heap) => {
    const { pool } = await ready();
    const { table, read, start } = createCells(count, heap);
    const handle = pool.schedule('stir', table, { by: 1 });
    expect(read()).toEqual(stirred(start, 1));
    expect(read('byWorker')).not.toContain(1);
    handle.complete();
  });

  it.each([3, 1000])('swaps a buffered column on completion, for %i rows', async (count) => {
    const { pool } = await ready();
    const { heap, table, read, start } = createCells(count);
    table.columns.value[0] = start[0] = 42;
    const { free } = heap;
    const gate = createGate();
    const handle = pool.schedule('shift', table, { gate: count > 3 ? gate.cells : undefined });
    if (count > 3) gate.block();
    expect(read()).toEqual(start);
    handle.complete();
    handle.complete();
    expect(read()).toEqual(shifted(start));
    expect(heap.free).toBe(free);
  });

  it('gives the serial result for any chain, completed in any order', async () => {
    const { pool } = await ready({ size: 2 });
    const step = fc.record({
      by: fc.option(fc.nat(9), { freq: 3 }),
      batch: fc.integer({ min: 1, max: 300 }),
      inline: fc.constantFrom(0, 0, Infinity),
      completeAt: fc.nat(),
    });
    const property = fc.property(fc.nat(3000), fc.array(step), (count, steps) => {
      const { table, read, start } = createCells(count);
      const handles: JobHandle[] = [];
      let expected = start;
      for (const { by, batch, inline, completeAt } of steps) {
        const options = { batch, inline, after: handles.slice(-2) };
        handles.push(
          by === null
            ? pool.schedule('shift', table, undefined, options)
            : pool.schedule('stir', table, { by }, options),
        );
        expected = by === null ? shifted(expected) : stirred(expected, by);
        handles[completeAt % (4 * handles.length)]?.complete();
      }
      handles.at(-1)?.complete();
      expect(read()).toEqual(expected);
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  it("keeps a table's rows in place and its space taken until completion", async () => {
    const { pool } = await ready();
    const { heap, table } = createCells(1000);
    const handle = pool.schedule('shift', table);
    const busy = 'a job is working on the table. Complete it first';
    expect(() => table.add()).toThrow(`table.add: ${busy}`);
    expect(() => table.remove(table.idAt(0))).toThrow(`table.remove: ${busy}`);
    expect(() => table.clear()).toThrow(`table.clear: ${busy}`);
    const { free } = heap;
    table.dispose();
    expect(heap.free).toBe(free);
    handle.complete();
    expect(heap.free).toBe(heap.size);
  });

  it('holds on to no table', async () => {
    const { pool } = await ready();
    const use = ({ table } = createCells(1000)) => {
      const handle = pool.schedule('shift', table);
      handle.complete();
      return { handle, table: new WeakRef(table) };
    };
    const used = use();
    expect(await isCollected(used.table)).toBe(true);
    used.handle.complete();
  });

  it('is completed by the disposal of its pool', async () => {
    const { pool } = await ready();
    const { table, read, start } = createCells(1000);
    const handle = pool.schedule('shift', table);
    pool.dispose();
    expect(read()).toEqual(shifted(start));
    handle.complete();
  });

  it('refuses a 1,025th open handle', () => {
    const { pool } = start();
    const { table, read } = createCells(1000);
    let after: JobHandle | undefined;
    for (let i = 0; i < 1024; i++) after = pool.schedule('stir', table, { by: 1 }, { after });
    expect(() => pool.schedule('shift', table)).toThrow('with 1024 handles open');
    after!.complete();
    expect(new Set(read('visits'))).toEqual(new Set([1024 % 256]));
    pool.schedule('shift', table).complete();
  });

  it.each([3, 1000])('refuses arguments that a worker would not see, for %i rows', (count) => {
    const { pool } = start();
    const { table } = createCells(count);
    const stir = (more: object) => () =>
      pool.schedule('stir', table, { by: 1, ...more }).complete();
    expect(stir({ wind: new Vector3(1, 2, 3) })).toThrow(
      /^pool.schedule: args.wind of "stir" has the getter ".+" in its class, which a worker/,
    );
    expect(stir({ rules: [{ ease: Math.sqrt }] })).toThrow('args.rules.0.ease of "stir" is a func');
    expect(stir({ tag: Symbol() })).toThrow('args.tag of "stir" is a symbol');
    expect(stir({ winds: new Map([['n', new Vector3()]]) })).toThrow('args.winds.0.1 of "stir"');
    table.add();

    class Point {
      x = 1;
      self = this;
    }
    stir({ at: new Point(), cells: new Uint8Array(9), seen: new Set([1]), none: null })();
  });

  it('refuses bad calls, and leaves the table free', () => {
    const { pool } = start();
    const { heap, table } = createCells(40_000);
    const bad = (options: object) => () => pool.schedule('shift', table, undefined, options);
    expect(bad({ batch: 0 })).toThrow('pool.schedule: batch must be a whole number from 1 up');
    expect(bad({ inline: -1 })).toThrow('inline must be a whole number from 0 up, got -1');
    expect(bad({ after: 'ai' })).toThrow('after must be a handle from pool.schedule');
    expect(bad({})).toThrow('pool.schedule: needs 320128 bytes, but the heap has');
    expect(() => pool.schedule('add' as 'shift', table)).toThrow(/start \(.*shift.*got "add"/);
    expect(() => pool.schedule('shift', createTable(heap, { capacity: 1 }) as never)).toThrow(
      '"shift" needs a column "value". The table has none',
    );
    expect(() => rowJob(() => {}, { buffered: 'x' as never })).toThrow('rowJob: buffered must be');
    table.add();
  });
});
