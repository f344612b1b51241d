import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isAbsolute } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { rollup } from 'rollup';
import { afterAll, beforeAll } from 'vitest';
import { typescript } from '../../scripts/build/typescript.mjs';
import { Scratch } from '../support/scratch';

/** How many cases of each property had each outcome. */
export type Tally = Record<string, Record<string, number>>;

/** Builds `main.fixture.ts` for this file's tests, and gives the way to run its properties. */
export function useCappedProcess() {
  const scratch = new Scratch().link('node_modules');
  afterAll(() => scratch.remove());
  beforeAll(async () => {
    const bundle = await rollup({
      input: fileURLToPath(new URL('main.fixture.ts', import.meta.url)),
      external: (id) => !/^(\.|\0|tickstream)/.test(id) && !isAbsolute(id),
      plugins: [typescript()],
      treeshake: false,
    });
    await bundle.write({ dir: scratch.dir, entryFileNames: '[name].mjs' });
    await bundle.close();
  }, 120_000);

  /**
   * Fails, naming the case, if one throws, takes more than `deadline` milliseconds, or holds more
   * than `megabytes` of heap or of buffers.
   */
  return async (group: string, { runs = 1, megabytes = 96, deadline = 10_000 } = {}) => {
    const flags = [`--max-old-space-size=${megabytes}`];
    const args = [scratch.path('main.fixture.mjs'), group, `${runs}`, `${megabytes}`];
    const child = spawn(process.execPath, [...flags, ...args]);
    let [last, stderr] = ['', ''];
    let timer: NodeJS.Timeout | undefined;
    child.stderr.on('data', (text) => (stderr += text));
    createInterface(child.stdout).on('line', (line) => {
      last = line;
      (timer ??= setTimeout(() => child.kill('SIGKILL'), deadline)).refresh();
    });

    const [code] = await once(child, 'close');
    clearTimeout(timer);
    if (code === 0) return JSON.parse(last) as Tally;
    throw new Error(`${last}: ${child.killed ? `it took over ${deadline} ms` : stderr}`);
  };
}
