import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, evaluateInChromium, openScript } from '../support/browser';

const fixture = new URL('fixtures/red-scene.ts', import.meta.url);
const patience = { timeout: 30_000 };

describeInBrowser('the browser harness', () => {
  it('runs a script with Babylon and WebGL in an isolated page', async () => {
    const { page, errors } = await openScript(fixture);
    await expect.poll(() => page.title(), patience).toBe('255,0,0,255');
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    expect(errors).toEqual([]);
  });

  it('calls a fixture, and gives its result', async () => {
    const result = await evaluateInChromium('test/scripts/fixtures/describe-page.ts', 'hello');
    expect(result).toEqual({ word: 'hello', browser: 'Chrome', isolated: true });
  });

  it('collects every kind of error, and blocks other hosts', async () => {
    let requests = 0;
    const other = createServer((_, response) => response.end(String(++requests)));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void other.close());
    const otherUrl = `http://localhost:${(other.address() as AddressInfo).port}/`;

    const { page, errors } = await openScript(fixture);
    await page.evaluate(async (url) => {
      console.error('logged');
      setTimeout(() => {
        throw new Error('thrown');
      });
      await Promise.allSettled([fetch('missing.png'), fetch(url)]);
    }, otherUrl);

    await expect
      .poll(() => errors, patience)
      .toEqual(
        expect.arrayContaining([
          'console: logged',
          'uncaught: thrown',
          expect.stringMatching(/^request failed: .*missing\.png \(404\)$/),
          `request to another host: ${otherUrl}`,
        ]),
      );
    expect(requests).toBe(0);
    expect(page.context().browser()?.contexts(), 'earlier pages are closed').toHaveLength(1);
  });
});
