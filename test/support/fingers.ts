import type { Locator, Page } from 'playwright-core';

export interface Point {
  x: number;
  y: number;
}

/** Several fingers on a page with `hasTouch`. Playwright's own touch screen has only one. */
export async function fingersOn(page: Page) {
  const session = await page.context().newCDPSession(page);
  const send = (
    type: 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel',
    touchPoints: (Point & { id: number })[],
  ) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const down = new Map<number, Point & { id: number }>();
  return {
    press: (id: number, at: Point) => send('touchStart', [...down.set(id, { ...at, id }).values()]),
    move: (id: number, at: Point) => send('touchMove', [...down.set(id, { ...at, id }).values()]),
    async lift(id: number) {
      await send('touchEnd', [down.get(id)!]);
      down.delete(id);
    },
    /** Takes every finger away, as the system does for a gesture of its own. */
    async cancel() {
      await send('touchCancel', []);
      down.clear();
    },
  };
}

/** Taps `target` with a second finger, while the first rests on `held`. */
export async function tapWhileHolding(target: Locator, held: Locator): Promise<void> {
  const fingers = await fingersOn(target.page());
  await fingers.press(0, await centreOf(held));
  await fingers.press(1, await centreOf(target));
  await fingers.lift(1);
  await fingers.lift(0);
}

async function centreOf(target: Locator): Promise<Point> {
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}
