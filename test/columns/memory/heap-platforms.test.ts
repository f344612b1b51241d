import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { createHeap, createTable } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { requireTable } from '../../../src/columns/table/table';
import { describeInBrowser, openFolder } from '../../support/browser';
import { bundleScript } from '../../support/bundle';
import { Scratch } from '../../support/scratch';

/** A folder with the fixture as its main.js. */
async function bundle(fixture: string) {
  const scratch = Scratch.forTest().write({ 'package.json': '{ "type": "module" }' });
  await bundleScript(new URL(fixture, import.meta.url), scratch.dir);
  return scratch;
}

describe('a heap in Node', { timeout: 120_000 }, () => {
  it('is seen and written by a worker', async () => {
    const scratch = (await bundle('heap-worker.fixture.ts')).write({
      'worker.js': `import { workerData } from 'node:worker_threads';
        import { double } from './main.js';
        double(...workerData);`,
    });
    const heap = createHeap({ megabytes: 1 });
    createTable(heap, { capacity: 3 });
    const table = createTable(heap, { capacity: 10, pose: true });
    for (const x of [1, 2, 3]) table.add({ x });
    table.remove(table.idAt(2));

    const node = requireTable('test', table);
    const workerData = [node.heap.buffer, node.offset, node.layout];
    await once(new Worker(scratch.path('worker.js'), { workerData, execArgv: [] }), 'exit');
    expect([...table.columns.x.subarray(0, 3)]).toEqual([2, 4, 3]);
  });

  it('does without WebAssembly under --jitless', async () => {
    const scratch = await bundle('heap-platforms.fixture.ts');
    const output = await scratch.run('node', ['--jitless', 'main.js']);
    expect(JSON.parse(output)).toEqual({ simd: false, shared: true, x: 7, batched: 7 });
  });
});

describeInBrowser('a heap in a page', () => {
  it("uses WebAssembly only if the page's policy allows it", async () => {
    const scratch = await bundle('heap-platforms.fixture.ts');
    for (const simd of [true, false]) {
      const policy = `script-src 'self' ${simd ? "'wasm-unsafe-eval'" : ''}`;
      scratch.write({
        'index.html': `<meta http-equiv="Content-Security-Policy" content="${policy}" />
          <link rel="icon" href="data:," /><script type="module" src="main.js"></script>`,
      });
      const { page } = await openFolder(scratch.dir);
      const logs = (await page.consoleMessages()).filter((message) => message.type() === 'log');
      expect(logs.map((log) => JSON.parse(log.text()))).toEqual([
        { simd, shared: true, x: 7, batched: 7 },
      ]);
    }
  });
});
