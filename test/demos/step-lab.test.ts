import { expect, it } from 'vitest';
import { describeInBrowser } from '../support/browser';
import { tapWhileHolding } from '../support/fingers';
import { expectOverlay } from './overlay-page';
import { eventually, openLab, type Drawn } from './step-lab-page';

const SPEED = 5;
const WALL = 6.5;
const last = (frames: Drawn[]) => frames.at(-1)!;
/** Some frames that span this long. */
const lasting = (time: number) => (frames: Drawn[]) =>
  frames.length > 3 && last(frames).time - frames[0]!.time >= time;

describeInBrowser('step-lab', () => {
  it('draws one motion in steps and blended, and the plain operators match the loop', async () => {
    const { page, errors, watch, flames, read } = await openLab({
      'Tick rate': 2,
      'Time scale': 0.5,
    });
    const before = await flames();
    const frames = await watch(
      (all) => last(all).blended === WALL,
      () => page.keyboard.down('ArrowRight'),
    );

    const stops = [0, SPEED / 2, SPEED, WALL];
    expect(stops).toEqual(expect.arrayContaining(frames.map(({ stepped }) => stepped)));
    expect(frames.filter(({ blended }) => !stops.includes(blended)).length).toBeGreaterThan(2);
    for (const { stepped, blended, plain } of frames) {
      expect(blended).toBeLessThanOrEqual(stepped);
      expect(plain).toBeCloseTo(blended, 3);
    }
    expect([await read('stepped'), await read('blended'), await read('plain')]).toEqual([
      WALL,
      WALL,
      WALL,
    ]);

    const after = await flames();
    expect([before.length, after.length]).toEqual([3, 3]);
    after.forEach((x, lane) => expect(x - before[lane]!).toBeGreaterThan(0.2));
    expect(errors).toEqual([]);
  });

  it('steers with every key, and lets go when the window loses focus', async () => {
    const { page, errors, watch, slide } = await openLab();
    for (const [key, axis, sign] of [
      ['ArrowLeft', 'blended', -1],
      ['d', 'blended', 1],
      ['a', 'blended', -1],
      ['ArrowUp', 'z', 1],
      ['s', 'z', -1],
      ['w', 'z', 1],
      ['ArrowDown', 'z', -1],
    ] as const) {
      await watch(
        (all) => last(all)[axis] * sign > 0.3,
        () => page.keyboard.down(key),
      );
      await page.keyboard.up(key);
    }

    await slide('Time scale', 0.25);
    await page.keyboard.down('d');
    await watch((all) => last(all).stepped > all[0]!.stepped);
    await page.evaluate(() => window.dispatchEvent(new Event('blur')));
    const frames = await watch(lasting(1500));
    expect(last(frames).stepped).toBe(frames[0]!.stepped);
    expect(errors).toEqual([]);
  });

  it('keeps its keys while the source is read, and fills the room that the source leaves', async () => {
    const { page, errors, watch } = await openLab({}, { viewport: { width: 1100, height: 400 } });
    const canvas = () =>
      page.$eval('canvas', ({ width, clientWidth }) => ({ drawn: width, shown: clientWidth }));
    const listing = page.locator('.listing:visible');
    await eventually(canvas).toEqual({ drawn: 549, shown: 549 });
    expect((await listing.boundingBox())!.x).toBe(550);

    // A radio button that kept the focus would take the arrows, and a summary the space bar.
    await page.locator('.files label', { hasText: 'rules.ts' }).click();
    await eventually(() => page.locator(':focus').count()).toBe(0);
    await watch(
      (all) => last(all).blended > 0,
      () => page.keyboard.down('ArrowRight'),
    );
    expect(await listing.textContent()).toContain('export function move');

    await page.locator('#source > summary').click();
    await eventually(canvas).toEqual({ drawn: 739, shown: 739 });
    await page.keyboard.press('Space');
    expect(await listing.count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it('scales time, and no slider moves a ship that is frozen between two ticks', async () => {
    const { page, errors, watch, slide } = await openLab({ 'Tick rate': 2, 'Time scale': 0.1 });
    await page.keyboard.down('d');
    await watch((all) => last(all).blended > 0);
    const moving = await watch((all) => all.length > 7);
    const speeds = moving
      .slice(1)
      .map(
        ({ blended, time }, i) =>
          ((blended - moving[i]!.blended) / (time - moving[i]!.time)) * 1000,
      );
    // The median, because a frame that starts very late is timed by the wall clock.
    expect(speeds.sort((a, b) => a - b)[speeds.length >> 1]! / SPEED).toBeCloseTo(0.1, 1);

    await slide('Time scale', 0);
    const frozen = last(await watch(lasting(100)));
    const frames = [
      ...(await watch(lasting(300), () => slide('Tick rate', 60))),
      ...(await watch(lasting(300), () => slide('Frame cap', 30))),
      ...(await watch(lasting(300), () => slide('Stall', 50))),
    ];
    for (const { stepped, blended, plain } of frames) {
      expect([stepped, blended, plain]).toEqual([
        frozen.stepped,
        frozen.blended,
        expect.closeTo(frozen.plain, 3),
      ]);
    }
    await watch(
      (all) => last(all).blended === WALL,
      () => slide('Time scale', 3),
    );
    expect(errors).toEqual([]);
  });

  it('follows the tick rate and the frame cap, and has the overlay', async () => {
    const { page, errors, watch, slide, read } = await openLab({ 'Tick rate': 2 });
    await eventually(() => read('ticks')).toBe(2);
    await slide('Tick rate', 120);
    await eventually(() => read('ticks')).toBeGreaterThan(20);

    await slide('Frame cap', 2);
    await eventually(() => read('fps')).toBe(2);
    const frames = await watch(lasting(2000));
    const [first, final] = [frames[0]!, last(frames)];
    expect(frames.length - 1).toBeLessThanOrEqual((final.time - first.time) / 500 + 1);
    expect(frames.length - 1).toBeLessThan(final.displayFrame - first.displayFrame);
    await expectOverlay(page, 'ship');
    expect(errors).toEqual([]);
  });

  it.each(['page', 'overlay'])('pauses and steps all three ships from the %s', async (owner) => {
    // With few frames, a key is let go between a Step and the frame that draws it.
    const { page, errors, watch } = await openLab({ 'Tick rate': 20, 'Frame cap': 5 });
    const buttons = page.locator(owner === 'page' ? '.pad' : '[data-tickstream-overlay] header');
    const press = (name: string) => buttons.getByRole('button', { name, exact: true }).click();
    const settled = async () => last(await watch((all) => all.length > 1));
    if (owner === 'overlay') await page.keyboard.press('Backquote');

    await press('Pause');
    await page.keyboard.down('d');
    expect(await settled()).toMatchObject({ stepped: 0, blended: 0, plain: 0 });
    await press('Step');
    await press('Step');
    await page.keyboard.up('d');
    const midway = await settled();
    expect(midway.stepped).toBe(0.5);
    expect(midway.blended).toBeGreaterThanOrEqual(0.25);
    expect(midway.plain).toBeCloseTo(midway.blended, 6);
    await press('Step');
    expect(await settled()).toMatchObject({ stepped: 0.5, blended: 0.5, plain: 0.5 });

    await press('Resume');
    const frames = await watch(
      (all) => last(all).blended > 2,
      () => page.keyboard.down('d'),
    );
    for (const { blended, plain } of frames) expect(plain).toBeCloseTo(blended, 6);
    expect(errors).toEqual([]);
  });

  it("gives the overlay's scale to all three ships, and its scale and pause to the next loop", async () => {
    const { page, errors, watch, slide } = await openLab();
    await page.keyboard.press('Backquote');
    await page.getByLabel('Scale of loop').fill('0.33');
    await page.keyboard.press('Enter');
    const frames = await watch(
      (all) => last(all).blended > 1,
      () => page.keyboard.down('d'),
    );
    for (const { blended, plain } of frames) expect(plain).toBeCloseTo(blended, 6);

    await page.getByLabel('Pause loop').click();
    await eventually(() => page.textContent('#pause')).toBe('Paused');
    await slide('Tick rate', 30);
    await eventually(() => page.textContent('#pause')).toBe('Resume');
    expect(await page.getByLabel('Scale of loop').inputValue()).toBe('0.33');
    const still = await watch(lasting(300));
    expect(last(still).plain).toBe(still[0]!.plain);
    expect(errors).toEqual([]);
  });

  it('steps with one finger while another steers', async () => {
    const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
    const { page, errors, read } = await openLab({}, phone);
    await page.getByRole('button', { name: 'Pause' }).tap();
    await tapWhileHolding(page.locator('#step'), page.getByRole('button', { name: 'Right' }));
    await eventually(() => read('stepped')).toBe(0.5);
    await page.getByRole('button', { name: 'Overlay' }).tap();
    await page.getByRole('img', { name: 'Marbles of ship' }).waitFor();
    expect(errors).toEqual([]);
  });

  it('stalls, and drops what is too long to simulate', async () => {
    const { errors, watch, slide, read } = await openLab();
    const before = await read('dropped');
    const stalled = (all: Drawn[]) =>
      all.some(({ time }, i) => i > 0 && time - all[i - 1]!.time > 950);
    await watch(stalled, () => slide('Stall', 1000));
    await eventually(() => read('dropped')).toBeGreaterThan(before + 600);
    expect(errors).toEqual([]);
  });

  it('fits a phone, and steers by its buttons', async () => {
    const { page, errors, watch, flames } = await openLab(
      {},
      { viewport: { width: 360, height: 720 }, deviceScaleFactor: 2 },
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.getByRole('button', { name: 'Left' }).hover();
    await watch(
      (all) => last(all).blended === -WALL,
      () => page.mouse.down(),
    );
    await page.mouse.up();
    expect((await flames()).map((x) => x < 0.3)).toEqual([true, true, true]);
    expect(errors).toEqual([]);
  });
});
