import { readFileSync } from 'node:fs';
import type * as Babylon from 'babylonjs';
import { parseReplay, verifyReplay } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { arena } from '../../demos/arena/rules/arena';
import { describeInBrowser, openPage } from '../support/browser';

type ArenaWindow = { BABYLON: typeof Babylon };

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

describeInBrowser('arena', () => {
  it('is played, rewound, saved, loaded and scrubbed, and says what is wrong with a file', async () => {
    const viewport = { width: 320, height: 320 };
    const { page, errors } = await openPage('/arena/?seed=1', { viewport, draw: false });
    page.setDefaultTimeout(60_000);
    const { keyboard } = page;
    const tick = async () => Number(await page.inputValue('#scrub'));
    const status = () => page.textContent('#status');
    const problem = () => page.textContent('#problem');
    const click = (id: string) => page.dispatchEvent(id, 'click');
    const load = (name: string, text: string) =>
      page.setInputFiles('#file', { name, mimeType: 'text/plain', buffer: Buffer.from(text) });
    /** Where the first seat's robot is drawn in the next frame. */
    const robot = () =>
      page.evaluate(async () => {
        const scene = (window as unknown as ArenaWindow).BABYLON.EngineStore.LastCreatedScene!;
        await new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
        const { x, z } = scene.getMeshByName('robot 0')?.position ?? {};
        return { x, z };
      });

    await eventually(tick).toBeGreaterThan(0);
    await keyboard.down('d');
    await eventually(async () => (await robot()).x).toBeGreaterThan(-7);
    await keyboard.up('d');

    await keyboard.down('r');
    await eventually(tick).toBe(0);
    expect(await status()).toBe('Rewinding');
    expect(await robot()).toEqual({ x: -8, z: -8 });
    await keyboard.down('w');
    await keyboard.up('r');
    await eventually(tick).toBeGreaterThan(70);
    await keyboard.up('w');

    // What Chromium recorded, Node plays to the same checksums.
    const [download] = await Promise.all([page.waitForEvent('download'), click('#save')]);
    const text = readFileSync(await download.path(), 'utf8');
    const replay = parseReplay(arena, text);
    expect(verifyReplay(arena, replay).mismatch).toBeUndefined();

    await load('notes.txt', 'milk\neggs');
    await eventually(problem).toMatch(/^notes.txt is not a replay .*line 1: expected a replay's/);
    expect(await status()).toBe('Live');

    // A hand on the bar stops time.
    await page.dispatchEvent('#scrub', 'pointerdown');
    const left = await tick();
    await load('match.jsonl', text);
    await eventually(status).toBe('Replay');
    expect([await tick(), await problem()]).toEqual([0, '']);
    await page.fill('#scrub', '40');
    const scrubbed = await robot();
    expect(scrubbed.x).toBe(-8);
    expect(scrubbed.z).toBeGreaterThan(-8);
    await page.fill('#scrub', String(replay.ticks));
    expect(await status()).toBe('End of replay');

    await load('half.jsonl', text.slice(0, text.indexOf('{"tick":61') + 5));
    await eventually(problem).toBe('half.jsonl was cut off. It plays as far as tick 60.');
    await load('other.jsonl', text.replace(/("tick":60,"checksum":)\d+/, '$17'));
    await eventually(problem).toBe('');
    await page.fill('#scrub', '65');
    expect(await problem()).toMatch(/checksum at tick 60 differs/);

    await click('#resume');
    await page.dispatchEvent('#scrub', 'pointerup');
    await eventually(tick).toBeGreaterThan(left);
    expect([await status(), await problem()]).toEqual(['Live', '']);

    // In play, the bar reviews the match so far.
    await page.dispatchEvent('#scrub', 'pointerdown');
    await page.fill('#scrub', '40');
    expect(await status()).toBe('Replay');
    expect(await robot()).toEqual(scrubbed);
    expect(await page.locator('.arena-hud').count()).toBe(1);
    expect(errors).toEqual([]);
  });

  it('refuses a picture in plain words, in view on a small screen', async () => {
    const viewport = { width: 320, height: 480 };
    const { page, errors } = await openPage('/arena/', { viewport, draw: false });
    const buffer = Buffer.from('\x89PNG\0\x01\x1b\r\n', 'latin1');
    await page.setInputFiles('#file', { name: 'cat.png', mimeType: 'image/png', buffer });
    await eventually(() => page.textContent('#problem')).toBe(
      "cat.png is not a replay that this arena can play (line 1: expected a replay's header, but this is not valid JSON).",
    );

    for (const part of ['.stage', '#load']) {
      await page.locator(part).scrollIntoViewIfNeeded();
      const { y, height } = (await page.locator('#problem').boundingBox())!;
      expect(y).toBeGreaterThanOrEqual(0);
      expect(y + height).toBeLessThanOrEqual(viewport.height);
    }
    await page.click('#dismiss');
    expect(await page.isVisible('.problem')).toBe(false);
    expect(errors).toEqual([]);
  });
});
