import { Worker } from 'node:worker_threads';
import { firstValueFrom, retry } from 'rxjs';
import { createPool, JobError } from 'tickstream/jobs';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { bundleScript } from '../../support/bundle';
import { record } from '../../support/loops';
import * as jobs from '../jobs.fixture';
import { createCells, createGate, eventually, meetWorkers, usePools } from '../rig';

const { start, ready, scratch } = usePools();

const failureOf = (job: Parameters<typeof firstValueFrom>[0]) =>
  firstValueFrom(job).catch((error: unknown) => error) as Promise<Error>;

function thrownBy(action: () => void) {
  try {
    action();
  } catch (error) {
    return error as Error;
  }
  throw new Error('it did not throw');
}

function expectWorkersError(error: Error) {
  expect(error).toBeInstanceOf(RangeError);
  expect(error).toMatchObject({ message: 'too hot', degrees: 5500, cause: { message: 'the sun' } });
  expect(error.stack).toMatch(/at (\w+\.)?explode .*main\.js/);
}

describe('a job', () => {
  it("that throws gives its subscriber the error, with the worker's stack", async () => {
    const { pool, workers } = start();
    expectWorkersError(await failureOf(pool.run('explode')));
    expect((await failureOf(pool.run('reject', { code: 4 }))).message).toBe('{"code":4}');
    expect((await failureOf(pool.run('reject', undefined))).message).toBe('undefined');
    expect(workers.started).toBe(1);
  });

  it.each([
    ['exit', 30_000, 'died', 'exited with code 3'],
    ['crash', 30_000, 'died', 'crashed (Error: out of nowhere)'],
    ['hang', 50, 'timeout', 'gave no answer within 50 ms'],
  ] as const)('fails on %s, and the next gets a new worker', async (name, timeout, fault, why) => {
    const { pool, workers } = start();
    const failure = failureOf(pool.run(name, undefined, { timeout }));
    const next = firstValueFrom(pool.run('echo', 1));
    const message = `pool.run: the worker that ran "${name}" ${why}`;
    expect(await failure).toBeInstanceOf(JobError);
    expect(await failure).toMatchObject({ fault, message });
    expect(await next).toBe(1);
    await eventually(() => workers).toEqual({ started: 2, alive: 1 });
  });

  it('keeps its worker when the message of its error is not text', async () => {
    const { pool, workers } = start();
    expect((await failureOf(pool.run('odd'))).message).toBe('an object that is not an Error');
    expect(workers.started).toBe(1);
  });

  it('is warned of if it crashes its worker after it has answered', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const [{ pool, workers }, gate] = [start(), createGate()];
    await firstValueFrom(pool.run('crashAfterwards', gate.cells));
    gate.open();
    await eventually(() => workers).toEqual({ started: 2, alive: 1 });
    expect(warn.mock.calls).toEqual([
      ['createPool: a worker crashed (Error: out of nowhere) between jobs, and has been replaced'],
    ]);
  });

  it('is not blamed for the time that this thread was blocked', async () => {
    const { pool } = await ready();
    const [answered, gate] = [firstValueFrom(pool.run('echo', 1, { timeout: 1 })), createGate()];
    // The worker takes this after it has answered.
    const handle = pool.schedule('shift', createCells(999).table, { gate: gate.cells });
    gate.block();
    Atomics.wait(gate.cells, 0, 0, 30);
    handle.complete();
    expect(await answered).toBe(1);
  });
});

describe('a worker that cannot start', () => {
  function startBroken(spawn: () => Worker, module: object = jobs) {
    const counted = vi.fn(spawn);
    const pool = createPool(module as typeof jobs, { spawn: counted, size: 1 });
    onTestFinished(() => pool.dispose());
    return { pool, spawns: () => counted.mock.calls.length };
  }
  const evaluating = (code: string) => () => new Worker(code, { eval: true, execArgv: [] });

  it.each([
    ['throw new Error("bad import")', 'crashed (Error: bad import)'],
    ['"forgot serveJobs"', 'exited with code 0'],
  ])('fails what waits, and is tried again only for a new job: %s', async (code, why) => {
    const { pool, spawns } = startBroken(evaluating(code));
    const message = `pool.run: no worker is left for "echo". The last one ${why} before it called serveJobs. Check that spawn starts the script that calls serveJobs(jobs)`;
    expect(await failureOf(pool.run('echo', 1))).toMatchObject({ fault: 'died', message });
    expect(spawns()).toBe(1);
    await failureOf(pool.run('echo', 1));
    expect(spawns()).toBe(2);
  });

  it('fails what waits if its script is missing', async () => {
    const { pool } = startBroken(() => new Worker(scratch.path('missing.js'), { execArgv: [] }));
    const { message } = await failureOf(pool.run('echo', 1));
    expect(message).toMatch(/Cannot find module .*missing\.js.* before it called serveJobs/s);
  });

  it('is stopped from making its own pool again, which would never end', async () => {
    const spawn = () => new Worker(scratch.path('main.js'), { execArgv: [], argv: ['make-pool'] });
    const { message } = await failureOf(startBroken(spawn).pool.run('echo', 1));
    expect(message).toContain('createPool: this thread is a worker of a pool with the same jobs');
  });

  it('is warned of after 3 seconds of silence, and given up after 30', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { pool } = startBroken(evaluating('setInterval(() => {}, 1000)'));
    const seen = record(pool.run('echo', 1));
    vi.advanceTimersByTime(3010);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('has yet to call serveJobs')]]);
    expect(seen.error).toBeUndefined();
    vi.advanceTimersByTime(27_010);
    expect(String(seen.error)).toContain('did not call serveJobs within 30000 ms');
    expect(vi.getTimerCount()).toBe(0);
  });

  describe('whose script stays alive', () => {
    const library = new URL('../../../src/jobs/index.ts', import.meta.url);
    beforeAll(() => bundleScript(library, scratch.path('library')));
    const exportsJobs = `
      import { serveJobs } from './library/main.js';
      import { parentPort } from 'node:worker_threads';
      setInterval(() => {}, 1000);
      const loading = new Promise((resolve) => setTimeout(resolve, 100));
      const runs = (globalThis.runs = (globalThis.runs ?? 0) + 1);
      export const echo = () => globalThis.runs;`;
    const spawning = (code: string) => {
      scratch.write({ 'entry.js': code });
      return () => new Worker(scratch.path('entry.js'), { execArgv: [] });
    };
    const poolOf = (code: string) => startBroken(spawning(code), { echo: jobs.echo }).pool;

    it.each([
      ['the jobs module', "import './library/main.js'; export const echo = () => 1;"],
      [
        'a jobs module that awaits',
        'await new Promise(setImmediate); export const echo = () => 1;',
      ],
      ['unrelated', '// This is not the script that calls serveJobs.'],
    ])('fails at once, and again on a retry, if it is %s', async (_, code) => {
      vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
      onTestFinished(() => void vi.useRealTimers());
      const pool = poolOf(`setInterval(() => {}, 1000); ${code}`);
      expect(await failureOf(pool.run('echo', 0).pipe(retry(1)))).toMatchObject({
        fault: 'died',
        message: expect.stringMatching(/entry\.js to its end before it called serveJobs/),
      });
    });

    it('gets one trial for all workers, and leaves no thread and no wrapper behind', async () => {
      const [original, threads] = [Worker, { started: 0, alive: 0 }];
      const count = (worker: Worker) => {
        threads.started++;
        threads.alive++;
        worker.on('exit', () => threads.alive--);
      };
      process.on('worker', count);
      onTestFinished(() => void process.off('worker', count));
      const { pool } = start({ spawn: spawning('setInterval(() => {}, 1000);'), size: 3 });
      expect(Worker).toBe(original);
      expect(await failureOf(pool.run('echo', 0))).toMatchObject({ fault: 'died' });
      await eventually(() => threads).toEqual({ started: 4, alive: 0 });
    });

    it('is not failed if a module that it imports serves after an await', async () => {
      scratch.write({ 'serves.js': `${exportsJobs} await loading; serveJobs({ echo });` });
      expect(await firstValueFrom(poolOf("import './serves.js';").run('echo', 0))).toBe(1);
    });

    it.each([
      ['after an await', `${exportsJobs} await loading; serveJobs({ echo });`],
      [
        'from a callback',
        `${exportsJobs.replace('export ', '')} loading.then(() => serveJobs({ echo }));`,
      ],
    ])('runs once and is not failed if it serves %s', async (_, code) => {
      expect(await firstValueFrom(poolOf(code).run('echo', 0))).toBe(1);
    });

    it("is left alone if it is no pool's worker", async () => {
      const worker = spawning(`${exportsJobs} loading.then(() => parentPort.postMessage(runs));`)();
      onTestFinished(() => void worker.terminate());
      expect(await new Promise((resolve) => worker.once('message', resolve))).toBe(1);
    });
  });

  it('is named when it serves other jobs', async () => {
    const spawn = () => new Worker(scratch.path('main.js'), { execArgv: [] });
    const { pool } = startBroken(spawn, { ...jobs, newer: () => {} });
    expect((await failureOf(pool.run('echo', 1))).message).toContain('has no job "newer"');
    const other = startBroken(spawn, { ...jobs, stir: () => {} }).pool;
    const { message } = await failureOf(other.run('echo', 1));
    expect(message).toContain('has "stir" as a row job, not a function');
  });

  it('leaves the jobs to the others if spawn throws', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const spawn = vi.fn((): Worker => {
      throw new Error('no more threads');
    });
    spawn.mockImplementationOnce(() => new Worker(scratch.path('main.js'), { execArgv: [] }));
    const { pool } = startBroken(spawn);
    expect(() => pool.resize(2)).toThrow('no more threads');
    expect(await firstValueFrom(pool.run('echo', 1))).toBe(1);
    await failureOf(pool.run('exit'));
    expect((await failureOf(pool.run('echo', 1))).message).toBe('no more threads');
  });

  it('is warned of if nobody else would hear, and row jobs go on', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { pool } = startBroken(evaluating('process.exit(9)'));
    await eventually(() => warn.mock.calls).toEqual([[expect.stringContaining('with code 9')]]);
    const { table, read } = createCells(999);
    pool.schedule('stir', table, { by: 1 }).complete();
    expect(read('visits')).toEqual(Array(999).fill(1));
  });
});

describe('a worker that would answer twice', () => {
  it('is refused when spawn returns it again, to the same pool or another', () => {
    const worker = new Worker(scratch.path('main.js'), { execArgv: [] });
    onTestFinished(() => void worker.terminate());
    const again = 'createPool: spawn returned a worker that it had returned before';
    expect(() => start({ spawn: () => worker, size: 2 })).toThrow(again);
    expect(() => start({ spawn: () => worker })).toThrow(again);
  });

  it('is refused a second serveJobs', async () => {
    const { pool } = start();
    const { message } = await failureOf(pool.run('serveAgain'));
    expect(message).toContain('serveJobs: this worker is serving already');
  });
});

describe('a parallel-for', () => {
  it("fails when the message of a worker's error is not text", async () => {
    const { pool } = await ready();
    const args = { gate: createGate().cells, fault: 'odd' } as const;
    expect(pool.schedule('shift', createCells(999).table, args).complete).toThrow('an object');
  });

  it("throws a worker's error from complete, and leaves buffered columns as they were", async () => {
    const { pool, workers } = await ready();
    const { heap, table, read, start } = createCells(999);
    const { free } = heap;
    const first = pool.schedule('shift', table, { gate: createGate().cells, fault: 'throw' });
    const second = pool.schedule('stir', table, { by: 1 }, { after: first });
    const error = thrownBy(second.complete);
    expectWorkersError(error);
    expect(thrownBy(first.complete)).toBe(error);
    expect(thrownBy(pool.schedule('stir', table, { by: 1 }, { after: first }).complete)).toBe(
      error,
    );
    expect([read(), heap.free, workers.started]).toEqual([start, free, 1]);
  });

  it('keeps the stack of an error with a huge message', async () => {
    const { pool } = await ready();
    const args = { gate: createGate().cells, fault: 'long' } as const;
    const error = thrownBy(pool.schedule('shift', createCells(999).table, args).complete);
    expect(error.message).toMatch(/^é{500,2048}$/);
    expect(error.stack).toContain('at meet');
  });

  it('throws from complete, not schedule, when it runs inline', () => {
    const { pool } = start();
    const { table } = createCells(3);
    const handles = [pool.schedule('failAlways', table), pool.schedule('asyncRows', table)];
    expect(handles[0]!.complete).toThrow('too hot');
    expect(handles[1]!.complete).toThrow('rowJob: work must not be async');
    expect(() => table.add()).not.toThrow();
  });

  it('refuses an agent that thinks asynchronously', async () => {
    const { pool } = await ready();
    const handle = pool.schedule('asyncAgent', createCells(3).table);
    expect(handle.complete).toThrow('agentJob: think must not be async');
  });

  it('names the job whose arguments cannot be posted', async () => {
    const { pool } = await ready();
    const handle = pool.schedule('stir', createCells(999).table, { by: new WeakMap() as never });
    expect(handle.complete).toThrow('pool.schedule: the arguments of "stir" cannot be posted');
  });

  it.each(['hang', 'exit'] as const)(
    'gives up after batchTimeout on %s, and never reuses what the worker could write to',
    async (fault) => {
      const { pool, workers } = await ready({ batchTimeout: 200 });
      const { heap, table, read, start } = createCells(999);
      const { free } = heap;
      const handle = pool.schedule('shift', table, { gate: createGate().cells, fault });
      const taken = heap.free;
      expect(taken).toBeLessThan(free);
      expect(thrownBy(handle.complete)).toMatchObject({
        fault: 'timeout',
        message: expect.stringContaining('its batch of "shift" within 200 ms'),
      });
      expect(read()).toEqual(start);

      await meetWorkers(pool);
      await eventually(() => workers).toEqual({ started: 2, alive: 1 });
      pool.schedule('shift', table, undefined, { inline: Infinity }).complete();
      expect(read()).toEqual([0, ...start.slice(0, -1)]);
      table.dispose();
      expect(heap.free).toBe(taken);
    },
  );

  it('is not cut off when its worker is sent away in mid-batch', async () => {
    const { pool, workers } = await ready({ size: 2 });
    const { table, read } = createCells(2);
    const [busy, gate] = [createGate(), createGate()];
    const job = record(pool.run('waitFor', busy.cells));
    const args = { by: 1, gate: gate.cells, fault: 'wait' } as const;
    const handle = pool.schedule('stir', table, args, { inline: 0 });
    gate.block();
    pool.resize(1);
    gate.open();
    busy.open();
    await eventually(() => [workers.alive, job.completed]).toEqual([1, true]);
    handle.complete();
    expect(read('byWorker')).toEqual([1, 1]);
  });
});
