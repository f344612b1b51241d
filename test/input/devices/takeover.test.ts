import type { BrowserContextOptions } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';

type Key = [type: 'keydown' | 'keyup', code: string, init?: Record<string, string | boolean>];

async function openHud(where: 'page' | 'worker', options?: BrowserContextOptions) {
  const viewport = { width: 800, height: 400 };
  const { page, errors } = await openScript(new URL('takeover.fixture.ts', import.meta.url), {
    viewport,
    ...options,
  });
  onTestFinished(() => expect(errors).toEqual([]));
  const cdp = await page.context().newCDPSession(page);
  return {
    page,
    cdp,
    play: (...controls: string[]) =>
      page.evaluate(([at, names]) => (hud.start(at), hud.run(names)), [where, controls] as const),
    tick: () => page.evaluate(() => hud.run('tick')),
    /** Takes what the widgets and the browser have acted on, of these types. */
    seen: async (pattern: RegExp) =>
      (await page.evaluate(() => hud.seen.splice(0))).filter((type) => pattern.test(type)),
    /** Stages the key events of another operating system. */
    stage: (...keys: Key[]) =>
      page.evaluate((all) => {
        for (const [type, code, init] of all) {
          const key = code.replace(/Left$|Right$/, '');
          document.body.dispatchEvent(
            new KeyboardEvent(type, { code, key, bubbles: true, ...init }),
          );
        }
      }, keys),
    /** Presses the left button on an element, and moves away. */
    drag: async (selector: string) => {
      await page.hover(selector);
      await page.mouse.down();
      await page.mouse.move(600, 300, { steps: 3 });
    },
    swipeUp: async (x: number, from: number) => {
      for (let y = from; y >= from - 100; y -= 20) {
        const type = y === from ? 'touchStart' : 'touchMove';
        await cdp.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x, y }] });
      }
      await cdp.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    },
  };
}

describeInBrowser('input beside the browser and a HUD', () => {
  describe.each(['page', 'worker'] as const)('in a game on the %s', (where) => {
    it('releases modifiers whose keyup is lost', async () => {
      const { page, play, tick, stage } = await openHud(where);
      await play('ShiftLeft', 'ShiftRight', 'AltLeft', 'MetaLeft', 'CapsLock', 'KeyW');
      const shiftKey = true;
      await stage(['keydown', 'ShiftLeft', { shiftKey }], ['keydown', 'ShiftRight', { shiftKey }]);
      await stage(['keydown', 'KeyQ', { shiftKey }]);
      expect(await tick()).toEqual(['ShiftLeft held pressed', 'ShiftRight held pressed']);
      await stage(['keyup', 'ShiftRight']);
      expect(await tick()).toEqual(['ShiftLeft released', 'ShiftRight released']);

      await stage(['keydown', 'AltLeft', { altKey: true }], ['keydown', 'KeyW']);
      expect(await tick()).toEqual(['AltLeft pressed released', 'KeyW held pressed']);
      await stage(['keydown', 'MetaLeft', { metaKey: true }]);
      await page.mouse.move(600, 300);
      expect(await tick()).toEqual(['MetaLeft pressed released', 'KeyW released']);

      // This player has swapped Caps Lock and Shift.
      await stage(
        ['keydown', 'ShiftLeft', { key: 'CapsLock' }],
        ['keydown', 'CapsLock', { key: 'Shift', shiftKey }],
      );
      await page.mouse.move(610, 300);
      expect(await tick()).toEqual(['ShiftLeft held pressed', 'CapsLock pressed released']);

      await page.evaluate(
        () => void Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }),
      );
      for (const type of ['keydown', 'keyup'] as const) {
        await stage([type, 'CapsLock']);
        expect(await tick()).toContain('CapsLock pressed released');
      }
    });

    it('takes AltGr for AltRight alone, and a real Control for itself', async () => {
      const { page, play, tick, stage } = await openHud(where);
      await play('ControlLeft', 'AltRight');
      const altGr = { key: 'AltGraph', modifierAltGraph: true };
      for (const repeat of [false, true]) {
        await stage(
          ['keydown', 'ControlLeft', { ctrlKey: true, repeat }],
          ['keydown', 'AltRight', { ...altGr, repeat }],
        );
      }
      expect(await tick()).toEqual(['AltRight held pressed']);
      await stage(['keyup', 'AltRight', { key: 'AltGraph' }]);
      expect(await tick()).toEqual(['AltRight released']);

      await page.keyboard.press('ControlLeft');
      expect(await tick()).toEqual(['ControlLeft pressed released']);
      await page.keyboard.down('ControlLeft');
      await expect.poll(tick).toEqual(['ControlLeft held pressed']);
      // An AltGr that follows this much later is a keystroke of its own.
      await page.waitForTimeout(50);
      await stage(['keydown', 'AltRight', altGr]);
      expect(await tick()).toEqual(['ControlLeft held', 'AltRight held pressed']);
    });

    it('keeps chords with a bound modifier from the browser', async () => {
      const { page, play, tick, seen } = await openHud(where);
      await play('ControlRight', 'KeyD', 'Wheel');
      await page.keyboard.press('Alt+KeyD');
      expect(await seen(/keydown/)).toHaveLength(2);
      await tick();
      await page.mouse.move(600, 300);
      await page.keyboard.down('ControlRight');
      await page.keyboard.press('KeyD');
      await page.mouse.wheel(0, -100);
      await expect.poll(tick).toContain('Wheel pressed released');
      expect(await seen(/keydown|wheel/)).toEqual([]);
    });

    it("keeps a bound chord from the browser, and not its key's other shortcuts", async () => {
      const { page, play, tick, seen } = await openHud(where);
      await play('Ctrl+S', 'KeyS', 'KeyD');
      await page.keyboard.down('ControlRight');
      await seen(/./);
      await page.keyboard.press('KeyS');
      await expect.poll(tick).toEqual(['Ctrl+S pressed released']);
      expect(await seen(/keydown/)).toEqual([]);
      await page.keyboard.press('KeyD');
      expect(await seen(/keydown/)).toHaveLength(1);
    });

    it('releases keys and buttons under a menu, a list or a drag of the browser', async () => {
      const { page, play, tick, drag } = await openHud(where);
      await play('KeyW', 'MouseLeft');
      const afterHoldingW = async (act: () => Promise<unknown>) => {
        await page.keyboard.up('KeyW');
        await page.keyboard.down('KeyW');
        await tick();
        await act();
        return tick();
      };
      const rightClick = () => page.mouse.click(600, 300, { button: 'right' });
      await page.mouse.move(600, 300);
      await page.mouse.down();
      expect(await afterHoldingW(rightClick)).toEqual(['KeyW released', 'MouseLeft released']);
      await page.mouse.up();

      await page.evaluate(() =>
        addEventListener('contextmenu', (event) => event.preventDefault(), { once: true }),
      );
      expect(await afterHoldingW(rightClick)).toEqual(['KeyW held']);
      await page.evaluate(() =>
        document.addEventListener('contextmenu', (event) => event.stopPropagation()),
      );
      await rightClick();
      await expect.poll(tick).toEqual(['KeyW released']);

      expect(await afterHoldingW(() => drag('b'))).toEqual([
        'KeyW released',
        'MouseLeft pressed released',
      ]);
      await page.mouse.up();
      expect(await afterHoldingW(() => page.click('select'))).toEqual(['KeyW released']);
    });

    it('keeps a bound mouse from a native drag and from autoscroll', async () => {
      const { page, play, tick, drag, seen } = await openHud(where);
      await play('MouseLeft', 'MouseMiddle');
      await drag('img');
      expect([await tick(), await seen(/dragstart/)]).toEqual([['MouseLeft held pressed'], []]);
      await page.mouse.up();
      await page.mouse.down({ button: 'middle' });
      expect(await seen(/mousedown/)).toEqual([]);
    });

    it('follows a finger without a pan, unless it is on a list that scrolls', async () => {
      const { page, play, tick, swipeUp } = await openHud(where, { hasTouch: true });
      await play('PointerY');
      await swipeUp(600, 200);
      expect([await tick(), await page.evaluate(() => scrollY)]).toEqual([['PointerY 0.50'], 0]);
      await swipeUp(50, 220);
      await page.waitForFunction(() => document.querySelector('#list')!.scrollTop > 0);
    });

    it('gives keys to the game after a click on a widget, and to the widget after Tab', async () => {
      const { page, play, tick, seen } = await openHud(where);
      // The first click comes before the game listens.
      await page.click('button');
      await play('Space', 'Enter', 'ArrowRight');
      for (const [widget, key] of [
        [undefined, 'Space'],
        ['a', 'Enter'],
        ['button', 'Enter'],
        ['#box', 'Space'],
        ['label', 'Space'],
        ['#slider', 'ArrowRight'],
        ['#map', 'Space'],
      ] as const) {
        if (widget) await page.click(widget);
        await seen(/./);
        for (let i = 0; i < 2; i++) await page.keyboard.press(key);
        expect([widget, await tick(), await seen(/click|input/)]).toEqual([
          widget,
          [`${key} pressed released`],
          [],
        ]);
        for (const each of ['Tab', 'Shift+Tab', key]) await page.keyboard.press(each);
        expect([widget, await tick()]).toEqual([widget, []]);
        expect(await seen(/click|input/)).not.toEqual([]);
      }

      await page.click('#name');
      await page.keyboard.press('Space');
      expect([await tick(), await page.inputValue('#name')]).toEqual([[], ' ']);
      await page.click('select');
      await page.keyboard.press('Escape');
      await page.keyboard.press('ArrowRight');
      expect([await tick(), await page.inputValue('select')]).toEqual([
        ['ArrowRight pressed released'],
        'a',
      ]);
    });

    it("keeps a menu's key from the button that it focuses, and from the game that it resumes", async () => {
      const { page, play, tick, seen } = await openHud(where);
      await play('Enter', 'KeyR');
      await page.keyboard.down('Enter');
      await page.focus('button');
      await page.keyboard.down('Enter');
      await page.keyboard.up('Enter');
      expect([await tick(), await seen(/click/)]).toEqual([['Enter pressed released'], []]);

      await page.evaluate(() => hud.run('pause'));
      await page.keyboard.press('KeyQ');
      await page.keyboard.down('KeyR');
      expect(await tick()).toEqual(['KeyR held']);
    });
  });

  it('leaves a drag and a pan to the browser when the pointer is not bound', async () => {
    const { page, play, drag, seen, swipeUp } = await openHud('page', { hasTouch: true });
    await play('Space');
    await drag('img');
    await page.mouse.up();
    expect(await seen(/dragstart/)).toEqual(['dragstart']);
    await swipeUp(600, 200);
    await page.waitForFunction(() => scrollY > 0);
  });
});
