import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Game } from './systems.fixture';

declare const game: Game;

describeInBrowser('the overlay over a match', () => {
  it("lists the systems below the match's slot until the match ends", async () => {
    const fixture = new URL('systems.fixture.ts', import.meta.url);
    const { page, errors } = await openScript(fixture, { viewport: { width: 600, height: 560 } });
    const names = (rows: string) =>
      expect.poll(() => page.locator(`tbody ${rows} td:first-child`).allTextContents(), {
        timeout: 30_000,
      });
    const all = ['ai', 'simulation', 'timers', 'input$', 'ai', 'score', 'camera'];
    await names('.slow').toEqual(['simulation', 'ai']);
    await names('tr').toEqual(all);
    expect(await page.locator('.system').allTextContents()).toEqual([
      'timers',
      'input$',
      'ai',
      'score',
    ]);

    await page.evaluate(() => game.loop.pause());
    await names('.slow').toEqual([]);
    await names('tr').toEqual(all);

    await page.evaluate(() => game.match.dispose());
    await names('tr').toEqual(['ai', 'camera']);
    expect(errors).toEqual([]);
  });
});
