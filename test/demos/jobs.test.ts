import { expect, it } from 'vitest';
import { describeInBrowser, openPage } from '../support/browser';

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
    expect(errors).toEqual([]);
  });
});
