import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Game } from './overlay.fixture';

declare const game: Game;

const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

async function openOverlay(width = 800) {
  const fixture = new URL('overlay.fixture.ts', import.meta.url);
  const options = { viewport: { width, height: 700 } };
  const { page, errors } = await openScript(fixture, options);
  const panel = page.getByRole('region', { name: 'tickstream overlay' });
  expect(await panel.count()).toBe(0);
  await page.keyboard.press('Backquote');
  await panel.waitFor();
  const frames = (count: number) =>
    page.evaluate(async (left) => {
      while (left--) await new Promise(requestAnimationFrame);
    }, count);
  return { page, errors, panel, frames, text: async () => (await panel.textContent())! };
}

const picture = (canvas: Locator) => canvas.evaluate((it: HTMLCanvasElement) => it.toDataURL());

/** How many of a canvas's pixels have a colour. */
const pixels = (canvas: Locator, colour: number[]) =>
  canvas.evaluate((it: HTMLCanvasElement, rgb) => {
    const { data } = it.getContext('2d')!.getImageData(0, 0, it.width, it.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) {
      if (rgb.every((value, j) => Math.abs(data[i + j]! - value) < 4)) count++;
    }
    return count;
  }, colour);

describeInBrowser('the overlay', () => {
  it('finds a slow slot, then pauses and steps the game by keyboard', async () => {
    const { page, errors, panel, frames } = await openOverlay();
    const cells = (n: number) => panel.locator(`tbody td:nth-child(${n})`).allTextContents();
    await eventually(() => panel.locator('.slow td:first-child').allTextContents()).toEqual([
      'pathfindingno slot named "sensse"',
    ]);
    expect(await cells(1)).toEqual(['senses', 'pathfindingno slot named "sensse"', 'camera']);
    const graph = panel.getByRole('img', { name: 'Frame times by phase' });
    await eventually(() => pixels(graph, [0xff, 0x9f, 0x43])).toBeGreaterThan(300);
    expect(await pixels(graph, [0xe8, 0xec, 0xf6])).toBeGreaterThan(350);

    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await page.evaluate(() => game.loop.paused)).toBe(true);
    const ticks = await page.evaluate(() => game.ticks);
    const marbles = panel.getByRole('img', { name: 'Marbles of ticks' });
    await frames(3);
    const still = await picture(marbles);
    expect(await pixels(marbles, [0x3e, 0xe0, 0xb0])).toBeGreaterThan(100);
    await frames(20);
    expect(await picture(marbles)).toBe(still);

    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    await eventually(() => picture(marbles)).not.toBe(still);
    expect(await page.evaluate(() => game.ticks)).toBe(ticks + 1);
    expect(await panel.locator('.value').first().textContent()).toBe(`${ticks + 1}`);
    expect(await page.evaluate(() => game.keys)).toEqual([]);

    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await eventually(() => page.evaluate(() => game.ticks)).toBeGreaterThan(ticks + 1);
    await page.keyboard.press('Backquote');
    expect(await panel.count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it('steps one slot at a time, and marks the next', async () => {
    const { page, errors, panel } = await openOverlay();
    const press = (name: string) => panel.getByRole('button', { name, exact: true }).click();
    const marked = () => panel.locator('[aria-current=step] td:first-child').allTextContents();
    await press('Pause');
    await page.evaluate(() => {
      for (const name of ['score', 'sounds']) {
        game.loop.ticks({ name, phase: 'post' }).subscribe(() => game.keys.push(name));
      }
    });
    const ticks = await page.evaluate(() => game.ticks);
    const progress = () => page.evaluate((from) => [game.ticks - from, ...game.keys], ticks);

    await press('Next slot');
    expect([await marked(), await progress()]).toEqual([
      ['pathfindingno slot named "sensse"'],
      [1],
    ]);
    await press('Next slot');
    await press('Next slot');
    expect([await marked(), await progress()]).toEqual([['sounds'], [1, 'score']]);
    await press('Step');
    expect([await marked(), await progress()]).toEqual([[], [1, 'score', 'sounds']]);

    // A look at the past needs whole ticks.
    await press('Next slot');
    await panel.getByRole('slider').press('ArrowLeft');
    expect(await progress()).toHaveLength(5);
    // The list follows at its next refresh.
    await expect.poll(marked).toEqual([]);
    expect(errors).toEqual([]);
  });

  it('leaves Space to the game on opening, and after a click', async () => {
    const { page, panel } = await openOverlay();
    await page.keyboard.press('Space');
    await panel.getByRole('button', { name: 'Pause', exact: true }).dblclick();
    await page.keyboard.press('Space');
    expect(await page.evaluate(() => [game.loop.paused, game.keys])).toEqual([
      false,
      ['Space', 'Space'],
    ]);
  });

  it('controls timelines, and follows them as they come and go', async () => {
    const { page, errors, panel, text } = await openOverlay();
    const field = panel.getByLabel('Scale of world');
    const scale = () => page.evaluate(() => game.loop.timeline('world').scale);
    await field.fill('0.2');
    await page.evaluate(() => void game.loop.real.timeline('menus'));
    await eventually(text).toContain('menus');
    await page.keyboard.type('5\n');
    expect(await scale()).toBe(0.25);

    await field.fill('-1');
    await page.keyboard.press('Backquote');
    await page.keyboard.press('Enter');
    expect(await text()).toContain('scale must be a number from 0 up, got "-1`"');
    expect(await scale()).toBe(0.25);

    await panel.getByLabel('Pause world').press('Enter');
    expect(await page.evaluate(() => game.loop.timeline('world').rate)).toBe(0);
    await page.evaluate(() => game.loop.timeline('world').dispose());
    await eventually(() => field.count()).toBe(0);
    expect(await panel.locator(':focus').textContent()).toBe('Timelines');
    expect(errors).toEqual([]);
  });

  it('gives the keys back to the game after Enter and Escape in a scale field', async () => {
    const { page, errors, panel, text } = await openOverlay();
    const field = panel.getByLabel('Scale of world');
    const state = () => page.evaluate(() => [game.loop.timeline('world').scale, ...game.keys]);
    const edit = async (typed: string, key: string) => {
      await field.fill(typed);
      await page.keyboard.press(key);
      await page.keyboard.press('w');
    };

    await edit('0.5', 'Enter');
    expect(await state()).toEqual([0.5, 'KeyW']);
    await edit('0.5', 'NumpadEnter');
    await edit('2', 'Escape');
    expect(await state()).toEqual([0.5, 'KeyW', 'KeyW', 'KeyW']);
    expect(await field.inputValue()).toBe('0.5');

    // Refused text keeps the keys, to be corrected, until Escape discards it.
    await edit('slo', 'Enter');
    expect(await field.inputValue()).toBe('slow');
    await page.keyboard.press('Escape');
    expect(await field.inputValue()).toBe('0.5');
    expect(await text()).not.toContain('scale must be');
    await page.keyboard.press('Space');
    await page.keyboard.press('Backquote');
    expect(await panel.count()).toBe(0);
    expect(await state()).toEqual([0.5, 'KeyW', 'KeyW', 'KeyW', 'Space']);
    expect(errors).toEqual([]);
  });

  it('leaves a notice when it is hidden with something paused, which resumes it', async () => {
    const { page, errors, panel } = await openOverlay();
    const notice = page.getByRole('status');
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const rates = () => page.evaluate(() => [game.loop.rate, game.loop.timeline('world').rate]);

    await press('Pause');
    await press('Pause world');
    await press('Hide');
    expect(await notice.textContent()).toBe('Paused by the overlay: loop, world');
    expect(await rates()).toEqual([0, 0]);
    await press('Show');
    expect([await panel.count(), await notice.count()]).toEqual([1, 0]);
    await page.keyboard.press('Backquote');
    await press('Resume');
    expect(await rates()).toEqual([1, 1]);
    expect(await page.getByRole('button').count()).toBe(0);

    // The game's own pause is the game's to explain.
    await page.evaluate(() => (game.overlay.show(), game.loop.pause(), game.overlay.hide()));
    expect(await notice.count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it('treats a scale of 0 as a pause, for as long as that scale is in force', async () => {
    const { page, panel } = await openOverlay();
    const notice = page.getByRole('status');
    const stopWorld = async () => {
      await page.evaluate(() => ((game.loop.timeline('world').scale = 0.5), game.overlay.show()));
      await panel.getByLabel('Scale of world').fill('0');
      await page.keyboard.press('Enter');
      await page.keyboard.press('Backquote');
      expect(await notice.textContent()).toBe('Paused by the overlay: world');
    };

    await stopWorld();
    await page.getByRole('button', { name: 'Resume' }).click();
    expect(await page.evaluate(() => game.loop.timeline('world').scale)).toBe(0.5);
    await stopWorld();
    await page.evaluate(() => void (game.loop.timeline('world').scale = 2));
    await eventually(() => notice.count()).toBe(0);
    await stopWorld();
    await page.evaluate(() => game.loop.timeline('world').dispose());
    await eventually(() => notice.count()).toBe(0);
  });

  it("measures what runs during the game's own pause", async () => {
    const { page, panel } = await openOverlay();
    await page.evaluate(() => {
      game.loop.pause();
      game.loop.real.frames({ name: 'menu' }).subscribe(() => {
        for (const end = performance.now() + 6; performance.now() < end;);
      });
    });
    await eventually(() => panel.locator('.slow td:first-child').allTextContents()).toEqual([
      'menu',
    ]);
  });

  it("shows users' names and values as text, within a phone's width", async () => {
    const { page, errors, panel, text } = await openOverlay(320);
    const markup = '<img src=x onerror=alert(1)>';
    await page.evaluate((name) => {
      game.loop
        .timeline(name)
        .ticks({ name: name.repeat(99), after: name })
        .subscribe();
      game.events.next(name);
    }, markup);
    await eventually(text).toContain(`<b>events</b>"${markup}"`);
    expect(await text()).toContain(`no slot named "${markup}"`);
    expect(await panel.locator('img, b b').count()).toBe(0);
    expect(await panel.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    expect(await panel.boundingBox()).toMatchObject({ x: 8, width: 304 });

    // The cross scrolls out of sight in half a second, so the page itself keeps the picture.
    const marbles = panel.getByRole('img', { name: 'Marbles of <b>events</b>' });
    await marbles.evaluate(async (canvas: HTMLCanvasElement) => {
      game.events.error(new Error('lost'));
      for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
      const copy = Object.assign(canvas.cloneNode() as HTMLCanvasElement, { id: 'kept' });
      copy.getContext('2d')!.drawImage(canvas, 0, 0);
      document.body.append(copy);
    });
    await eventually(text).toContain('Error: "lost"');
    expect(await pixels(page.locator('#kept'), [0xff, 0x85, 0x85])).toBeGreaterThan(10);
    expect(errors).toEqual([]);
  });

  it('keeps its lists short, and what matters in them', async () => {
    const { page, panel, text } = await openOverlay();
    await page.evaluate(() => {
      game.loop.pause();
      for (let i = 0; i < 20_000; i++) {
        game.loop
          .timeline(`t${i}`)
          .ticks({ name: `s${i}`, phase: 'input' })
          .subscribe();
        game.loop.ticks({ phase: 'post', after: 'nobody' }).subscribe();
      }
    });
    await eventually(text).toContain('cheaper rows not shown');
    expect(await text()).toContain('(unnamed) ×20000');
    expect(await text()).toContain('pathfinding');
    expect(await panel.locator('tbody tr').count()).toBe(150);
    expect(await panel.locator('.timeline').count()).toBe(101);
  });

  it('probes only while it shows, and leaves nothing behind', async () => {
    const { page, errors, panel } = await openOverlay();
    const isProbed = () => page.evaluate(() => game.isObserved());
    expect(await isProbed()).toBe(true);
    await panel.getByRole('button', { name: 'Hide' }).click();
    expect(await isProbed()).toBe(false);

    await page.evaluate(() => game.overlay.show());
    await panel.getByLabel('Pause loop').click();
    await panel.getByLabel('Pause world').click();
    const paused = await page.evaluate(() => {
      game.loop.timeline('world').pause();
      game.overlay.dispose();
      return [game.loop.paused, game.loop.timeline('world').paused];
    });
    expect(paused).toEqual([false, true]);
    expect(await isProbed()).toBe(false);
    expect(await page.locator('[data-tickstream-overlay]').count()).toBe(0);
    await page.keyboard.press('Backquote');
    expect(await page.evaluate(() => game.keys)).toEqual(['Backquote']);
    expect(errors).toEqual([]);
  });

  it('goes with its loop', async () => {
    const { page } = await openOverlay();
    await page.evaluate(() => game.loop.dispose());
    expect(await page.locator('[data-tickstream-overlay]').count()).toBe(0);
    expect(await page.evaluate(() => game.overlay.visible)).toBe(false);
  });
});
