import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { runBuild } from '../../../scripts/build/run-build.mjs';
import { script } from '../../../scripts/build/site.mjs';
import { Scratch } from '../../support/scratch';

describe.skipIf(process.platform === 'win32')('a suspension longer than the timeout', () => {
  const scratch = new Scratch().write({ 'package.json': '{ "type": "module" }' });
  const entry = fileURLToPath(new URL('suspended.fixture.ts', import.meta.url));
  const config = { ...script(entry, scratch.dir), external: [/^node:/] };
  beforeAll(() => runBuild(config).then(() => {}), 120_000);
  afterAll(() => scratch.remove());

  it.concurrent.for(['run', 'complete', 'afterTicks'])(
    'does not fail %s',
    { timeout: 30_000 },
    async (wait, { expect, onTestFinished }) => {
      const child = spawn(process.execPath, [scratch.path('main.js'), wait]);
      onTestFinished(() => void child.kill('SIGKILL'));
      const closed = once(child, 'close');
      let output = '';
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => (output += String(text)));
      }
      await once(child.stdout, 'data');
      child.kill('SIGSTOP');
      await sleep(1700);
      child.kill('SIGCONT');
      await closed;
      expect(output).toBe('suspend me\ndone');
    },
  );
});
