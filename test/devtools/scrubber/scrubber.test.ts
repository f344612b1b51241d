import { readFileSync } from 'node:fs';
import { playRecording } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { describeInBrowser, openScript, type PageOptions } from '../../support/browser';
import { fingersOn } from '../../support/fingers';
import { createGame } from './runner-game';
import type { Game, Setup } from './scrubber.fixture';

declare const game: Game;

const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });
/** The ticks that the ruler shows at first. */
const SPAN_TICKS = 240;

/** Plays ticks 0 to 899 with the overlay hidden, and jumps in ticks 100, 750 and 800. */
async function openPlayed(setup: Setup, options: PageOptions = {}) {
  const { page, errors } = await openScript(new URL('scrubber.fixture.ts', import.meta.url), {
    viewport: { width: 800, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  await page.evaluate((chosen) => game.setUp(chosen), setup);
  for (const frames of [100, 650, 50]) {
    await page.evaluate((count) => game.run(count), frames);
    await page.keyboard.press('Space');
  }
  await page.evaluate(() => (game.run(100), (game.keys = [])));
  await page.keyboard.press('Backquote');
  const panel = page.getByRole('region', { name: 'tickstream overlay' });
  const ruler = panel.getByRole('slider', { name: 'Timeline' });
  const pointOf = async (tick: number) => {
    const { x, y, width, height } = (await ruler.boundingBox())!;
    return { x: x + width * (1 - (899.5 - tick) / SPAN_TICKS), y: y + height / 2 };
  };
  const moveTo = async (tick: number) => {
    const { x, y } = await pointOf(tick);
    await page.mouse.move(x, y);
  };
  return {
    page,
    errors,
    panel,
    ruler,
    pointOf,
    moveTo,
    drag: async (from: number, to: number) => {
      await moveTo(from);
      await page.mouse.down();
      await moveTo(to);
      await page.mouse.up();
    },
    press: (name: string) => panel.getByRole('button', { name, exact: true }).click(),
    keys: async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    x: () => page.evaluate(() => game.x),
    position: () => panel.locator('.position').textContent(),
    outcome: () => panel.locator('.outcome').first().textContent(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}

describeInBrowser("the overlay's timeline", () => {
  it('shows the past in the scene during a drag, and resumes at the present', async () => {
    const { page, errors, panel, moveTo, x, press, position } = await openPlayed({ kind: 'match' });
    await moveTo(850);
    await page.mouse.down();
    for (const tick of [720, 880, 760]) {
      await moveTo(tick);
      expect(await x()).toBe(tick + 1);
    }
    await page.mouse.up();
    expect(await position()).toBe('tick 760 · 760–850 selected');
    expect(await panel.locator('.lane .row').first().textContent()).toBe('jumps2at 750');
    await press('Step');
    expect([await x(), await position()]).toEqual([762, 'tick 761 · 2.30 s ago']);

    await press('Resume');
    expect(await x()).toBe(900);
    await page.evaluate(() => game.run(5));
    expect(await x()).toBe(905);
    expect(errors).toEqual([]);
  });

  it('has kept the lanes while hidden, and scrolls back through them', async () => {
    const { page, panel, ruler, moveTo, position, keys } = await openPlayed({ kind: 'match' });
    await moveTo(700);
    await page.mouse.wheel(-5000, 0);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await ruler.click();
    expect(await position()).toMatch(/^tick 1(19|20) /);
    expect(await panel.locator('.lane .row').first().textContent()).toBe('jumps1at 100');
    expect(await panel.textContent()).toContain('Not kept. The scene shows the oldest kept tick.');
    await keys('Escape');
    expect(await position()).toBe('tick 899 · drag to look back');
  });

  it('goes to the last change of a field, plays from there, and saves a recording', async () => {
    const { page, errors, panel, press, x, position } = await openPlayed({ kind: 'match' });
    const state = panel.getByRole('tree', { name: 'State' });
    const back = state.getByRole('treeitem', { name: /^luck/ }).getByTitle('Go to the last change');
    await back.click();
    expect(await position()).toMatch(/^tick 800 /);
    await back.click();
    expect(await position()).toMatch(/^tick 750 /);
    const changes = await panel
      .getByRole('tree', { name: 'Changes' })
      .locator('.key')
      .allTextContents();
    expect(changes).toEqual(['x', 'luck', 'score.jumps', expect.stringMatching(/^coins\[\d+]$/)]);
    await back.click();
    expect(await panel.textContent()).toContain('No earlier change of luck is kept.');

    await press('Play from here');
    await page.evaluate(() => game.run(10));
    expect(await x()).toBe(761);
    const [download] = await Promise.all([page.waitForEvent('download'), press('Save recording')]);
    const played = playRecording(readFileSync(await download.path(), 'utf8'), createGame);
    await eventually(() => panel.locator('.lane .value').last().textContent()).toBe(
      `${played.at(-1)}`,
    );
    expect(errors).toEqual([]);
  });

  it('gives Space back to the game once a key has pressed "Play from here"', async () => {
    const { page, panel, ruler, keys } = await openPlayed({ kind: 'match' });
    await ruler.click({ position: { x: (await ruler.boundingBox())!.width - 20, y: 5 } });
    await panel.getByRole('button', { name: 'Play from here' }).focus();
    await keys('Enter');
    await page.evaluate(() => (game.keys = []));
    await keys('Space');
    expect(await page.evaluate(() => game.keys.join())).toContain('Space');
    expect(await panel.locator('.outcome').first().textContent()).toBe('');
  });

  it('copies a test, or shows it if the clipboard is refused', async () => {
    const { page, panel, drag, press, outcome, clipboard } = await openPlayed({ kind: 'match' });
    await drag(755, 745);
    await press('Copy as test');
    await eventually(outcome).toContain('Copied a test of ticks 745–755');
    const test = await clipboard();
    expect(test).toContain("import { createGame } from './runner-game';");
    expect(test).toContain("test('ticks 745 to 755'");

    await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject()));
    await press('Copy as test');
    expect(await panel.getByLabel('The test').inputValue()).toBe(test);
    expect(await panel.locator(':focus').getAttribute('aria-label')).toBe('The test');
  });

  it.each<[Setup, string[], string]>([
    [{ kind: 'stock', recorder: false }, ['ArrowLeft'], 'the loop has no recorder'],
    [{ kind: 'empty' }, ['ArrowLeft'], 'no stream is traced'],
    [{ kind: 'empty', mistake: 'instances' }, ['ArrowLeft'], 'the values of "dates" are not plain'],
    [{ kind: 'stock' }, [], 'drag over a stretch of ticks first'],
    [{ kind: 'stock' }, ['Shift+Home'], '900 ticks are selected, and a test can draw 300'],
    [{ kind: 'stock', recorder: { maxLength: 3000 } }, ['ArrowLeft'], 'recording stopped at tick'],
  ])('says why it makes no test of %j after %j', async (setup, pressed, reason) => {
    const { panel, ruler, keys, press, outcome } = await openPlayed(setup);
    await ruler.focus();
    await keys(...pressed);
    await press('Copy as test');
    expect(await outcome()).toContain(`No test was made: ${reason}`);
    if (setup.recorder) expect(await panel.textContent()).toContain('its limit of 3000 characters');
  });

  it('says which stream a copied test lacks', async () => {
    const { drag, press, outcome } = await openPlayed({ kind: 'stock', mistake: 'instances' });
    await drag(745, 755);
    await press('Copy as test');
    await eventually(outcome).toBe(
      'Copied a test of ticks 745–755. The stream "dates" has no row, since its values are not plain data.',
    );
  });

  it('says that no input is recorded, and why a rerun ends early', async () => {
    const { page, panel, drag, press, outcome, position } = await openPlayed({
      kind: 'stock',
      mistake: 'input',
    });
    await eventually(() => panel.textContent()).toContain('● Recording · No input is recorded');
    await drag(745, 755);
    await press('Copy as test');
    await eventually(outcome).toContain('745–755. No input is recorded');
    await Promise.all([page.waitForEvent('load'), press('Rerun to here')]);
    await eventually(position).toBe('tick 100 · now');
    expect(await panel.textContent()).toContain(
      'Playing ended early, because the stream "x" first differs at tick 100',
    );
  });

  it('reruns a game without a match, and waits at the chosen tick', async () => {
    const { page, errors, panel, drag, press, x, position } = await openPlayed({ kind: 'stock' });
    await drag(770, 770);
    expect(await x()).toBe(900 + 3 * 999);
    await press('Rerun to here');
    const progress = page.getByRole('progressbar', { name: 'Ticks run again' });
    await eventually(() =>
      progress.evaluate((it: HTMLProgressElement) => it.value).catch(() => 0),
    ).toBeGreaterThan(0);
    expect(await page.getByRole('status').textContent()).toBe('Rerunning to tick 770');

    await panel.waitFor();
    await page.evaluate(async () => {
      for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
    });
    expect([await x(), await position()]).toEqual([771 + 2 * 999, 'tick 770 · now']);
    await press('Step');
    expect(await x()).toBe(772 + 2 * 999);
    await press('Resume');
    await page.keyboard.press('Space');
    await eventually(x).toBeGreaterThan(772 + 3 * 999);

    // The new page's recording has the rerun in it, and can be run again in its turn.
    await panel.getByRole('slider').press('Home');
    await page.keyboard.press('PageUp');
    await page.keyboard.press('PageUp');
    await Promise.all([page.waitForEvent('load'), press('Rerun to here')]);
    await eventually(position).toBe('tick 120 · now');
    expect(await x()).toBe(121 + 999);
    expect(errors).toEqual([]);
  });

  it("goes to a spike's ticks on a click near it in the frame graph", async () => {
    const { page, panel, position, press } = await openPlayed({ kind: 'match' });
    // A frame's length is known from the next reading, so the slow frame is the one with tick 929.
    await page.evaluate(() => (game.run(30), game.frame(100), game.run(59)));
    const graph = panel.getByRole('img', { name: 'Frame times by phase' });
    const { width } = (await graph.boundingBox())!;
    await graph.click({ position: { x: width / 2 + 5, y: 10 } });
    expect(await position()).toMatch(/^tick 929 /);
    await graph.click({ position: { x: width - 20, y: 10 } });
    expect(await position()).toMatch(/^tick 9[89]\d /);
    await press('Slowest frame');
    expect(await position()).toMatch(/^tick 929 /);
  });

  /** Adds 50 timelines with two slots each. */
  const crowd = () => {
    for (let i = 0; i < 50; i++) {
      const timeline = game.loop.timeline(`the timeline of squad number ${i}`);
      timeline.ticks({ name: `think ${i}` }).subscribe();
      timeline.ticks({ name: `move ${i}`, phase: 'post' }).subscribe();
    }
  };

  it('works by keyboard alone, with 50 timelines and 100 slots', async () => {
    const { page, panel, keys, x, position, clipboard } = await openPlayed({ kind: 'match' });
    await page.evaluate(crowd);
    await eventually(() => panel.locator('.timeline').count()).toBe(52);
    /** Every control that is wanted here is a few presses from the one before. */
    const tabTo = async (name: string, key = 'Tab') => {
      for (let i = 0; i < 8; i++) {
        await keys(key);
        const focused = panel.locator(':focus');
        if ((await focused.evaluate((it) => it.ariaLabel ?? it.textContent)) === name) return;
      }
      expect.fail(`Tab did not reach ${name}`);
    };

    await tabTo('Timeline');
    await keys('PageDown', 'ArrowDown', 'Shift+ArrowLeft', 'Shift+ArrowLeft');
    expect([await x(), await position()]).toEqual([828, 'tick 827 · 827–829 selected']);
    await tabTo('Copy as test');
    await keys('Enter');
    await eventually(clipboard).toContain('ticks 827 to 829');
    await tabTo('State');
    await keys('Tab', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter');
    expect(await position()).toMatch(/^tick 800 /);
    expect(await panel.locator('[aria-selected=true]').first().textContent()).toBe('jumps2 → 3↶');

    await tabTo('Timelines');
    await keys('Enter');
    await tabTo('Next slot');
    await keys('Enter', 'Enter');
    expect(await panel.locator('[aria-current=step] td').first().textContent()).toBe('think 0');
    expect(await page.evaluate(() => game.keys.filter((key) => !key.startsWith('Shift')))).toEqual(
      [],
    );
  });

  it('works by touch on a phone, with 50 timelines and 100 slots', async () => {
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
    const { page, errors, panel, ruler, pointOf, x } = await openPlayed({ kind: 'match' }, phone);
    await page.evaluate(crowd);
    await panel.getByRole('cell', { name: 'move 49' }).waitFor();
    await panel.evaluate((it) => it.scrollTo(0, it.scrollHeight));
    expect(await panel.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    const [box, rulerBox] = [(await panel.boundingBox())!, (await ruler.boundingBox())!];
    expect(rulerBox.y).toBeGreaterThan(box.y);
    expect(rulerBox.y + rulerBox.height).toBeLessThan(box.y + box.height / 2);

    const fingers = await fingersOn(page);
    await fingers.press(0, await pointOf(860));
    await fingers.move(0, await pointOf(760));
    await fingers.lift(0);
    await eventually(x).toBe(761);
    await panel.getByRole('button', { name: 'Copy as test' }).tap();
    await eventually(() => panel.textContent()).toContain('Copied a test of ticks 760–860');
    expect(errors).toEqual([]);
  });
});
