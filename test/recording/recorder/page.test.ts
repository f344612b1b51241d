import type { Loop } from 'tickstream';
import type { Recorder } from 'tickstream/devtools';
import { playRecording } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { callFixture } from '../../support/browser-suite';
import { countJumps } from './page.fixture';

declare const game: {
  loop: Loop;
  recorder: Recorder;
  jumps: number[];
  reports: { text: string; message: string }[];
};

async function openGame() {
  const { page } = await openScript(new URL('page.fixture.ts', import.meta.url));
  await page.evaluate(callFixture([]));
  await page.waitForFunction(() => game.jumps.length > 1);
  return page;
}

describeInBrowser('a recorder in a page', () => {
  it('keeps real keys, and nothing that is typed into a field', async () => {
    const page = await openGame();
    await page.keyboard.press('j');
    await page.locator('input').pressSequentially('hunter2j');
    await page.waitForFunction(() => game.jumps.at(-1) === 1);
    const { text, jumps } = await page.evaluate(() => ({
      text: game.recorder.save(),
      jumps: game.jumps,
    }));
    expect(text.match(/Typed-.|Key.|Digit./g)!.sort()).toEqual(['KeyJ', 'Typed-j']);
    expect(playRecording(text, countJumps)).toEqual(jumps);
  });

  it('hands over a recording that plays, when an error goes uncaught', async () => {
    const page = await openGame();
    await page.evaluate(() => {
      game.loop.tick$.subscribe(() => {
        throw new Error('boom');
      });
    });
    await page.waitForFunction(() => game.reports.length && game.jumps.length > 30);
    const { reports, jumps } = await page.evaluate(() => ({
      reports: game.reports,
      jumps: game.jumps,
    }));
    expect(reports[0]!.message).toContain('boom');
    const played = playRecording(reports[0]!.text, countJumps);
    expect(played.length).toBeGreaterThan(1);
    expect(played).toEqual(jumps.slice(0, played.length));
  });
});
