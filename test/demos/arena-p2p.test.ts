import { readFileSync } from 'node:fs';
import { parseReplay, verifyReplay } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { arena } from '../../demos/arena/rules/arena';
import { describeInBrowser, openPage } from '../support/browser';

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

describeInBrowser('arena-p2p', () => {
  it('rolls back on both peers, repairs the guest, saves a replay and restarts', async () => {
    const viewport = { width: 240, height: 240 };
    const { page, errors } = await openPage('/arena-p2p/', { viewport, draw: false });
    const text = async (id: string) => (await page.textContent(`#${id}`)) ?? '';
    const number = async (id: string) => Number(await text(id));
    const scoresOfPink = () => page.locator('.arena-hud li:nth-child(2) b').allTextContents();

    // The script's turns surprise the host, and ours the guest.
    await eventually(() => number('you-rollback')).toBeGreaterThan(0);
    await eventually(async () => {
      await page.keyboard.press('w', { delay: 100 });
      return number('script-rollback');
    }).toBeGreaterThan(0);

    await page.dispatchEvent('#corrupt', 'click');
    const slip = Number(/\d+/.exec(await text('slip'))![0]);
    const checked = Math.ceil(slip / 60) * 60;
    await eventually(() => text('repair')).toContain(
      `tick ${checked} differed, in state.players[1].score. Repaired`,
    );
    expect((await scoresOfPink()).join(' ')).toMatch(/^\d \d$/);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.dispatchEvent('#save', 'click'),
    ]);
    const replay = parseReplay(arena, readFileSync(await download.path(), 'utf8'));
    expect(replay.ticks).toBeGreaterThanOrEqual(checked);
    expect(verifyReplay(arena, replay).mismatch).toBeUndefined();

    // Lockstep waits where rollback would guess.
    await page.fill('#window', '0');
    expect(await text('repair')).toBe('');
    await eventually(() => number('script-confirmed')).toBeGreaterThan(5);
    expect(await number('script-stalls')).toBeGreaterThan(0);
    expect([await text('you-rollback'), await text('script-rollback')]).toEqual(['0', '0']);
    expect(errors).toEqual([]);
  });
});
