import { availableParallelism } from 'node:os';
import fc from 'fast-check';
import { firstValueFrom, map, merge, retry, toArray } from 'rxjs';
import { createPool, JobError, serveJobs, threadWork } from 'tickstream/jobs';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { JobQueue } from '../../../src/jobs/pool/job-queue';
import { record, startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';
import { createCells, createGate, eventually, meetWorkers, usePools } from '../rig';

const { start, ready } = usePools();

describe('pool.run', () => {
  it('runs a job for each subscription, and none without', async () => {
    const { pool } = start();
    const { loop, tick } = startLoop();
    const work = record(loop.tick$.pipe(threadWork(pool)));
    const sum$ = pool.run('add', { a: 2, b: 3 });
    pool.run('hang');
    const all = merge(sum$, sum$, pool.run('later', 'soon')).pipe(toArray());
    expect(await firstValueFrom(all)).toEqual([5, 5, 'soon']);
    tick(2);
    expect(work.values.map((threads) => threads.map(({ jobs }) => jobs))).toEqual([
      [0, 3],
      [0, 0],
    ]);
  });

  it('types arguments and results from the module', () => {
    const { pool } = start();
    const { table } = createCells(1);
    expectTypeOf(firstValueFrom(pool.run('later', 'x')).catch(() => '')).resolves.toBeString();
    expect(() => {
      // @ts-expect-error A job's arguments are checked.
      pool.run('add', { a: '2', b: 3 });
      // @ts-expect-error They cannot be left out.
      pool.run('add');
      // @ts-expect-error The table lacks the job's columns.
      pool.schedule('moveBodies', table, { deltaSeconds: 1 });
    }).toThrow('"moveBodies" needs a column "x" of type f32. The table has value, visits');
  });

  it('starts the highest priority first, and equals in order', async () => {
    const { pool } = start();
    const priorities = { a: 0, b: 5, c: -1, d: 5, e: 0 };
    const all = Object.entries(priorities).map(([name, priority]) =>
      pool.run('echo', name, { priority }),
    );
    expect((await firstValueFrom(merge(...all).pipe(toArray()))).join('')).toBe('bdaec');
  });

  it('keeps its queue in that order through any removals', () => {
    const requests = fc.array(fc.tuple(fc.integer({ min: -2, max: 2 }), fc.boolean()));
    const property = fc.property(requests, (list) => {
      const queue = new JobQueue();
      const items = list.map(([priority, stays], id) => ({ priority, id, stays }));
      for (const item of items) queue.add(item);
      for (const item of [...items, ...items]) if (!item.stays) queue.remove(item);
      const kept = items.filter(({ stays }) => stays);
      expect(queue.takeAll()).toEqual(kept.sort((a, b) => b.priority - a.priority));
    });
    fc.assert(property, { seed: 7 });
  });

  it('takes the arguments as they are at the request, even if it has to wait', async () => {
    const { pool } = start();
    const args = { a: 1, b: 1 };
    const sum = firstValueFrom(pool.run('add', args));
    args.a = 100;
    expect(await sum).toBe(2);
  });

  it.each([start, ready])('moves transferables both ways (%#)', async (open) => {
    const { pool } = await open();
    const numbers = new Float32Array([1, 2]);
    const doubled$ = pool.run('double', numbers, { transfer: [numbers.buffer] });
    const doubled = firstValueFrom(doubled$);
    expect(numbers).toHaveLength(0);
    expect([...(await doubled)]).toEqual([2, 4]);
    expect(await firstValueFrom(pool.run('lastDoubledLength'))).toBe(0);
    await expect(firstValueFrom(doubled$)).rejects.toThrow('"double" has given its transfer away');
  });

  it.each([start, ready])('names the job whose data cannot be posted (%#)', async (open) => {
    const { pool } = await open();
    await expect(firstValueFrom(pool.run('echo', () => {}))).rejects.toThrow(
      'pool.run: the arguments of "echo" cannot be posted',
    );
    await expect(firstValueFrom(pool.run('returnsFunction'))).rejects.toThrow(
      'pool.run: the result of "returnsFunction" cannot be posted',
    );
    expect(await firstValueFrom(pool.run('echo', 1))).toBe(1);
  });

  it('refuses a job when the queue is full, and loses nothing', async () => {
    const { pool } = start({ maxQueue: 2 });
    const numbers = new Float32Array(1);
    const [first, second] = [record(pool.run('echo', 1)), record(pool.run('echo', 2))];
    const { error } = record(pool.run('double', numbers, { transfer: [numbers.buffer] }));
    expect(error).toBeInstanceOf(JobError);
    expect(error).toMatchObject({ fault: 'full', message: expect.stringContaining('2 jobs') });
    expect(numbers).toHaveLength(1);

    first.stop();
    expect(await firstValueFrom(pool.run('echo', 3))).toBe(3);
    expect([first.values, second.values]).toEqual([[], [2]]);
  });
});

describe('unsubscribing', () => {
  it('keeps a waiting job from running', async () => {
    const { pool, workers } = start();
    record(pool.run('hang')).stop();
    expect(await firstValueFrom(pool.run('echo', 1))).toBe(1);
    expect(workers.started).toBe(1);
  });

  it('tells a running job, whose worker then stays', async () => {
    const { pool, workers } = await ready();
    const gate = createGate();
    const spinning = record(pool.run('spinUntilCancelled', gate.cells));
    gate.block();
    spinning.stop();
    await firstValueFrom(pool.run('echo', 1));
    record(pool.run('awaitAbort')).stop();
    expect(await firstValueFrom(pool.run('echo', 2))).toBe(2);
    expect(workers.started).toBe(1);
  });

  it('replaces the worker of a job that does not listen', async () => {
    const { pool, workers } = await ready();
    record(pool.run('hang')).stop();
    expect(await firstValueFrom(pool.run('echo', 1))).toBe(1);
    await eventually(() => workers).toEqual({ started: 2, alive: 1 });
  });
});

describe('threadWork', () => {
  it('gives each subscriber what was finished since its last value', () => {
    const { pool } = start();
    const { table } = createCells(3);
    marbles(({ hot, expectObservable }) => {
      const batches = '-3--1-2-----1--';
      const frames = ' ---x---x--x--x|';
      const first = '  ---3---3--0--1|';
      const lateSubs = '-----^';
      const late = '   -------2--0--1|';
      hot(batches).subscribe((count) => {
        const batch = Math.ceil(3 / Number(count));
        pool.schedule('markBatches', table, undefined, { batch }).complete();
      });
      const ours = hot(frames).pipe(
        threadWork(pool),
        map(([us]) => String(us!.batches)),
      );
      expectObservable(ours).toBe(first);
      expectObservable(ours, lateSubs).toBe(late);
    });
  });

  const idle = Array(2).fill({ busy: 0, jobs: 0, batches: 0 });
  const create = () => threadWork(start().pool);
  itKeepsTheOperatorRules(create, { a: 1, b: 2, c: 3 }, { a: idle, b: idle, c: idle });
});

describe('a pool', () => {
  it('has a worker for each core but one', () => {
    const { pool, workers } = start({ size: undefined });
    const size = Math.max(1, availableParallelism() - 1);
    expect([pool.size, workers.started]).toEqual([size, size]);
  });

  it('grows, and shrinks without losing a job', async () => {
    const { pool, workers } = await ready();
    pool.resize(3);
    await meetWorkers(pool);
    const gate = createGate();
    const waits = [1, 2].map(() => record(pool.run('waitFor', gate.cells)));
    pool.resize(1);
    await eventually(() => workers.alive).toBe(2);
    gate.open();
    await eventually(() => waits.map(({ values }) => values.length)).toEqual([1, 1]);
    await eventually(() => workers).toEqual({ started: 3, alive: 1 });
  });

  it('ends its workers and its streams on disposal, and then refuses work', async () => {
    const { pool, workers } = await ready();
    const streams = [record(pool.run('hang')), record(pool.run('echo', 1).pipe(retry(1)))];
    pool.dispose();
    pool.dispose();
    expect(streams).toMatchObject(Array(2).fill({ values: [], completed: true }));
    await eventually(() => workers).toEqual({ started: 1, alive: 0 });
    expect(String(record(pool.run('echo', 1)).error)).toContain('the pool has been disposed');
    expect(() => pool.resize(2)).toThrow('pool.resize: the pool has been disposed');
    expect(() => pool.schedule('shift', createCells(1).table)).toThrow('has been disposed');
  });

  it.each([
    [{ spawn: 'worker.js' }, 'spawn must be a function, got "worker.js"'],
    [{ spawn: () => ({}) }, 'what spawn returns must be a new Worker, got an object'],
    [{ size: 0 }, 'size must be a whole number from 1 up, got 0'],
    [{ size: 1e6 }, 'size must be at most 256, got 1000000'],
    [{ maxQueue: Infinity }, 'maxQueue must be a whole number from 1 up, got Infinity'],
    [{ timeout: NaN }, 'timeout must be a positive number, got NaN'],
    [{ batchTimeout: Infinity }, 'batchTimeout must be a positive number, got Infinity'],
  ])('refuses the options %o', (options, message) => {
    expect(() => start(options as never)).toThrow(`createPool: ${message}`);
  });

  it('refuses other bad calls', () => {
    const { pool } = start();
    for (const name of ['nope', 'stir', 'notAJob', 'toString']) {
      expect(() => pool.run(name as 'hang')).toThrow(RegExp(`which it can start .*add.*"${name}"`));
    }
    expect(() => pool.run('echo', 1, { priority: NaN })).toThrow('priority must be a finite');
    expect(() => createPool(undefined as never, {} as never)).toThrow('jobs must be an object');
    expect(() => threadWork({} as never)).toThrow('pool must be a pool from createPool');
    expect(() => serveJobs({})).toThrow('serveJobs: this is not a worker');
  });
});
