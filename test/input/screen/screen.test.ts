import type { BrowserContextOptions } from 'playwright-core';
import { screenButton, screenStick } from 'tickstream';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { fingersOn } from '../../support/fingers';
import type { Game } from './screen.fixture';

const PHONE = { viewport: { width: 400, height: 500 }, hasTouch: true, isMobile: true };
/** The stick is 120 pixels wide, so a full push is 40. */
const stickAt = (right = 0, up = 0) => ({ x: 100 + right, y: 260 - up });
const JUMP = { x: 236, y: 236 };
const DASH = { x: 326, y: 236 };

async function openControls(options: BrowserContextOptions = PHONE) {
  const { page, errors } = await openScript(new URL('screen.fixture.ts', import.meta.url), options);
  onTestFinished(() => expect(errors).toEqual([]));
  const game = await page.evaluateHandle(() => (window as unknown as { game: Game }).game);
  /** Takes the events so far, once the frames that deliver moves have passed. */
  const takeEvents = () =>
    game.evaluate(async ({ events }) => {
      for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
      return events.splice(0);
    });
  const take = async () => (await takeEvents()).map(({ control, value }) => `${control} ${value}`);
  return { page, game, take, takeEvents, fingers: await fingersOn(page) };
}
type Controls = Awaited<ReturnType<typeof openControls>>;

describeInBrowser('on-screen controls', () => {
  it('follow three fingers at once, none of which is a Touch', async () => {
    const { page, fingers, take } = await openControls();
    await fingers.press(0, stickAt(20));
    await fingers.press(1, JUMP);
    await fingers.press(2, DASH);
    expect(await take()).toEqual(['X 0.5', 'Jump 1', 'Dash 1']);
    expect(await page.locator('[data-held]').count()).toBe(3);

    await fingers.move(0, stickAt(-60, 80));
    await fingers.lift(1);
    expect(await take()).toEqual(['X -0.6', 'Y 0.8', 'Jump 0']);
    expect(await page.getAttribute('#stick', 'style')).toContain('--x: -0.6; --y: 0.8');
    await fingers.lift(0);
    await fingers.lift(2);
    expect(await take()).toEqual(['X 0', 'Y 0', 'Dash 0']);
    expect(await page.locator('[data-held]').count()).toBe(0);
  });

  it('leave a finger elsewhere to pointer(), also when it crosses them', async () => {
    const { fingers, take, game } = await openControls();
    await game.evaluate(() => (document.body.style.touchAction = 'none'));
    await fingers.press(0, stickAt(20));
    await fingers.press(1, { x: 200, y: 375 });
    expect(await take()).toEqual(['X 0.5', 'PointerX 0', 'PointerY -0.5', 'Touch 1']);
    await fingers.move(1, JUMP);
    await fingers.lift(1);
    expect((await take()).filter((each) => !each.startsWith('Pointer'))).toEqual([
      'Touch 1',
      'Touch 0',
    ]);
  });

  it('hold until the last finger is up, and hand the stick to the next finger', async () => {
    const { fingers, take } = await openControls();
    await fingers.press(0, JUMP);
    await fingers.press(1, { ...JUMP, x: JUMP.x + 10 });
    await fingers.lift(0);
    await fingers.press(2, stickAt(20));
    await fingers.press(3, stickAt(-10));
    expect(await take()).toEqual(['Jump 1', 'X 0.5']);
    await fingers.lift(1);
    await fingers.lift(2);
    expect(await take()).toEqual(['Jump 0', 'X -0.25']);
  });

  it("stamp each event with the browser's own time", async () => {
    const { page, fingers, takeEvents } = await openControls();
    const stamps = await page.evaluateHandle(() => {
      const seen: number[] = [];
      for (const type of ['pointerdown', 'pointerup']) {
        addEventListener(type, ({ timeStamp }) => seen.push(timeStamp));
      }
      return seen;
    });
    for (const at of [JUMP, stickAt(20)]) {
      await fingers.press(0, at);
      await fingers.lift(0);
    }
    const events = await takeEvents();
    expect(events).toHaveLength(4);
    expect(events.map(({ timeStamp }) => timeStamp)).toEqual(await stamps.jsonValue());
  });

  it.each<[string, (controls: Controls) => Promise<unknown>]>([
    ['the window loses the focus', ({ page }) => page.evaluate(() => frames[0]!.focus())],
    [
      'the tab is hidden',
      ({ page }) =>
        page.evaluate(() => {
          Object.defineProperty(document, 'hidden', { value: true, configurable: true });
          document.dispatchEvent(new Event('visibilitychange'));
        }),
    ],
    ['the touches are cancelled', ({ fingers }) => fingers.cancel()],
    ['a context menu opens', ({ page }) => page.dispatchEvent('p', 'contextmenu')],
    [
      'the elements are removed',
      ({ page }) => page.$$eval('#stick, #jump', (all) => all.forEach((each) => each.remove())),
    ],
    [
      'the elements are hidden',
      ({ page }) =>
        page.$$eval('#stick, #jump', (all) => all.forEach((it) => it.toggleAttribute('hidden'))),
    ],
  ])('are released once when %s', async (name, interrupt) => {
    const controls = await openControls();
    const { fingers, take } = controls;
    await fingers.press(0, stickAt(20));
    await fingers.press(1, JUMP);
    expect(await take()).toEqual(['X 0.5', 'Jump 1']);
    await interrupt(controls);
    expect((await take()).sort()).toEqual(['Jump 0', 'X 0']);
    if (name.includes('cancelled')) return;
    await fingers.move(0, stickAt(30));
    await fingers.lift(0);
    await fingers.lift(1);
    expect(await take()).toEqual([]);
  });

  it('neither pan, zoom nor take the focus', async () => {
    const { page, fingers, take } = await openControls();
    await page.focus('input');
    await fingers.press(0, stickAt());
    await fingers.press(1, DASH);
    for (let step = 1; step <= 6; step++) {
      await fingers.move(0, stickAt(-10 * step, 30 * step));
      await fingers.move(1, { x: DASH.x + 10 * step, y: DASH.y - 20 * step });
    }
    expect(await take()).not.toContain('Dash 0');
    await fingers.lift(0);
    await fingers.lift(1);
    await take();
    for (let i = 0; i < 2; i++) await page.touchscreen.tap(JUMP.x, JUMP.y);
    expect(await take()).toEqual(['Jump 1', 'Jump 0', 'Jump 1', 'Jump 0']);
    expect(
      await page.evaluate(() => [scrollY, visualViewport!.scale, document.activeElement!.tagName]),
    ).toEqual([0, 1, 'INPUT']);
  });

  it('take a mouse without a click, a look, a selection or a menu', async () => {
    const { page, take } = await openControls({ viewport: PHONE.viewport });
    const { mouse } = page;
    await page.focus('input');
    await mouse.move(stickAt().x, stickAt().y);
    await take();
    await mouse.down();
    await mouse.move(100, 10, { steps: 2 });
    await mouse.down({ button: 'right' });
    expect(await take()).toEqual(['Y 1']);
    await mouse.up();
    expect(await take()).toEqual(['Y 0']);
    await mouse.up({ button: 'right' });

    await mouse.move(DASH.x, DASH.y);
    await take();
    await mouse.dblclick(DASH.x, DASH.y);
    await mouse.click(JUMP.x, JUMP.y);
    expect((await take()).filter((each) => !/^(Pointer|Mouse)[XY]/.test(each))).toEqual([
      'Dash 1',
      'Dash 0',
      'Dash 1',
      'Dash 0',
      'Jump 1',
      'Jump 0',
    ]);
    expect(
      await page.evaluate(() => [String(getSelection()), document.activeElement!.tagName]),
    ).toEqual(['', 'INPUT']);
  });

  it('tap a button that is reached by keyboard, and ignore one that is disabled', async () => {
    const { page, fingers, take } = await openControls();
    await page.press('#jump', 'Enter');
    expect(await take()).toEqual(['Jump 1', 'Jump 0']);
    await page.$eval('#jump', (jump) => jump.toggleAttribute('disabled'));
    await fingers.press(0, JUMP);
    expect(await take()).toEqual([]);
  });

  it("have a look of their own, under the page's rules, unless told not to", async () => {
    const { page, game } = await openControls();
    const sizes = await game.evaluate(({ tickstream }) => {
      const host = document.body.appendChild(document.createElement('div'));
      const shadow = host.attachShadow({ mode: 'open' });
      shadow.innerHTML = '<div></div><div></div>';
      const [styled, bare] = shadow.children;
      tickstream.screenStick(styled!, { x: 'X', y: 'Y' }).subscribe();
      tickstream.screenStick(bare!, { x: 'X', y: 'Y' }, { styled: false }).subscribe();
      return [styled!, bare!].map((each) => each.getBoundingClientRect().height);
    });
    expect(sizes).toEqual([128, 0]);
    expect(await page.locator('#stick').boundingBox()).toMatchObject({ width: 120, height: 120 });
    expect(await page.locator('#dash').boundingBox()).toMatchObject({ width: 72, height: 72 });
  });

  it('leave the page as it was after their last subscription, even while held', async () => {
    const { game, fingers, take } = await openControls();
    const second = await game.evaluateHandle(({ controls$ }) => controls$.subscribe());
    await fingers.press(0, stickAt(20));
    await fingers.press(1, DASH);
    await take();
    const read = () =>
      game.evaluate(({ htmlBefore }) => ({
        isRestored: document.body.innerHTML.replace('0.9;', '0.9') === htmlBefore,
        sheets: document.adoptedStyleSheets.length,
        touchAction: getComputedStyle(document.getElementById('dash')!).touchAction,
      }));
    await game.evaluate(({ subscription }) => subscription.unsubscribe());
    expect(await read()).toEqual({ isRestored: false, sheets: 1, touchAction: 'none' });
    await second.evaluate((subscription) => subscription.unsubscribe());
    await fingers.lift(0);
    expect(await read()).toEqual({ isRestored: true, sheets: 0, touchAction: 'pan-x' });
    expect(await take()).toEqual([]);
  });
});

describe('the arguments of on-screen controls', () => {
  const element = { ownerDocument: { defaultView: {} } } as HTMLElement;
  it.each<[() => unknown, string]>([
    [() => screenButton(null!, 'Jump'), "screenButton: element must be a page's element, got null"],
    [() => screenButton(element, ''), 'screenButton: control must be a non-empty string, got ""'],
    [() => screenButton(element, 'Jump', { size: 1 } as never), 'unknown option "size"'],
    [() => screenButton(element, 'Jump', { styled: 0 as never }), 'styled must be one of'],
    [() => screenStick(element, 'Move' as never), 'screenStick: controls must be an object'],
    [() => screenStick(element, { x: 'X' } as never), 'controls.y must be a non-empty string'],
    [() => screenStick(element, { x: 'X', y: 'X' }), 'another name than controls.x, got "X"'],
  ])('are checked at the call: %#', (call, message) => {
    expect(call).toThrow(message);
  });
});
