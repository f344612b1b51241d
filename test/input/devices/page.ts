import type { BrowserContextOptions } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { openScript } from '../../support/browser';
import type { Game } from './page.fixture';
import { show } from '../rig';

/** A long page with fields, and a canvas of 400 by 200 at (100, 50). Its loop is ticked by hand. */
export async function openGame(options?: BrowserContextOptions) {
  const { page, errors } = await openScript(new URL('page.fixture.ts', import.meta.url), options);
  onTestFinished(() => expect(errors).toEqual([]));
  const game = await page.evaluateHandle(() => (window as unknown as { game: Game }).game);
  const cdp = await page.context().newCDPSession(page);
  return {
    page,
    game,
    cdp,
    fire: async () => show(await game.evaluate(({ tick }) => tick().fire)),
    prevented: (type: string) => game.evaluate(({ prevented }, key) => prevented[key], type),
    /** Takes the devices' events so far, and gives those that match as 'control value'. */
    take: async (pattern: RegExp) =>
      (await game.evaluate(({ events }) => events.splice(0)))
        .filter(({ control }) => pattern.test(control))
        .map(({ control, value }) => `${control} ${value}`),
    /** Moving the focus into a frame blurs the window. */
    blur: () => page.evaluate(() => frames[0]!.focus()),
    focus: () => page.evaluate(() => window.focus()),
    /** A driven tab is always visible, so this one is staged. */
    setHidden: (hidden: boolean) =>
      page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, hidden),
  };
}
