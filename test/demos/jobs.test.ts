import { expect, it } from 'vitest';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

describeInBrowser('the jobs demo', () => {
  it('brings agents home round drawn walls, on as many workers as asked for', async () => {
    const { page, errors } = await openPage('/jobs/', {
      viewport: { width: 760, height: 400 },
      draw: false,
    });
    const read = async (id: string) => Number((await page.textContent(`#${id}`))!.replace(',', ''));
    await page.getByRole('slider', { name: 'Workers' }).fill('2');
    await eventually(() => page.locator('.lane span').allTextContents()).toEqual([
      'Page',
      'Worker 1',
      'Worker 2',
    ]);
    await eventually(() => read('arrivals')).toBeGreaterThan(20);
    await eventually(async () => page.workers().length).toBe(2);
    const work = await page.locator('.lane output').allTextContents();
    expect(work[0]).toMatch(/ · 0\.0 jobs/);
    expect(work.slice(1).join()).toMatch(/ · (?!0\.0)[\d.]+ jobs/);

    await page.getByRole('button', { name: 'Clear the walls' }).click();
    await eventually(() => read('walls')).toBe(0);
    const drag = async () => {
      await page.mouse.move(120, 200);
      await page.mouse.down();
      await page.mouse.move(320, 200);
      await page.mouse.up();
    };
    await drag();
    await eventually(() => read('walls')).toBeGreaterThan(20);
    await drag();
    await eventually(() => read('walls')).toBe(0);
    expect(await page.isVisible('#unshared')).toBe(false);
    expect(errors).toEqual([]);
  });

  it('runs on a plain file host, says what it lacks there, and picks after a resize', async () => {
    const path = await (await getSite()).addStaticSite('jobs');
    const { page, errors } = await openPage(path, {
      viewport: { width: 1100, height: 400 },
      isolated: false,
      draw: false,
    });
    const read = async (id: string) => Number((await page.textContent(`#${id}`))!.replace(',', ''));
    await page.fill('#agents', '500');
    await eventually(() => read('arrivals')).toBeGreaterThan(0);
    expect(await page.isVisible('#unshared')).toBe(true);

    // The middle of the canvas is the same cell at any size, so the second click erases the first.
    await page.dispatchEvent('#clear', 'click');
    await eventually(() => read('walls')).toBe(0);
    const canvas = page.locator('.stage canvas');
    const clickNearMiddle = async () => {
      const { x, y, width, height } = (await canvas.boundingBox())!;
      // The very middle is a corner of four cells.
      await page.mouse.click(x + width / 2 + 2, y + height / 2 + 2);
    };
    await clickNearMiddle();
    await eventually(() => read('walls')).toBeGreaterThan(0);
    const before = Number(await canvas.getAttribute('width'));
    await page.click('#source > summary');
    await eventually(async () => Number(await canvas.getAttribute('width'))).toBeGreaterThan(
      before,
    );
    await clickNearMiddle();
    await eventually(() => read('walls')).toBe(0);
    expect(errors).toEqual([]);
  });
});
