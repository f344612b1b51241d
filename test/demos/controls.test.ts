import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import startRooms from '../../demos/arena-online/server';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

async function openDemo(name: string) {
  const viewport = { width: 320, height: 320 };
  const opened = await openPage(`/${name}/`, { viewport, draw: false });
  opened.page.setDefaultTimeout(60_000);
  await untilDrawing(opened.page);
  return opened;
}

const untilDrawing = (page: Page) =>
  page.waitForFunction('BABYLON.EngineStore.LastCreatedScene?.getFrameId() > 1');

async function leaveAndComeBack(page: Page) {
  await page.goto('/empty.html');
  await page.goBack();
  await untilDrawing(page);
}

/** The sliders whose knob is not at the value that the demo has read, and shows beside it. */
const slidersOutOfStep = (page: Page) =>
  page.$$eval('output[for]', (outputs: HTMLOutputElement[]) =>
    outputs
      .map(({ htmlFor, value }) => ({
        id: htmlFor.value,
        read: parseFloat(value),
        knob: document.querySelector<HTMLInputElement>(`#${htmlFor.value}`)!.valueAsNumber,
      }))
      .filter(({ read, knob }) => read !== knob),
  );

/** Moves every slider up by one step, as the player would. */
async function nudgeSliders(page: Page) {
  const ids = await page.$$eval('output[for]', (all) => all.map((it) => it.getAttribute('for')));
  expect(ids).not.toEqual([]);
  for (const id of ids) await page.press(`#${id}`, 'ArrowRight');
}

describeInBrowser("the demos' controls", () => {
  it.each(['bullet-time', 'jobs', 'arena', 'arena-p2p'])(
    'show what is in force in %s after Back',
    async (name) => {
      const { page } = await openDemo(name);
      await nudgeSliders(page);
      await leaveAndComeBack(page);
      await eventually(() => slidersOutOfStep(page)).toEqual([]);
    },
  );

  it('run step-lab at the tick rate that they show after Back', async () => {
    const { page } = await openDemo('step-lab');
    await nudgeSliders(page);
    await page.fill('#tick-rate', '2');
    await page.fill('#time-scale', '2');
    await leaveAndComeBack(page);
    await eventually(() => slidersOutOfStep(page)).toEqual([]);
    expect(await page.inputValue('#tick-rate')).toBe('2');
    const ticksPerSecond = 2 * Number(await page.inputValue('#time-scale'));
    await eventually(() => page.textContent('#ticks')).toBe(`${ticksPerSecond}`);
  });

  it('switch swarm as they show after Back', async () => {
    const { page } = await openDemo('swarm');
    for (const id of ['#simd', '#lod']) await page.press(id, 'Space');
    await leaveAndComeBack(page);
    expect([await page.isChecked('#simd'), await page.isChecked('#lod')]).toEqual([false, false]);
    await eventually(() => page.textContent('#where')).toBe('JavaScript, on the page');
    await eventually(() => page.textContent('#levels')).toMatch(/^[1-9][\d,]* · 0 · 0$/);
  });

  it('name the room that arena-online is in after Back', async () => {
    const rooms = await startRooms((await getSite()).server);
    onTestFinished(() => rooms.close());
    const { page } = await openDemo('arena-online');
    await nudgeSliders(page);
    await page.fill('#room', 'attic');
    await page.press('#room', 'Enter');
    await page.waitForURL(/room=attic/);
    await page.goBack();
    await untilDrawing(page);
    expect(await page.inputValue('#room')).toBe('lobby');
    await eventually(() => slidersOutOfStep(page)).toEqual([]);
  });

  it.each([
    ['step-lab', 'loop', 'time-scale', '3'],
    ['arena', 'loop', 'speed', '4'],
    ['bullet-time', 'enemies', 'enemies-scale', '2'],
  ])("follow a scale set in %s's overlay", async (name, timeline, id, max) => {
    const { page, errors } = await openDemo(name);
    const field = page.getByLabel(`Scale of ${timeline}`);
    const shown = async () => [
      await page.inputValue(`#${id}`),
      await page.textContent(`output[for="${id}"]`),
    ];
    await page.keyboard.press('Backquote');
    for (const [scale, knob] of [
      ['0.5', '0.5'],
      ['4.5', max],
    ]) {
      await field.fill(scale!);
      await page.keyboard.press('Enter');
      await eventually(shown).toEqual([knob, `${scale} ×`]);
    }
    await page.fill(`#${id}`, '1.5', { force: true });
    await eventually(() => field.inputValue()).toBe('1.5');
    expect(errors).toEqual([]);
  });
});
