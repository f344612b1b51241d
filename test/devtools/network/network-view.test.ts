import { serveRooms } from 'tickstream/server';
import { expect, it, onTestFinished } from 'vitest';
import { duel } from '../../net/duel';
import { describeInBrowser, openScript, type PageOptions } from '../../support/browser';
import type { Game } from './network.fixture';

declare const game: Game;

const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

async function open(options: PageOptions = { viewport: { width: 600, height: 800 } }) {
  const rooms = await serveRooms(duel, { port: 0 });
  onTestFinished(() => rooms.close());
  const { page, errors } = await openScript(
    new URL('network.fixture.ts', import.meta.url),
    options,
  );
  const view = page.locator('details', { hasText: 'Worsen the link' });
  const figure = async (name: string) =>
    parseFloat((await view.getByRole('group', { name }).locator('b').textContent())!);
  const join = async () => {
    await page.evaluate((url) => game.join(url), `${rooms.url}/a`);
    await eventually(() => figure('received')).toBeGreaterThan(0);
  };
  const statuses = () => page.evaluate(() => game.statuses);
  return { page, errors, view, figure, join, statuses };
}

describeInBrowser("the overlay's network view", () => {
  it('worsens a real WebSocket, also after a cut, for as long as there is a match', async () => {
    const { page, errors, view, figure, join, statuses } = await open();
    expect(await view.isVisible()).toBe(false);
    await join();
    expect(await view.locator('.name.dim').allTextContents()).toEqual([
      'round trip',
      'interp. delay',
      'received',
      'sent',
      'corrections',
      'rollback',
    ]);

    await view.getByLabel('latency').fill('200');
    await page.keyboard.press('Enter');
    await eventually(() => figure('round trip')).toBeGreaterThan(390);
    await eventually(() => figure('rollback')).toBeGreaterThan(20);
    expect(await statuses()).toEqual(['connecting', 'playing']);

    await view.getByRole('button', { name: 'Cut the connection' }).click();
    await eventually(statuses).toEqual(['connecting', 'playing', 'reconnecting', 'playing']);
    expect(await view.getByLabel('latency').inputValue()).toBe('200');

    await view.getByRole('button', { name: 'Back to a normal link' }).click();
    expect(await view.getByLabel('latency').inputValue()).toBe('');
    await eventually(() => figure('round trip')).toBeLessThan(390);
    expect(await statuses()).toHaveLength(4);

    await page.evaluate(() => game.leave());
    expect(await view.isVisible()).toBe(false);
    expect(errors).toEqual([]);
  });

  it('stays worsened behind a notice while hidden, until that or disposal ends it', async () => {
    const { page, errors, view, join, statuses } = await open();
    await join();
    const roundTrip = () => page.evaluate(() => game.roundTrip);
    const notice = page.getByText('Link worsened: latency 200 ms');
    const worsenAndHide = async () => {
      await view.getByLabel('latency').fill('200');
      await page.keyboard.press('Enter');
      await page.keyboard.press('Backquote');
      await notice.waitFor();
    };
    await worsenAndHide();
    await page.getByRole('button', { name: 'Restore' }).click();
    await notice.waitFor({ state: 'hidden' });
    await page.keyboard.press('Backquote');
    await eventually(() => view.getByLabel('latency').inputValue()).toBe('');

    await worsenAndHide();
    await eventually(roundTrip).toBeGreaterThan(390);
    await page.evaluate(() => game.overlay.dispose());
    await eventually(roundTrip).toBeLessThan(390);
    expect(await statuses()).toEqual(['connecting', 'playing']);
    expect(errors).toEqual([]);
  });

  it('works by keyboard, refuses bad text, and gives the keys back to the game', async () => {
    const { page, errors, view, join } = await open();
    await join();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const alerts = async () => (await view.getByRole('alert').allTextContents()).join('');
    await view.locator('summary').focus();
    await press('Tab', 'Tab', 'Tab', '5', '0', 'Enter', 'KeyW');
    await press('Tab', 'Tab', 'Tab', '1', '0', '1', 'Enter');
    expect(await alerts()).toBe('loss must be a number from 0 to 100, got "101"');
    await press('Escape', 'KeyA');
    expect(await alerts()).toBe('');
    const values = () =>
      view.locator('input').evaluateAll((all: HTMLInputElement[]) => all.map((each) => each.value));
    expect(await values()).toEqual(['50', '', '', '']);
    expect(await page.evaluate(() => game.keys)).toEqual(['KeyW', 'KeyA']);

    await press('Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Enter');
    await view.getByRole('button', { name: 'Back to a normal link' }).press('Space');
    expect(await values()).toEqual(['', '', '', '']);
    expect(errors).toEqual([]);
  });

  it('fits a narrow phone', async () => {
    const viewport = { width: 320, height: 640 };
    const { view, join } = await open({ viewport, hasTouch: true });
    await join();
    await view.getByLabel('bandwidth').fill('1000');
    const clipped = await view.evaluate((root) =>
      [root, ...root.querySelectorAll('*')]
        .filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.outerHTML),
    );
    expect(clipped).toEqual([]);
  });
});
