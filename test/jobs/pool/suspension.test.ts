import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { bundleScript } from '../../support/bundle';
import { Scratch } from '../../support/scratch';

describe.skipIf(process.platform === 'win32')('a suspension longer than the timeout', () => {
  const scratch = new Scratch().write({ 'package.json': '{ "type": "module" }' });
  const entry = new URL('suspended.fixture.ts', import.meta.url);
  beforeAll(() => bundleScript(entry, scratch.dir));
  afterAll(() => scratch.remove());

  it.concurrent.for(['run', 'complete', 'afterTicks'])(
    'does not fail %s',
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
