import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { fingersOn, type Point, tapWhileHolding } from '../../support/fingers';
import type { Game } from './overlay.fixture';

declare const game: Game;

const PHONE = { width: 390, height: 844 };
const TOP_RIGHT = { x: 360, y: 30 };
const BOTTOM_RIGHT = { x: 360, y: 814 };
const BOTTOM_LEFT = { x: 30, y: 814 };
const TOP_LEFT = { x: 30, y: 30 };
const MIDDLE = { x: 195, y: 300 };
const CLOCKWISE = [TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT, TOP_LEFT];

async function openGame(hasTouch = true, isMobile = false) {
  const fixture = new URL('overlay.fixture.ts', import.meta.url);
  const { page, errors } = await openScript(fixture, { viewport: PHONE, hasTouch, isMobile });
  return {
    page,
    errors,
    panel: page.getByRole('region', { name: 'tickstream overlay' }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    tapAll: async (points: Point[]) => {
      for (const { x, y } of points) await page.touchscreen.tap(x, y);
    },
    replaceOverlay: (options: { visible?: boolean; button?: boolean }) =>
      page.evaluate((chosen) => {
        game.overlay.dispose();
        game.overlay = game.createOverlay(game.loop, chosen);
      }, options),
  };
}

describeInBrowser('the overlay on a touch screen', () => {
  it('stays out of sight through normal play, and opens on a tap in each corner', async () => {
    const { page, errors, panel, tapAll } = await openGame();
    await tapAll([...CLOCKWISE].reverse());
    await tapAll([MIDDLE, TOP_RIGHT, BOTTOM_RIGHT, MIDDLE, BOTTOM_LEFT, TOP_LEFT]);
    // Thumbs on two sticks, and fingers on two shoulder buttons.
    const fingers = await fingersOn(page);
    for (const [id, corner] of CLOCKWISE.entries()) await fingers.press(id, corner);
    for (const id of CLOCKWISE.keys()) await fingers.lift(id);
    // The right corners, but ten seconds apart.
    await page.evaluate((corners) => {
      corners.forEach(({ x, y }, i) => {
        const touch = { pointerType: 'touch', isPrimary: true, clientX: x, clientY: y };
        const event = new PointerEvent('pointerdown', touch);
        dispatchEvent(Object.defineProperty(event, 'timeStamp', { value: i * 10_000 }));
      });
    }, CLOCKWISE);
    expect(await page.getByRole('button').count()).toBe(0);

    await tapAll(CLOCKWISE);
    expect((await panel.boundingBox())!.y).toBeGreaterThan(PHONE.height / 2);
    await panel.getByRole('button', { name: 'Hide' }).tap();
    await expect.poll(() => page.getByRole('button').count(), { timeout: 30_000 }).toBe(0);
    expect(errors).toEqual([]);
  });

  it('opens within the screen on a page that is wider than the phone', async () => {
    const { page, panel, tapAll } = await openGame(true, true);
    await page.evaluate(() => {
      const content = 'width=device-width, initial-scale=1';
      document.head.append(
        Object.assign(document.createElement('meta'), { name: 'viewport', content }),
      );
      document.body.appendChild(document.createElement('div')).style.cssText =
        'width: 900px; height: 1px';
    });
    await page.waitForFunction(
      (width) => innerWidth > width && visualViewport!.width === width,
      PHONE.width,
    );
    await tapAll(CLOCKWISE);
    const { x, y, width, height } = (await panel.boundingBox())!;
    expect([x + width, y + height].map(Math.round)).toEqual([PHONE.width - 8, PHONE.height - 8]);
  });

  it('has a button if it started on show, or if asked to', async () => {
    const { page, panel, button, replaceOverlay } = await openGame();
    await replaceOverlay({});
    await button('Hide').tap();
    await button('Overlay').tap();
    await panel.waitFor();
    expect(await button('Overlay').count()).toBe(0);

    await replaceOverlay({ visible: false, button: true });
    expect(await button('Overlay').count()).toBe(1);
    await replaceOverlay({ button: false });
    await page.evaluate(() => game.overlay.hide());
    expect(await button('Overlay').count()).toBe(0);
  });

  it('has neither the button nor the corners for a mouse', async () => {
    const { page, replaceOverlay } = await openGame(false);
    await replaceOverlay({ visible: false, button: true });
    for (const { x, y } of CLOCKWISE) await page.mouse.click(x, y);
    expect(await page.getByRole('button').count()).toBe(0);
  });

  it('steps once for a tap, also while another finger is on the game', async () => {
    const { page, button } = await openGame();
    const ticks = () => page.evaluate(() => game.ticks);
    await page.evaluate(() => (game.overlay.show(), game.loop.pause()));
    const before = await ticks();
    await tapWhileHolding(button('Step'), page.locator('body > canvas'));
    await expect.poll(ticks, { timeout: 30_000 }).toBe(before + 1);
    await button('Step').tap();
    await expect.poll(ticks, { timeout: 30_000 }).toBe(before + 2);
  });
});
