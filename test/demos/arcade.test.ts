import { expect, it } from 'vitest';
import { describeInBrowser } from '../support/browser';
import { eventually, openArcade } from './arcade-page';
import { expectOverlay } from './overlay-page';

describeInBrowser('arcade', () => {
  it('is played with keys: start, fly, score, pause, lose and restart', async () => {
    const { page, errors, look, pixels, state, score, shipAt, bar } = await openArcade();
    const { keyboard } = page;
    const title = page.locator('#menu').getByRole('heading');
    const menu = await look();
    expect(await state()).toBe('menu');
    await eventually(async () => (await pixels()).wall).toBeGreaterThan(100);
    expect((await pixels()).ship).toBe(0);

    await keyboard.press('Enter');
    await keyboard.down('Space');
    await eventually(state).toBe('playing');
    expect(await title.isVisible()).toBe(false);
    await eventually(async () => (await pixels()).ship).toBeGreaterThan(20);
    await eventually(() => bar('gun')).toBeLessThan(1);
    await eventually(score).toBeGreaterThan(0);

    // It goes on firing, which keeps it alive on a slow machine.
    await keyboard.down('d');
    await eventually(shipAt('x')).toBeGreaterThan(2);
    await eventually(async () => (await look()).cameraX).toBeGreaterThan(1);

    // The key stays down, so a game that went on would be seen to move.
    await keyboard.down('w');
    await keyboard.press('p');
    await eventually(state).toBe('paused');
    const frozen = (await look(3)).nodes;
    const letter = () => title.locator('span').first().getAttribute('style');
    await eventually(letter).not.toBe(await letter());
    expect((await look(5)).nodes).toEqual(frozen);
    await keyboard.press('p');
    await eventually(async () => (await look()).nodes).not.toEqual(frozen);
    await keyboard.up('w');
    await keyboard.up('d');

    await page.evaluate(() => window.dispatchEvent(new Event('blur')));
    await eventually(state).toBe('paused');
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await look(2);
    expect(await state()).toBe('paused');
    await keyboard.press('Enter');

    // A ship that neither flies nor fires is soon overrun.
    await keyboard.up('Space');
    await eventually(state).toBe('over');
    expect(await page.textContent('#lives')).toBe('');
    expect(await page.textContent('#result')).toBe(
      `Score ${await score()} · Best ${await score()}`,
    );
    expect((await look(2)).counts).toEqual(menu.counts);

    await keyboard.press('Enter');
    await eventually(state).toBe('playing');
    expect(await score()).toBe(0);
    expect(await page.textContent('#lives')).toBe('▲▲▲');
    const ships = (await look(2)).nodes.filter(({ name }) => name === 'ship');
    expect(ships).toEqual([{ name: 'ship', x: 0, z: 0 }]);
    await expectOverlay(page, 'screen');
    expect(errors).toEqual([]);
  });

  it('rewinds, saves, loads after a reload, refuses a bad save, and replays', async () => {
    const { page, errors, look, state, score, shipAt } = await openArcade();
    const { keyboard } = page;
    const text = (id: string) => () => page.textContent(`#${id}`);
    const choose = (name: string) => page.getByRole('button', { name, exact: true }).click();

    await keyboard.press('Enter');
    await keyboard.down('Space');
    await keyboard.down('d');
    await eventually(shipAt('x')).toBeGreaterThan(3);
    await keyboard.up('d');
    await keyboard.down('r');
    await eventually(text('caption')).toContain('Rewinding');
    await eventually(shipAt('x')).toBe(0);
    await keyboard.up('r');
    await eventually(text('caption')).toBe('');

    await keyboard.down('a');
    await eventually(shipAt('x')).toBeLessThan(-3);
    await keyboard.up('a');
    await eventually(score).toBeGreaterThan(0);
    await keyboard.up('Space');
    await keyboard.press('p');
    await choose('Save');
    await eventually(text('message')).toBe('Saved.');
    expect(await state()).toBe('paused');
    const saved = await score();

    await page.reload();
    await choose('Load');
    await eventually(text('message')).toBe('Loaded.');
    await eventually(shipAt('x')).toBeLessThan(-3);
    expect(await score()).toBeGreaterThanOrEqual(saved);
    await keyboard.press('p');
    await choose('Quit');
    await eventually(state).toBe('over');
    const final = await score();

    await page.evaluate(() => localStorage.setItem(localStorage.key(0)!, '<b>junk</b>'));
    await keyboard.press('l');
    await eventually(text('message')).toMatch(/^The saved game could not be loaded: the text/);
    expect(await state()).toBe('over');

    // The replay has the ticks from before the save, and none of those that were rewound.
    await choose('Replay');
    await eventually(text('caption')).toContain('Replay');
    await eventually(async () => {
      const x = (await look()).ship?.x ?? 0;
      if (x > 0) errors.push('the replay shows a flight that was rewound');
      return x;
    }).toBeLessThan(-3);
    await eventually(state).toBe('over');
    expect(await score()).toBe(final);
    expect(errors).toEqual([]);
  });

  it('is played by two at one keyboard, under rollback', async () => {
    const { page, errors, look, state, score, shipAt, bar } = await openArcade();
    const { keyboard } = page;
    const wingman = async () => (await look()).nodes.find(({ name }) => name === 'wingman');

    await keyboard.press('Control+c');
    await look(5);
    expect(await state()).toBe('menu');

    await page.getByRole('button', { name: 'Co-op' }).click();
    await eventually(() => page.textContent('#lives2')).toBe('▲▲▲');
    for (const key of ['m', 'a', 'ArrowUp']) await keyboard.down(key);
    await eventually(shipAt('x')).toBeLessThan(-2);
    await eventually(async () => (await wingman())?.z).toBeGreaterThan(2);
    for (const key of ['a', 'ArrowUp']) await keyboard.up(key);
    await eventually(score).toBeGreaterThan(0);
    expect(await bar('gun')).toBe(1);
    expect(await page.textContent('#caption')).toMatch(/ [1-9]\d* ticks run again/);

    await keyboard.press('p');
    await keyboard.press('q');
    await eventually(state).toBe('over');
    await eventually(wingman).toBeUndefined();
    expect(errors).toEqual([]);
  });

  it('is played on a phone, with two thumbs at once', async () => {
    const { page, errors, state, shipAt, bar } = await openArcade({
      viewport: { width: 340, height: 600 },
      hasTouch: true,
      isMobile: true,
    });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    await page.getByRole('button', { name: 'Play' }).tap();
    await eventually(state).toBe('playing');

    const middle = async (selector: string, id: number) => {
      const { x, y, width, height } = (await page.locator(selector).boundingBox())!;
      return { id, x: x + width / 2, y: y + height / 2 };
    };
    const [stick, fire] = await Promise.all([middle('#stick', 0), middle('#fire-button', 1)]);
    const screen = await page.context().newCDPSession(page);
    const touch = (
      type: 'touchStart' | 'touchMove' | 'touchEnd',
      ...touchPoints: (typeof stick)[]
    ) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });

    await touch('touchStart', stick, fire);
    await touch('touchMove', { ...stick, x: stick.x - 40, y: stick.y - 40 }, fire);
    await eventually(shipAt('x')).toBeLessThan(-1);
    await eventually(shipAt('z')).toBeGreaterThan(1);
    await eventually(() => bar('gun')).toBeLessThan(1);
    await touch('touchEnd');
    await eventually(() => bar('gun')).toBe(1);

    await touch('touchStart', await middle('#rewind-button', 2));
    await eventually(shipAt('x')).toBeGreaterThan(-1);
    expect(await page.textContent('#caption')).toContain('Rewinding');
    await touch('touchEnd');

    await page.getByRole('button', { name: 'Pause' }).tap();
    await eventually(state).toBe('paused');
    expect(errors).toEqual([]);
  });

  it('is played with a gamepad', async () => {
    const { page, errors, state, shipAt, bar } = await openArcade();
    // Chromium cannot emulate a gamepad, so this stands in for what it would report.
    const pad = (down: number[], axes = [0, 0, 0, 0]) =>
      page.evaluate(
        (now) => {
          const buttons = Array.from({ length: 17 }, (_, i) => now.down.includes(i)).map(
            (pressed) => ({ pressed, value: Number(pressed) }),
          );
          const report = {
            index: 0,
            connected: true,
            mapping: 'standard',
            buttons,
            axes: now.axes,
          };
          navigator.getGamepads = () => [report as unknown as Gamepad];
        },
        { down, axes },
      );
    const [B, START] = [1, 9];

    await pad([START]);
    await eventually(state).toBe('playing');
    await pad([B], [0, -1, 0, 0]);
    await eventually(shipAt('z')).toBeGreaterThan(1);
    expect(await bar('nova')).toBeLessThan(1);
    await pad([START]);
    await eventually(state).toBe('paused');
    expect(errors).toEqual([]);
  });
});
