import { expect, it } from 'vitest';
import { describeInBrowser } from '../../support/browser';
import { openGame } from '../devices/page';

describeInBrowser('local players in a page', () => {
  it('join by real keys, which do not scroll, and keep their pads through a loss of focus', async () => {
    const { page, game, prevented, blur, focus } = await openGame();
    const players = await game.evaluateHandle(({ tickstream, loop, actions }) => {
      const { button, createLocalPlayers } = tickstream;
      actions.dispose();
      const seats = ['Space', 'ArrowDown', 'Space'].map((key) => ({ jump: button([key, 'PadA']) }));
      return createLocalPlayers(loop, seats);
    });
    const read = async () => {
      await game.evaluate(({ tick }) => [tick(), tick()]);
      return players.evaluate(({ current }) =>
        current.map(({ pad, connected, actions }) => [pad, connected, actions.current.jump.held]),
      );
    };
    for (const key of ['ArrowDown', 'Space']) {
      await page.keyboard.press(key);
      expect(await prevented('keydown')).toBe(true);
    }
    await read();

    // Chromium cannot be given a pad, so this one is staged.
    const buttonA = await page.evaluateHandle(() => {
      const buttons = [{ value: 1 }];
      const pad = { index: 2, id: 'pad', mapping: 'standard', buttons, axes: [] };
      navigator.getGamepads = () => [pad as never];
      return buttons[0]!;
    });
    for (const value of [0, 1]) {
      await read();
      await buttonA.evaluate((button, next) => (button.value = next), value);
    }
    await page.keyboard.down('ArrowDown');
    expect(await read()).toEqual([
      [undefined, true, false],
      [undefined, true, true],
      [2, true, true],
    ]);
    await blur();
    expect((await read()).slice(1)).toEqual([
      [undefined, true, false],
      [2, true, false],
    ]);
    await focus();
    expect((await read())[2]).toEqual([2, true, true]);
  });
});
