import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, evaluateInChromium, openScript } from '../support/browser';

const fixture = new URL('fixtures/red-scene.ts', import.meta.url);
const plain = 'test/scripts/fixtures/describe-page.ts';
const patience = { timeout: 30_000 };

describeInBrowser('the browser harness', () => {
  it('runs a script with Babylon and WebGL in an isolated page', async () => {
    const { page, errors } = await openScript(fixture);
    await expect.poll(() => page.title(), patience).toBe('255,0,0,255');
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    expect(errors).toEqual([]);
  });

  it('calls a fixture, and gives its result', async () => {
    const result = await evaluateInChromium(plain, 'hello');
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
    const pages = page
      .context()
      .browser()!
      .contexts()
      .flatMap((context) => context.pages());
    expect(
      pages.filter((each) => !each.url().endsWith('/empty.html')),
      'earlier pages are closed',
    ).toEqual([page]);
  });

  it('skips draw calls when told to, except while a test looks', async () => {
    const { page, whileDrawing } = await openScript(plain, { draw: false });
    // With no program bound, a draw call that reaches WebGL is an error.
    const draws = () =>
      page.evaluate(() => {
        const gl = document.querySelector('canvas')!.getContext('webgl2')!;
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        return gl.getError() === gl.INVALID_OPERATION;
      });
    expect([await draws(), await whileDrawing(draws), await draws()]).toEqual([false, true, false]);
  });

  it('lends a context to one page at a time, and hands it on clean', async () => {
    const [first, second] = [await openScript(plain), await openScript(plain)];
    expect(second.page.context()).not.toBe(first.page.context());
    await first.page.evaluate(() => localStorage.setItem('best', '1'));
    await first.close();

    const third = await openScript(plain);
    expect(third.page.context()).toBe(first.page.context());
    expect(await third.page.evaluate(() => localStorage.length)).toBe(0);
    await third.page.evaluate(() => console.error('logged'));
    await expect.poll(() => third.errors, patience).toEqual(['console: logged']);
    expect(first.errors).toEqual([]);
  });
});
