import { expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';

describeInBrowser('backgroundClock in Chromium', () => {
  it('keeps a hidden peer in its match without drawing, with a worker or refused one', async () => {
    const playing = { left: [], offOrigin: false };
    const fixture = new URL('background-clock.fixture.ts', import.meta.url);
    expect(await evaluateInChromium(fixture)).toEqual({
      shown: { ...playing, drew: true, rang: false },
      onWorker: { ...playing, drew: false, rang: true },
      shownAgain: { ...playing, drew: true, rang: false },
      refused: { ...playing, drew: false, rang: false },
      wentBack: false,
    });
  });
});
