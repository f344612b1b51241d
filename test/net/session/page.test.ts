import { serveRooms } from 'tickstream/server';
import { expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type * as fixture from '../fixtures/vault-page';
import { vault } from '../vault';

declare const vaultPage: typeof fixture.vaultPage;

const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

describeInBrowser('a match in a page', () => {
  async function open() {
    const rooms = await serveRooms(vault, { port: 0 });
    onTestFinished(() => rooms.close());
    const { page } = await openScript(new URL('../fixtures/vault-page.ts', import.meta.url));
    await page.evaluate(() => sessionStorage.clear());
    const players = () => page.evaluate(() => vaultPage.players);
    /** Joins with that many players, and waits until each has been told a bell and a coin. */
    const join = async (count: number) => {
      await page.evaluate(
        ([url, times]) => void Array.from({ length: times }, () => vaultPage.join(url)),
        [`${rooms.url}/a`, count] as const,
      );
      const hasPlayed = ({ bells, holders }: { bells: number[]; holders: number[] }) =>
        bells.length > 0 && holders.length > 0;
      await eventually(async () => (await players()).every(hasPlayed)).toBe(true);
      return players();
    };
    return { page, join, players };
  }

  it('gives each of two players their own seat back after a reload, and the next events', async () => {
    const { page, join } = await open();
    const before = await join(2);
    await page.reload();
    const told = await page.evaluate(
      (seats) => seats.map((seat) => sessionStorage.getItem(`bells of ${seat}`)!),
      before.map(({ seat }) => seat),
    );
    const after = await join(2);
    after.forEach(({ seat, holders, bells }, index) => {
      expect([seat, holders[0]]).toEqual([before[index]!.seat, before[index]!.holders[0]]);
      expect(bells[0]).toBe(Number(told[index]!.split(',').at(-1)) + 40);
    });
  });

  it('gives a duplicated tab a seat of its own', async () => {
    const { page, join, players } = await open();
    await join(1);
    // A second match that finds the first one's entry, as a copy of the tab's storage would.
    await page.evaluate(() => {
      const key = Object.keys(sessionStorage).find((each) => each.includes('/seat/0/'))!;
      sessionStorage.setItem(key.replace('/seat/0/', '/seat/1/'), sessionStorage.getItem(key)!);
    });
    await join(1);
    expect(await players()).toMatchObject([
      { seat: 0, error: '' },
      { seat: 1, error: '' },
    ]);
  });

  it('plays on while the tab is hidden', async () => {
    const { page, join, players } = await open();
    const [{ tick, bells }] = (await join(1)) as [(typeof vaultPage.players)[0]];
    await page.evaluate(() => vaultPage.hide());
    await eventually(async () => (await players())[0]!.tick).toBeGreaterThan(tick + 150);
    expect((await players())[0]!.bells.length).toBeGreaterThan(bells.length + 1);
    await page.reload();
  });
});
