// The file was recorded when every tick began with a deep copy, and is never made again.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeInBrowser, openFolder } from '../../support/browser';
import { bundleScript } from '../../support/bundle';
import { Scratch } from '../../support/scratch';
import { SPAWN } from '../fixtures/frozen-constants';
import play from './shared-constants.fixture';

const text = readFileSync(new URL('../fixtures/shared-constants-1.jsonl', import.meta.url), 'utf8');
const verdict = { ticks: 600, checked: 11, checksum: 762150562 };

it('plays a replay of rules that assign a constant and then change it', () => {
  expect(createHash('sha256').update(text).digest('hex')).toBe(
    'c1a0f908c47ac7b69fcc399ee5248ff07780ec98874c5b9247ac9ee91204c8ec',
  );
  expect(play(text)).toEqual(verdict);
  expect(SPAWN).toEqual({ position: { x: 0, y: 0 }, bag: [1, 2], marks: Uint8Array.of(1, 2) });
});

describeInBrowser('that replay in a page whose policy forbids eval', () => {
  it('plays, and breaks no rule of the policy', async () => {
    const scratch = Scratch.forTest().write({
      'index.html': `<meta http-equiv="Content-Security-Policy" content="script-src 'self'" />
        <link rel="icon" href="data:," /><script type="module" src="page.js"></script>`,
      'page.js': `import play from './main.js';
        document.addEventListener('securitypolicyviolation', () => console.error('violation'));
        console.log(JSON.stringify(play(${JSON.stringify(text)})));`,
    });
    await bundleScript(new URL('shared-constants.fixture.ts', import.meta.url), scratch.dir);
    const { page, errors } = await openFolder(scratch.dir);
    const logs = (await page.consoleMessages()).map((message) => message.text());
    expect([logs, errors]).toEqual([[JSON.stringify(verdict)], []]);
  });
});
