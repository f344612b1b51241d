import { expect, it } from 'vitest';
import { describeInBrowser } from '../support/browser';
import { eventually, openBulletTime, TIMELINES } from './bullet-time-page';
import { expectOverlay } from './overlay-page';

/** Opens the demo with the hit-stops off, so that only the test bends time. */
async function openSteady() {
  const demo = await openBulletTime({ deviceScaleFactor: 0.5 });
  await demo.endHitStops();
  return demo;
}

const inWorld = (rate: number) =>
  Object.fromEntries(TIMELINES.slice(0, -1).map((name) => [name, rate]));

describeInBrowser('bullet-time', () => {
  it('scales and pauses each timeline, and freezes its things alone', async () => {
    const { page, errors, still, bent, graphs, press, scale } = await openSteady();
    const things = {
      Player: ['runner', 'runnerBones'],
      Projectiles: ['bullet'],
      Enemies: ['robot', 'robotBones'],
      Environment: ['crates', 'particles'],
      UI: ['dial'],
    };
    for (const [label, parts] of Object.entries(things)) {
      const name = label.toLowerCase();
      await scale(name, 0);
      await eventually(bent).toEqual({ [name]: 0 });
      await eventually(still).toEqual(parts);
      await press(`Pause ${label}`);
      await scale(name, 0.5);
      await eventually(still).toEqual(parts);
      expect(await bent()).toEqual({ [name]: 0 });
      await press(`Pause ${label}`);
      await eventually(bent).toEqual({ [name]: 0.5 });
      await scale(name, 1);
    }

    await scale('world', 0.5);
    await scale('enemies', 0.5);
    await eventually(bent).toEqual({ ...inWorld(0.5), enemies: 0.25 });
    await eventually(graphs).toEqual([0.5, 0.5, 0.25, 0.5, 0.5, 1]);

    // The world stands, and the banner's letters go on waving.
    await page.keyboard.press('p');
    await eventually(bent).toEqual(inWorld(0));
    await eventually(still).toEqual(
      expect.arrayContaining(['runner', 'robotBones', 'crates', 'particles']),
    );
    await eventually(() =>
      page.$eval('#banner', (banner) => getComputedStyle(banner).opacity),
    ).toBe('1');
    const lift = () => page.$eval('#banner b', (letter) => getComputedStyle(letter).translate);
    await eventually(lift).not.toBe(await lift());
    expect(await page.getAttribute('#world-pause', 'aria-pressed')).toBe('true');
    await page.keyboard.press('p');
    await eventually(still).toEqual([]);
    await expectOverlay(page, 'hits');
    expect(errors).toEqual([]);
  });

  it('plays each effect on its target alone, and clears them', async () => {
    const { page, errors, bent, recordRates, press } = await openSteady();
    const reaches = (level: number) => (rates: number[]) => rates.includes(level);
    const swings = (rates: number[]) => Math.min(...rates) < 0.5 && Math.max(...rates) > 1.5;
    for (const [effect, target, isShown] of [
      ['Slow motion', 'player', reaches(0.2)],
      ['Hit-stop', 'projectiles', (rates: number[]) => rates.join().match(/^0,.*1$/) !== null],
      ['Pulse', 'environment', swings],
      ['Curve', 'ui', (rates: number[]) => rates.includes(0) && swings(rates)],
      ['Ramp', 'enemies', reaches(0.1)],
    ] as const) {
      const seen = await recordRates();
      await page.getByRole('combobox').selectOption(target);
      await press(effect);
      await eventually(async () => isShown((await seen())[target] ?? [])).toBe(true);
      expect(Object.keys(await seen())).toEqual([target]);
      await press('Clear all');
      await eventually(bent).toEqual({});
    }
    expect(errors).toEqual([]);
  });

  it('draws everything, stops for a hit, and lets the player outrun bullet time', async () => {
    const { page, errors, film, endHitStops, recordRates, pixels, press } = await openBulletTime();
    await eventually(async () =>
      Object.entries(await pixels()).filter(([, count]) => count < 10),
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);

    // Running towards the rim and standing there is a sure way to be shot.
    let seen = await recordRates();
    await page.keyboard.down('ArrowLeft');
    await eventually(async () => (await film(1))[0]!.runner[0]).toBeLessThan(-4);
    await page.keyboard.up('ArrowLeft');
    await eventually(async () => (await seen()).world ?? []).toContain(0);
    expect(Number(await page.textContent('#hit-count'))).toBeGreaterThan(0);
    await endHitStops();

    seen = await recordRates();
    await page.keyboard.down('d');
    await page.keyboard.press('Space');
    await eventually(async () => (await film(1))[0]!.runner[0]).toBeGreaterThan(0);
    await eventually(async () => (await seen()).enemies?.join() ?? '').toMatch(/,0\.12,.*,1$/);
    const slowest = Object.entries(await seen()).map(([name, rates]) => [name, Math.min(...rates)]);
    expect(Object.fromEntries(slowest)).toEqual({
      enemies: 0.12,
      projectiles: 0.12,
      environment: 0.12,
    });

    // A paused timeline does not hold up the next bullet time.
    await press('Pause Projectiles');
    seen = await recordRates();
    await eventually(async () => {
      await page.keyboard.press('Space');
      return (await seen()).enemies?.join();
    }).toMatch(/0\.12,.*0\.9.*,0\.12/);
    expect(errors).toEqual([]);
  });
});
