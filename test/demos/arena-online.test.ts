import type * as Babylon from 'babylonjs';
import type { Page } from 'playwright-core';
import { firstValueFrom } from 'rxjs';
import { fixedVec3 } from 'tickstream/math';
import { predict } from 'tickstream/net';
import { expect, it, onTestFinished } from 'vitest';
import start from '../../demos/arena-online/server';
import { arena } from '../../demos/arena/rules/arena';
import type { Player } from '../../demos/arena/rules/state';
import { TEAMS } from '../../demos/arena/view/palette';
import { startRealLoop } from '../net/real-time';
import { dial } from '../server/server-rig';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';
import { record } from '../support/loops';

type ArenaWindow = { BABYLON: typeof Babylon };

const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 60_000, interval: 50 });
const rounded = ({ x, z }: { x: number; z: number }) => [x, z].map((at) => Math.round(at * 1000));

/** Where a page draws each seat's robot or ghost, in thousandths. */
async function drawn(page: Page, look: 'robot' | 'ghost') {
  const spots = await page.evaluate((look) => {
    const scene = (window as unknown as ArenaWindow).BABYLON.EngineStore.LastCreatedScene!;
    return [0, 1, 2, 3].map((seat) => {
      const { x = NaN, z = NaN } = scene.getMeshByName(`${look} ${seat}`)?.position ?? {};
      return { x, z };
    });
  }, look);
  return spots.map(rounded);
}

describeInBrowser('arena-online', () => {
  it("is played by two pages, which end on the server's state", async () => {
    const site = await getSite();
    const rooms = await start(site.server);
    onTestFinished(() => rooms.close());
    const opened = firstValueFrom(rooms.room$);
    const options = { viewport: { width: 240, height: 240 }, draw: false };
    const [one, two] = await Promise.all([
      openPage('/arena-online/?room=a%26b', options),
      openPage('/arena-online/?room=a%26b', options),
    ]);
    const pages = [one.page, two.page];
    const { name, room } = await opened;
    const states = record(room.state$);
    const players = () => states.values.at(-1)?.current.players ?? [];
    const truth = () => players().map(({ position }) => rounded(fixedVec3.toVec3(position)));
    expect(name).toBe('a&b');
    expect(await one.page.getAttribute('#second-tab', 'href')).toMatch(/\/\?room=a%26b$/);

    // Two idle players take the bots' seats, so that the arena comes to rest.
    const join = () =>
      predict(arena, { loop: startRealLoop(), server: dial(`${site.url}rooms/a%26b`) });
    for (const match of [join(), join()]) record(match.state$);
    const isAtRest = ({ isBot, health, velocity }: Player) =>
      !isBot && health > 0 && velocity.x === 0 && velocity.z === 0;
    const settle = () =>
      eventually(async () => {
        const looks = pages.flatMap((page) => [drawn(page, 'robot'), drawn(page, 'ghost')]);
        const pictures = new Set([...(await Promise.all(looks)), truth()].map(String));
        return { pictures: pictures.size, resting: players().filter(isAtRest).length };
      }).toEqual({ pictures: 1, resting: 4 });
    await one.page.fill('#loss', '5');
    await settle();

    for (const [mover, watcher] of [pages, [two.page, one.page]] as [Page, Page][]) {
      const team = await mover.textContent('#seat');
      const seat = TEAMS.findIndex(({ name }) => name === team);
      const before = truth()[seat]!;
      // A bot may have left it against a wall, but not against two that face each other.
      let presses = 0;
      await eventually(async () => {
        await mover.keyboard.press(presses++ % 2 ? 's' : 'w', { delay: 300 });
        return Math.abs((await drawn(watcher, 'robot'))[seat]![1]! - before[1]!);
      }).toBeGreaterThan(300);
    }
    await settle();
    expect(await one.page.textContent('#round-trip')).toMatch(/^\d{2,} ms$/);

    // Every seat is taken, so only the page's token can get it one.
    const seat = await one.page.textContent('#seat');
    await one.page.fill('#loss', '0');
    await two.close();
    await one.page.reload();
    await eventually(() => one.page.textContent('#seat')).toBe(seat);

    await rooms.close('time for bed');
    await eventually(() => one.page.textContent('#news')).toBe('The match is over: time for bed.');
    expect([...one.errors, ...two.errors]).toEqual([]);
  });

  it('seats a player who waits at a full room, and keeps one view as the token changes', async () => {
    const site = await getSite();
    const rooms = await start(site.server);
    onTestFinished(() => rooms.close());
    const join = () =>
      predict(arena, { loop: startRealLoop(), server: dial(`${site.url}rooms/full`) });
    const sitters = [join(), join(), join(), join()];
    for (const match of sitters) record(match.state$);
    const claims = await Promise.all(sitters.map(({ seat$ }) => firstValueFrom(seat$)));

    const options = { viewport: { width: 320, height: 480 }, draw: false };
    const { page, errors } = await openPage('/arena-online/?room=full', options);
    await eventually(() => page.textContent('#news')).toMatch(/^This room is full/);
    // The notice stands still while the page knocks again.
    await page.waitForEvent('websocket');
    expect(await page.textContent('#news')).toMatch(/^This room is full/);

    sitters[2]!.dispose();
    await eventually(() => page.textContent('#seat')).toBe(TEAMS[claims[2]!.seat]!.name);
    await eventually(() => page.textContent('#news')).toBe('');

    // Each shot is an event, and reading an event changes the token.
    const hud = await page.waitForSelector('.arena-hud', { state: 'attached' });
    const stored = () => page.evaluate(() => Object.values(sessionStorage));
    const before = await stored();
    expect(before).toHaveLength(1);
    await page.keyboard.down('ArrowUp');
    await eventually(stored).not.toEqual(before);
    expect(await hud.evaluate((element) => element.isConnected)).toBe(true);

    await page.keyboard.press('Backquote');
    await page.getByText('predict · 1 connection').waitFor();
    expect(errors).toEqual([]);
  });
});
