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
  it('rebinds a key, shows a conflict, and uses the key after a reload', async () => {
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
