import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';

const fixture = new URL('engine-views.fixture.ts', import.meta.url);
const clocks = ['engine', 'manual'] as const;

describeInBrowser("the engine's views", () => {
  it.each(clocks)('all show each frame of a loop on the %s clock', async (clock) => {
    const { page, errors } = await openScript(fixture);
    for (const callback of [false, true]) {
      for (const paced of [false, true]) {
        const setting = { clock, paced, callback };
        const loopFrames = paced ? 3 : 6;
        const result = await page.evaluate((each) => views.twoViews(each), setting);
        expect(result, JSON.stringify(setting)).toEqual({
          loopFrames,
          engineFrames: callback ? 6 : loopFrames,
          agedMs: 60,
          pictures: ['red on white, green on white'],
        });
      }
    }
    expect(errors).toEqual([]);
  });

  it('each show their own scene, also when another scene throws', async () => {
    const { page, errors } = await openScript(fixture);
    for (const clock of clocks) {
      expect(await page.evaluate((each) => views.twoScenes(each), { clock })).toEqual({
        before: ['red on red', 'green on green'],
        after: 'blue on blue',
        activeView: null,
      });
    }
    expect(errors).toEqual(['uncaught: broken', 'uncaught: broken']);
  });

  it('do not lose a mesh that is hidden in only one of them', async () => {
    const { page, errors } = await openScript(fixture);
    expect(await page.evaluate(() => views.hiddenInOne({ clock: 'engine' }))).toEqual({
      pictures: ['green on blue', 'red on blue'],
      emitted: [true],
      afterTurning: [true, false],
    });
    expect(errors).toEqual([]);
  });
});
