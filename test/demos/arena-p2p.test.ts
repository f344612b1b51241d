import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { parseReplay, verifyReplay } from 'tickstream/sim';
import { expect, it, onTestFinished } from 'vitest';
import start from '../../demos/arena-p2p/server';
import { arena } from '../../demos/arena/rules/arena';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';

const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

const textOf = async (page: Page, id: string) => (await page.textContent(`#${id}`)) ?? '';

/** Gives a way to read all that a page says over its stage from here on, however briefly. */
async function recordNews(page: Page) {
  const said = await page.evaluateHandle(() => {
    const news = document.querySelector('#you-news')!;
    const texts: string[] = [];
    new MutationObserver(() => texts.push(news.textContent)).observe(news, { childList: true });
    return texts;
  });
  return async () => (await said.jsonValue()).join('\n');
}

/** Opens a host's tab and then a guest's, and waits until they play. */
async function openTable(table: string) {
  const peers = await start((await getSite()).server);
  onTestFinished(() => peers.close());
  const options = { viewport: { width: 240, height: 240 }, draw: false, permissions: ['camera'] };
  const open = () => openPage(`/arena-p2p/?table=${table}`, options);
  const host = await open();
  await eventually(() => textOf(host.page, 'you-status')).toBe('waiting');
  const guest = await open();
  await eventually(() => textOf(guest.page, 'you-name')).toMatch(/^Guest: Pink/);
  await eventually(() => textOf(host.page, 'link')).toMatch(/^direct|^relayed/);
  return { host, guest };
}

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
    await eventually(() => text('repair')).toContain(
      `at tick ${slip}: state.players[1].score was -99, and not `,
    );
    expect((await scoresOfPink()).join(' ')).toMatch(/^\d \d$/);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.dispatchEvent('#save', 'click'),
    ]);
    const replay = parseReplay(arena, readFileSync(await download.path(), 'utf8'));
    expect(replay.ticks).toBeGreaterThanOrEqual(Math.ceil(slip / 60) * 60);
    expect(verifyReplay(arena, replay).mismatch).toBeUndefined();

    // Lockstep waits where rollback would guess.
    await page.fill('#window', '0');
    expect(await text('repair')).toBe('');
    await eventually(() => number('script-confirmed')).toBeGreaterThan(5);
    expect(await number('script-stalls')).toBeGreaterThan(0);
    expect([await text('you-rollback'), await text('script-rollback')]).toEqual(['0', '0']);
    expect(errors).toEqual([]);
  });

  it("keeps a reloaded guest's seat, saves no empty replay, and tells the host who has left", async () => {
    const { host, guest } = await openTable('reload');
    // Past ten seconds, a guest catches up from a snapshot.
    await eventually(async () => Number(await textOf(host.page, 'you-confirmed'))).toBeGreaterThan(
      700,
    );
    await guest.page.reload();
    await eventually(() => textOf(guest.page, 'you-status')).toBe('playing');
    expect(await textOf(guest.page, 'you-name')).toMatch(/^Guest: Pink/);

    const downloads: unknown[] = [];
    guest.page.on('download', (download) => downloads.push(download));
    await eventually(() => guest.page.isEnabled('#save')).toBe(true);
    await guest.page.dispatchEvent('#save', 'click');
    expect(await textOf(guest.page, 'saved')).toMatch(/too late .* host's tab/);
    await host.page.dispatchEvent('#save', 'click');
    expect(await textOf(host.page, 'saved')).toMatch(/^Saved the first \d{3,} ticks/);
    expect(downloads).toEqual([]);

    const hostNews = await recordNews(host.page);
    await guest.close();
    await eventually(hostNews).toContain('Pink has left.');
    expect(await textOf(host.page, 'link')).toBe('none');
    expect([...host.errors, ...guest.errors]).toEqual([]);
  });

  it("takes the guest along when the host's slider restarts the match", async () => {
    const { host, guest } = await openTable('restart');
    const guestNews = await recordNews(guest.page);
    await host.page.fill('#input-delay', '4');
    await eventually(guestNews).toContain('A new match has started.');
    await eventually(() => textOf(host.page, 'you-status')).toBe('playing');
    expect(await textOf(host.page, 'you-name')).toMatch(/^Host/);
    expect(await textOf(guest.page, 'you-name')).toMatch(/^Guest: Pink/);
    expect(await guestNews()).not.toContain('left');

    // The host's overlay cuts the real connection, and the guest comes back over another.
    await host.page.keyboard.press('Backquote');
    await host.page.getByText('rollback host · 1 connection').waitFor();
    const sinceCut = await recordNews(guest.page);
    await host.page.getByRole('button', { name: 'Cut the connection' }).press('Enter');
    await eventually(sinceCut).toContain('The other peer is silent.');
    await eventually(() => textOf(guest.page, 'you-status')).toBe('playing');

    await host.close();
    await eventually(guestNews).toContain('The host has left, so you host this table.');
    expect([...host.errors, ...guest.errors]).toEqual([]);
  });
});
