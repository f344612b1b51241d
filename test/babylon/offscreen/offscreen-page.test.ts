import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';

const fixture = new URL('./offscreen.fixture.ts', import.meta.url);
const patiently = { timeout: 60_000 };

describeInBrowser('runOnWorker', () => {
  it('runs Babylon on a worker, with the input and size of a page that may be busy', async () => {
    const viewport = { width: 80, height: 60 };
    const { page, errors } = await openScript(fixture, { viewport, deviceScaleFactor: 2 });
    const sees = (news: object) =>
      expect.poll(() => page.evaluate(() => offscreen.seen), patiently).toMatchObject(news);
    await page.evaluate(() => offscreen.play());
    await sees({ pixels: [160, 120], presence: 'present', display: true, engine: true });
    expect(await page.evaluate(() => offscreen.block(10))).toBeGreaterThanOrEqual(10);

    const shot = await page.screenshot();
    const [corner, middle] = await page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(160, 120).getContext('2d')!;
        context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return [5, 70].map((at) => [...context.getImageData(at, at, 1, 1).data]);
      },
      [...shot],
    );
    expect(corner).toEqual([0, 0, 255, 255]);
    expect(middle![0]).toBe(255);

    await page.keyboard.press('KeyZ');
    await page.keyboard.down('Space');
    await page.mouse.move(20, 20);
    await page.mouse.down();
    await page.evaluate(() => void (offscreen.pad.buttons[0]!.value = 1));
    await sees({ key: 'pressed', mouse: 'pressed', pad: 'pressed' });
    await sees({ keyAt: expect.closeTo(await page.evaluate(() => offscreen.keyAt), 0) });
    expect(await page.evaluate(() => offscreen.prevented)).toEqual(['Space']);

    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await sees({ key: 'released', mouse: 'released', pad: 'released', presence: 'blurred' });
    await page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    await page.setViewportSize({ width: 50, height: 70 });
    await sees({ pixels: [100, 140], presence: 'hidden' });

    await page.evaluate(() => offscreen.dispose());
    await page.keyboard.up('Space');
    await page.keyboard.press('Space');
    expect(await page.evaluate(() => offscreen.prevented)).toEqual(['Space']);
    await expect.poll(() => page.workers(), patiently).toEqual([]);
    expect(errors).toEqual([]);
  });

  it('leaves a canvas its place in the layout, whatever CSS says of its size', async () => {
    const { page, errors } = await openScript(fixture, { deviceScaleFactor: 2 });
    const styles = [
      '',
      'width: 100%',
      'height: 50px',
      'max-width: 100%',
      'width: 50%; aspect-ratio: 1',
    ];
    const sizes = ['300x150', '400x200', '100x50', '300x150', '200x200'];
    expect(await page.evaluate((all) => offscreen.layouts(all), styles)).toEqual({
      before: sizes,
      after: sizes,
      narrowed: ['300x150', '200x100', '100x50', '200x100', '100x100'],
    });
    expect(errors).toEqual([]);
  });

  it('loses no message whichever side is later, and names each failure', async () => {
    const { page } = await openScript(fixture);
    expect(await page.evaluate(() => offscreen.echo('worker'))).toEqual([1, 2, 3]);
    expect(await page.evaluate(() => offscreen.echo('page'))).toEqual([1, 2, 3]);

    const failure = (name: string) => page.evaluate((each) => offscreen.failure(each), name);
    expect(await failure('missing')).toContain('runOnWorker: the worker could not be loaded');
    for (const name of ['early', 'late', 'rejected']) {
      expect(await failure(name)).toMatch(new RegExp(`the worker failed.*Error: ${name}$`));
    }
    expect(await page.evaluate(() => offscreen.refusals())).toEqual([
      expect.stringContaining('use a new canvas'),
      expect.stringContaining('this browser has no OffscreenCanvas'),
      expect.stringContaining("canvas must be a page's canvas"),
      'accepted',
      expect.stringContaining('this worker has had a canvas'),
    ]);
  });
});
