import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeInBrowser, openFolder } from '../../support/browser';
import { bundleScript } from '../../support/bundle';
import { Scratch } from '../../support/scratch';
import { blankPage } from '../../support/test-site';
import type { Rig } from './page.fixture';

const workerStack = /at (\S+\.)?explode .*web-worker\.fixture-\w+\.js/;

describeInBrowser('jobs on Web Workers', () => {
  let built: Scratch;

  // Built once, and without Babylon, which would take longer to load than a test takes to run.
  beforeAll(async () => {
    built = new Scratch();
    await bundleScript(new URL('page.fixture.ts', import.meta.url), built.dir);
    await bundleScript(new URL('web-jobs.fixture.ts', import.meta.url), built.path('jobs'));
    await bundleScript(
      new URL('../../../src/jobs/index.ts', import.meta.url),
      built.path('library'),
    );
    const loads = `
      import { serveJobs } from './library/main.js';
      import * as jobs from './jobs/main.js';
      globalThis.runs = (globalThis.runs ?? 0) + 1;
      const loading = new Promise((resolve) => setTimeout(resolve, 100));
      const serve = () => serveJobs({ ...jobs, whoAmI: () => globalThis.runs });`;
    built.write({
      'awaits.js': `${loads} export * from './jobs/main.js'; await loading; serve();`,
      'calls-back.js': `${loads} loading.then(serve);`,
      'unrelated.js': `${loads} export * from './jobs/main.js';
        onmessage = ({ data }) => loading.then(() => postMessage([data, runs]));`,
    });
    built.write({ 'index.html': blankPage('<script type="module" src="./main.js"></script>') });
  }, 120_000);
  afterAll(() => built.remove());

  /** Runs a scenario in a new page. Only its text gets there, so all it has is the rig. */
  async function play<T>(isolated: boolean, scenario: (rig: Rig) => Promise<T>) {
    const { page, errors } = await openFolder(built.dir, { isolated });
    const warnings: string[] = [];
    page.on('console', (message) => {
      if (message.type() === 'warning') warnings.push(message.text());
    });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    const rig = await page.evaluateHandle(() => (window as unknown as { rig: Rig }).rig);
    return { result: await rig.evaluate(scenario), errors, warnings };
  }

  /** The same, for a scenario that must log nothing. */
  async function run<T>(isolated: boolean, scenario: (rig: Rig) => Promise<T>) {
    const { result, errors, warnings } = await play(isolated, scenario);
    expect([...errors, ...warnings]).toEqual([]);
    return result;
  }

  describe.each([true, false])('pool.run, isolated: %s', (isolated) => {
    it('moves buffers to the worker and back', async () => {
      const result = await run(isolated, async ({ start, first }) => {
        const pool = start();
        const numbers = new Float32Array([1, 2, 3]);
        const doubled = await first(pool.run('double', numbers, { transfer: [numbers.buffer] }));
        const leftThere = await first(pool.run('lastDoubledLength'));
        return { doubled: [...doubled], leftHere: numbers.length, leftThere };
      });
      expect(result).toEqual({ doubled: [2, 4, 6], leftHere: 0, leftThere: 0 });
    });

    it('cancels a running job and a waiting one, and keeps the worker', async () => {
      const result = await run(isolated, async ({ ready, first, stopTimers }) => {
        const { pool, worker } = await ready();
        stopTimers();
        const running = pool.run('awaitAbort').subscribe();
        pool.run('hang').subscribe().unsubscribe();
        running.unsubscribe();
        const cancellations = await first(pool.run('countCancellations'));
        return { cancellations, isKept: worker === (await first(pool.run('whoAmI'))) };
      });
      expect(result).toEqual({ cancellations: 1, isKept: true });
    });

    it("gives a job's error with the worker's stack", async () => {
      const error = await run(isolated, ({ start, failureOf }) =>
        failureOf(start().run('explode')),
      );
      expect(error).toMatchObject({ name: 'RangeError', message: 'too hot' });
      expect(error?.stack).toMatch(workerStack);
    });

    it('times a hung job out, and replaces its worker', async () => {
      const { error, isKept } = await run(isolated, async ({ ready, first, failureOf }) => {
        const { pool, worker } = await ready();
        const error = await failureOf(pool.run('hang', undefined, { timeout: 20 }));
        return { error, isKept: worker === (await first(pool.run('whoAmI'))) };
      });
      expect(error).toMatchObject({ name: 'JobError', fault: 'timeout' });
      expect(error?.message).toMatch(/"hang".* 20 ms/);
      expect(isKept).toBe(false);
    });

    it("fails a job when the worker's script does not load, and does not keep trying", async () => {
      const { result } = await play(isolated, async ({ start, failureOf }) => {
        let spawned = 0;
        const spawn = () => {
          spawned++;
          return new Worker('./missing.js', { type: 'module' });
        };
        return { error: await failureOf(start({ spawn }).run('whoAmI')), spawned };
      });
      expect(result).toMatchObject({ error: { name: 'JobError', fault: 'died' }, spawned: 1 });
      expect(result.error?.message).toContain('could not load its script');
    });

    it('shares a column where it can, and otherwise copies it without its heap', async () => {
      const bytes = await run(isolated, ({ start, first, createCells }) =>
        first(start().run('bytesBehind', createCells().table.columns.value)),
      );
      expect(bytes).toBe(isolated ? 2 ** 20 : 1008 * 8);
    });
  });

  it('fails a job without waiting for a timer when the entry is wrong', async () => {
    const { result } = await play(true, async ({ start, failureOf, stopTimers }) => {
      stopTimers();
      const sources = [
        'throw new Error("bad import")',
        'await 0; throw new Error("bad start")',
        'not a script',
        `import "${location.origin}/missing.js"`,
        'postMessage({ type: "tickstream:ready", jobs: new Map() })',
      ];
      const failures = sources.map((source) => {
        const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
        return failureOf(start({ spawn: () => new Worker(url, { type: 'module' }) }).run('whoAmI'));
      });
      return (await Promise.all(failures)).map((error) => error?.message);
    });
    expect(result).toEqual([
      expect.stringMatching(/bad import.* before it called serveJobs/),
      expect.stringMatching(/bad start.* before it called serveJobs/),
      expect.stringContaining('before it called serveJobs'),
      expect.stringContaining('could not load its script'),
      expect.stringContaining('Give serveJobs the same jobs as createPool'),
    ]);
  });

  it('fails a job without waiting for a timer when the entry is the jobs module', async () => {
    const { result } = await play(true, ({ start, failureOf, stopTimers }) => {
      stopTimers();
      const spawn = () => new Worker('./jobs/main.js', { type: 'module' });
      return failureOf(start({ spawn }).run('whoAmI'));
    });
    expect(result?.fault).toBe('died');
    expect(result?.message).toContain('jobs/main.js to its end before it called serveJobs');
  });

  it('waits for an entry that loads something first, and runs it once', async () => {
    const runs = await run(true, ({ start, first }) =>
      Promise.all(
        ['./awaits.js', './calls-back.js'].map((url) =>
          first(start({ spawn: () => new Worker(url, { type: 'module' }) }).run('whoAmI')),
        ),
      ),
    );
    expect(runs).toEqual([1, 1]);
  });

  it("leaves alone a worker that imports jobs but is no pool's", async () => {
    const answer = await run(true, () => {
      const worker = new Worker('./unrelated.js', { type: 'module' });
      worker.postMessage('hello');
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    });
    expect(answer).toEqual(['hello', 1]);
  });

  describe('in an isolated page', () => {
    it('a worker lets go of a heap whose last table is disposed', async () => {
      const held = await run(true, async ({ ready, first, createCells, createGate }) => {
        const { pool } = await ready();
        const count = () => first(pool.run('countHeldHeaps'));
        const { table } = createCells();
        pool.schedule('stir', table, { gate: createGate() }).complete();
        const before = await count();
        table.dispose();
        for (let i = 0; i < 500 && (await count()); i++) {
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
        return [before, await count()];
      });
      expect(held).toEqual([1, 0]);
    });

    it('a busy loop sees that it is cancelled', async () => {
      const cancellations = await run(true, async ({ ready, first, stopTimers }) => {
        const { pool } = await ready();
        stopTimers();
        pool.run('spinUntilCancelled').subscribe().unsubscribe();
        return first(pool.run('countCancellations'));
      });
      expect(cancellations).toBe(1);
    });

    it('a worker takes batches, and the result is the serial one bit for bit', async () => {
      const result = await run(true, async ({ ready, createCells, createGate, serialBits }) => {
        const { pool } = await ready();
        const { table, bits, rowsByWorker } = createCells();
        const shares = [1, 2, 3].map(() => {
          pool.schedule('stir', table, { gate: createGate() }).complete();
          return rowsByWorker();
        });
        return { shares, bits: bits(), serial: serialBits(3) };
      });
      expect(Math.min(...result.shares)).toBeGreaterThan(0);
      expect(result.bits).toBe(result.serial);
    });

    it("complete throws a batch's error with the worker's stack", async () => {
      const error = await run(true, async ({ ready, createCells, createGate, thrownBy }) => {
        const { pool } = await ready();
        const meeting = { gate: createGate(), fault: 'throw' } as const;
        return thrownBy(pool.schedule('stir', createCells().table, meeting).complete);
      });
      expect(error).toMatchObject({ name: 'RangeError', message: 'too hot' });
      expect(error?.stack).toMatch(workerStack);
    });

    it('the spin on a stuck batch ends after batchTimeout, and the worker is replaced', async () => {
      const result = await run(true, async (rig) => {
        const { pool, worker } = await rig.ready({ batchTimeout: 50 });
        const gate = rig.createGate();
        const handle = pool.schedule('stir', rig.createCells().table, { gate, fault: 'wait' });
        rig.spinUntilReached(gate);
        const start = performance.now();
        const error = rig.thrownBy(handle.complete);
        const waited = performance.now() - start;
        return { error, waited, isKept: worker === (await rig.first(pool.run('whoAmI'))) };
      });
      expect(result).toMatchObject({
        error: { name: 'JobError', fault: 'timeout' },
        isKept: false,
      });
      expect(result.error?.message).toMatch(/"stir" within 50 ms/);
      expect(result.waited).toBeGreaterThanOrEqual(50);
    });

    it('a worker that is starting, or busy with a long job, delays nothing', async () => {
      const result = await run(true, async (rig) => {
        const { table, bits, rowsByWorker } = rig.createCells();
        const pool = rig.start();
        // A worker cannot start until this thread yields, so waiting for it would never end.
        pool.schedule('stir', table, {}).complete();
        await rig.first(pool.run('whoAmI'));

        const gate = rig.createGate();
        const longJob = rig.first(pool.run('waitFor', gate));
        rig.spinUntilReached(gate);
        pool.schedule('stir', table, {}).complete();
        const whileBusy = bits();

        Atomics.store(gate, 0, 1);
        Atomics.notify(gate, 0);
        await longJob;
        // By its next answer, the worker has read the invitation that came too late.
        await rig.first(pool.run('whoAmI'));
        return { whileBusy, later: bits(), serial: rig.serialBits(2), share: rowsByWorker() };
      });
      const { serial } = result;
      expect(result).toEqual({ whileBusy: serial, later: serial, serial, share: 0 });
    });
  });

  describe('in a page that is not isolated', () => {
    it('a cancelled busy loop, which cannot be told, costs its worker', async () => {
      const isKept = await run(false, async ({ ready, first }) => {
        const { pool, worker } = await ready();
        pool.run('spinUntilCancelled').subscribe().unsubscribe();
        return worker === (await first(pool.run('whoAmI')));
      });
      expect(isKept).toBe(false);
    });

    it('row jobs run on one thread, and say once which headers are missing', async () => {
      const { result, errors, warnings } = await play(false, async (rig) => {
        const { pool } = await rig.ready();
        const { table, bits, rowsByWorker } = rig.createCells();
        for (let i = 0; i < 3; i++) {
          const handle = pool.schedule('stir', table, {});
          // A worker that had been invited would have taken every batch by now.
          await rig.first(pool.run('whoAmI'));
          handle.complete();
        }
        return { share: rowsByWorker(), bits: bits(), serial: rig.serialBits(3) };
      });
      expect(result.share).toBe(0);
      expect(result.bits).toBe(result.serial);
      expect(errors).toEqual([]);
      expect(warnings).toHaveLength(1);
      expect(warnings[0]).toContain('Cross-Origin-Opener-Policy: same-origin');
      expect(warnings[0]).toContain('Cross-Origin-Embedder-Policy: require-corp');
    });
  });

  it('bodies end on the same bits in SIMD and without, isolated and not', async () => {
    async function bounce({ ready, first, createBalls }: Rig) {
      const { pool } = await ready();
      const both = [createBalls({ simd: true }), createBalls({ simd: false })];
      for (let tick = 0; tick < 10; tick++) {
        const handles = both.map(({ table }) =>
          pool.schedule('moveBodies', table, { deltaSeconds: 0.1 }, { batch: 64 }),
        );
        // Where it can, the worker does every other tick alone.
        if (tick % 2) await first(pool.run('whoAmI'));
        for (const handle of handles) handle.complete();
      }
      return both.map(({ hasSimd, bits }) => ({ hasSimd, bits: bits() }));
    }
    const results = [...(await run(true, bounce)), ...(await play(false, bounce)).result];
    expect(results.map(({ hasSimd }) => hasSimd)).toEqual([true, false, true, false]);
    expect(new Set(results.map(({ bits }) => bits)).size).toBe(1);
  });
});
