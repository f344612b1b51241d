import { expect, it } from 'vitest';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

/** Opens the demo as a plain file host would serve it: under a sub-path, and not isolated. */
async function openSwarm() {
  const path = await (await getSite()).addStaticSite('swarm');
  const { page, errors, whileDrawing } = await openPage(path, {
    isolated: false,
    viewport: { width: 720, height: 400 },
    draw: false,
  });
  page.setDefaultTimeout(60_000);
  const text = async (id: string) => (await page.textContent(`#${id}`))!.replaceAll(',', '');
  const read = async (id: string) => parseFloat(await text(id));
  const turn = (name: string, on: boolean) => page.getByRole('checkbox', { name }).setChecked(on);
  const slide = (count: number) => page.getByRole('slider').fill(String(count));
  return { page, errors, whileDrawing, text, read, turn, slide };
}

describeInBrowser('swarm', () => {
  it('does what each switch says, on the page and on the worker', async () => {
    const { page, errors, whileDrawing, text, read, turn, slide } = await openSwarm();
    await slide(3000);
    // Occlusion queries count pixels.
    await whileDrawing(async () => {
      await eventually(() => read('hidden')).toBe(300);
      // The hidden flock's call is saved, or spent on its query.
      expect(await read('calls')).toBeLessThanOrEqual(7);
      await page.keyboard.press('Backquote');
      await page.locator('[data-tickstream-overlay]').getByText('knot').first().waitFor();
      await page.keyboard.press('Backquote');
      await turn('Occlusion', false);
      await eventually(() => read('hidden')).toBe(0);
    });
    expect(await read('drawn')).toBeLessThan(2800);
    expect(await read('cpu')).toBeGreaterThan(0);

    await turn('Culling', false);
    await eventually(() => read('drawn')).toBe(3000);
    expect(await text('levels')).toMatch(/^[1-9]\d* · [1-9]\d* · [1-9]\d*$/);
    // Three for the scenery, three levels of one flock and the far level of the other.
    expect(await read('calls')).toBe(7);

    await turn('LOD', false);
    await eventually(() => text('levels')).toBe('3000 · 0 · 0');
    expect(await read('calls')).toBe(5);
    await turn('LOD', true);

    expect(await text('where')).toBe('SIMD on the page');
    await turn('SIMD', false);
    await eventually(() => text('where')).toBe('JavaScript on the page');

    await turn('Worker', true);
    await eventually(() => text('where')).toBe('JavaScript on the worker');
    expect(page.workers()).toHaveLength(1);
    await turn('SIMD', true);
    await slide(100_000);
    await eventually(() => read('drawn')).toBe(100_000);
    expect(await text('where')).toBe('SIMD on the worker');

    await slide(1000);
    await turn('Worker', false);
    await eventually(() => text('where')).toBe('SIMD on the page');
    await eventually(() => read('drawn')).toBe(1000);
    await eventually(async () => page.workers().length).toBe(0);
    expect(errors).toEqual([]);
  });
});
