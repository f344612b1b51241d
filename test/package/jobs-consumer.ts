import { describe, expect, it } from 'vitest';
import { describeInBrowser, openFolder } from '../support/browser';
import { type Scratch, tool } from '../support/scratch';
import { blankPage } from '../support/test-site';

/** A user's project. All but the two entry modules is the same in Node and in a page. */
const project = {
  'jobs.js': `
    export { moveBodies } from 'tickstream/jobs';
    export const add = ({ a, b }) => a + b;

    // Counts the kernels that the thread instantiates.
    let kernels = 0;
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...args) {
        super(...args);
        kernels++;
      }
    };
    export const countKernels = () => kernels;`,

  'worker.js': `
    import { serveJobs } from 'tickstream/jobs';
    import * as jobs from './jobs.js';

    serveJobs(jobs);`,

  'play.js': `
    import { firstValueFrom } from 'rxjs';
    import { createHeap, createTable } from 'tickstream/columns';
    import { bodyColumns, createPool } from 'tickstream/jobs';
    import * as jobs from './jobs.js';

    export async function play(spawn) {
      const pool = createPool(jobs, { spawn, size: 1 });
      const sum = await firstValueFrom(pool.run('add', { a: 2, b: 3 }));

      const heap = createHeap({ megabytes: 1 });
      const balls = createTable(heap, { capacity: 1000, pose: true, columns: bodyColumns });
      for (let i = 0; i < 1000; i++) balls.add({ y: 10, mass: 1 });
      const step = { deltaSeconds: 0.5, gravity: { x: 0, y: -8, z: 0 } };
      const moving = pool.schedule('moveBodies', balls, step, { batch: 64 });
      // The worker takes its messages in order, so it moves every ball before it answers.
      const kernelsOnWorker = await firstValueFrom(pool.run('countKernels'));
      moving.complete();

      pool.dispose();
      const heights = [...new Set(balls.columns.y.subarray(0, balls.count))];
      return { sum, heights, kernelsOnWorker };
    }`,

  'node.js': `
    import { Worker } from 'node:worker_threads';
    import { play } from './play.js';

    // It holds nothing open, and fires only if something else does: before a job's timeout would.
    setTimeout(() => process.exit(9), 25_000).unref();
    const spawn = () => new Worker(new URL('./worker.js', import.meta.url));
    console.log(JSON.stringify(await play(spawn)));`,

  'main.js': `
    import { play } from './play.js';

    const spawn = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    window.outcome = play(spawn);`,

  'index.html': blankPage('<script type="module" src="./main.js"></script>'),

  // Rollup does not look for workers, so the worker is an input, and lands beside the page's script.
  'rollup.config.js': `
    import { nodeResolve } from '@rollup/plugin-node-resolve';

    export default {
      input: ['pool/main.js', 'pool/worker.js'],
      plugins: [nodeResolve()],
      output: { dir: 'pool/by-rollup' },
    };`,
};

const outcome = { sum: 5, heights: [8], kernelsOnWorker: 1 };

/** What must hold for a pool and its worker module, in a project that has the package installed. */
export function itRunsJobs(game: Scratch): void {
  const files = Object.entries(project).map(([name, text]) => [`pool/${name}`, text] as const);
  const write = () => game.write(Object.fromEntries(files));

  async function expectPageToWork(folder: string) {
    const { page, errors } = await openFolder(game.path(folder));
    expect(await page.evaluate('window.outcome')).toEqual(outcome);
    expect(errors).toEqual([]);
  }

  describe('a pool', () => {
    it('runs jobs in Node, which exits by itself once the pool is disposed', async () => {
      const { code, stdout, stderr } = await write().attempt('node', ['pool/node.js']);
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
      expect(JSON.parse(stdout)).toEqual(outcome);
    });

    describeInBrowser('in a page', () => {
      it('runs jobs when bundled by Rollup', async () => {
        write().link('node_modules/@rollup/plugin-node-resolve');
        const flags = ['--config', 'pool/rollup.config.js', '--failAfterWarnings'];
        await game.run('node', [tool('rollup/dist/bin/rollup'), ...flags]);
        game.write({ 'pool/by-rollup/index.html': project['index.html'] });
        await expectPageToWork('pool/by-rollup');
      });

      it('runs jobs when bundled by Vite, with no configuration', async () => {
        const vite = [tool('vite/bin/vite.js'), 'build', 'pool', '--base=./'];
        expect(await write().attempt('node', vite)).toMatchObject({ code: 0, stderr: '' });
        await expectPageToWork('pool/dist');
      });
    });
  });
}
