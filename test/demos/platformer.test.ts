import type * as Babylon from 'babylonjs';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeInBrowser, openPage } from '../support/browser';
import { fingersOn } from '../support/fingers';

type DemoWindow = { BABYLON: typeof Babylon };

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 30 });

async function openPlatformer(options?: BrowserContextOptions) {
  const viewport = { width: 360, height: 720 };
  const opened = await openPage('/platformer/', { viewport, draw: false, ...options });
  opened.page.setDefaultTimeout(60_000);
  await untilStanding(opened.page);
  return opened;
}

const untilStanding = (page: Page) =>
  page.waitForFunction(
    "globalThis.BABYLON?.EngineStore.LastCreatedScene?.getNodeByName('hero 0')?.position.y < 0.9",
  );

/** Starts to watch the first hero in every tick, and gives a way to read its greatest y and z. */
async function watchHero(page: Page) {
  const most = await page.evaluateHandle(() => {
    const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene!;
    const { position } = scene.getTransformNodeByName('hero 0')!;
    const greatest = position.clone();
    scene.onAfterPhysicsObservable.add(() => greatest.maximizeInPlace(position));
    return greatest;
  });
  return (axis: 'y' | 'z') => most.evaluate((vector, name) => vector[name], axis);
}

/** The camera's yaw and pitch, with right and up positive. */
const cameraAngles = (page: Page) =>
  page.evaluate(() => {
    const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene!;
    const { x, y } = (scene.activeCamera as Babylon.TargetCamera).rotation;
    return { yaw: y, pitch: -x };
  });

const PAD_BUTTONS = { A: 0, Start: 9, Up: 12, Down: 13 };

/** Taps a pad's buttons, or pushes its stick down. Each change lasts until a tick has run. */
const tapPad = (page: Page, ...names: (keyof typeof PAD_BUTTONS | 'stick down')[]) =>
  page.evaluate(
    async (taps) => {
      for (const tap of taps.flatMap((each) => [each, undefined])) {
        const buttons = Array.from({ length: 17 }, (_, i) => ({ value: Number(i === tap) }));
        const axes = [0, Number(tap === 'stick down'), 0, 0];
        const pad = { index: 0, id: 'pad', mapping: 'standard', connected: true, buttons, axes };
        navigator.getGamepads = () => [pad as unknown as Gamepad];
        // The first frame polls the pad, and any 17 ms after that hold a tick.
        const polledAt = await new Promise(requestAnimationFrame);
        while ((await new Promise(requestAnimationFrame)) < polledAt + 17);
      }
    },
    names.map((name) => (name === 'stick down' ? name : PAD_BUTTONS[name])),
  );

async function centreOf(page: Page, selector: string) {
  const { x, y, width, height } = (await page.locator(selector).boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

/** The number of DOM listeners on the window, the document and all its elements. */
async function countListeners(page: Page) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', {
    includeCommandLineAPI: true,
    expression: `[window, document, ...document.querySelectorAll('*')]
      .flatMap((target) => Object.values(getEventListeners(target)).flat()).length`,
  });
  return result.value as number;
}

describeInBrowser('platformer', () => {
  it('rebinds a key, shows a conflict, uses the key after a reload, and has a menu for a pad', async () => {
    const { page, errors } = await openPlatformer();
    const jump = page.locator('#bind-0-jump');
    expect(await page.textContent('#hint')).toBe('Run with W A S D, and hop with Space.');

    await page.keyboard.press('p');
    for (const [key, label] of [
      ['f', 'F (also attack)'],
      ['j', 'J'],
      ['Escape', 'J'],
    ] as const) {
      await jump.dispatchEvent('click');
      await page.keyboard.press(key);
      await eventually(() => jump.textContent()).toBe(label);
    }
    expect(await page.isVisible('#menu')).toBe(true);

    await page.reload();
    await untilStanding(page);
    expect(await page.textContent('#hint')).toBe('Run with W A S D, and hop with J.');
    const most = await watchHero(page);
    await page.keyboard.press('Space');
    await page.keyboard.down('w');
    await eventually(() => most('z')).toBeGreaterThan(0);
    await page.keyboard.up('w');
    expect(await most('y')).toBeLessThan(1);
    await page.keyboard.press('j');
    await eventually(() => most('y')).toBeGreaterThan(1.5);

    // A second player joins with a pad, and opens the menu.
    const focused = () => page.evaluate(() => document.activeElement!.id);
    const rewind = page.locator('#bind-1-rewind');
    await tapPad(page, 'A', 'Start');
    expect(await focused()).toBe('resume');
    await tapPad(page, 'Up', 'A');
    expect(await rewind.textContent()).toBe('…');
    // The chosen A does not press the row again, and Start cancels without closing the menu.
    await tapPad(page, 'A');
    expect(await rewind.textContent()).toBe('Pad A (also jump)');
    await tapPad(page, 'A', 'Start');
    expect([await rewind.textContent(), await focused()]).toEqual([
      'Pad A (also jump)',
      'bind-1-rewind',
    ]);
    await tapPad(page, 'stick down', 'Down');
    expect(await focused()).toBe('restart');
    await tapPad(page, 'Up', 'A');
    await eventually(() => page.isVisible('#menu')).toBe(false);
    expect(errors).toEqual([]);
  });

  it('plays by touch on a phone, and restarts without adding listeners', async () => {
    const { page, errors } = await openPlatformer({ hasTouch: true, isMobile: true });
    expect(await page.textContent('#hint')).toBe('Run with the stick, and hop with Jump.');
    const most = await watchHero(page);
    const fingers = await fingersOn(page);
    const tap = async (selector: string) => {
      await page.waitForSelector(selector);
      await fingers.press(1, await centreOf(page, selector));
      await fingers.lift(1);
    };

    // One thumb runs, while the other jumps.
    const stick = await centreOf(page, '#stick');
    await fingers.press(0, stick);
    await fingers.move(0, { x: stick.x, y: stick.y - 20 });
    await tap('#touch-jump');
    await eventually(() => most('y')).toBeGreaterThan(1.5);
    await eventually(() => most('z')).toBeGreaterThan(2);
    expect(await cameraAngles(page)).toEqual({ yaw: 0, pitch: -0.33 });

    // The other thumb drags on the free part of the screen, to the right and down.
    const free = await centreOf(page, '.stage > canvas');
    await fingers.press(1, free);
    await fingers.move(1, { x: free.x + 40, y: free.y + 20 });
    await eventually(() => cameraAngles(page)).toEqual({
      yaw: expect.closeTo(0.3),
      pitch: expect.closeTo(-0.48),
    });
    await fingers.lift(1);
    await fingers.lift(0);

    await tap('#pause');
    await tap('#restart');
    await eventually(() => page.textContent('#hint')).toMatch(/^Run/);
    const listeners = await countListeners(page);
    await page.evaluate(async () => {
      const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene!;
      for (let round = 0; round < 30; round++) {
        document.querySelector<HTMLElement>('#restart')!.click();
        await new Promise((resolve) =>
          scene.getNodeByName('hero 0')!.onDisposeObservable.add(resolve),
        );
      }
    });
    expect(await countListeners(page)).toBe(listeners);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(errors).toEqual([]);
  });
});
