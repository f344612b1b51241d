import type * as Babylon from 'babylonjs';
import type { Page } from 'playwright-core';
import { firstValueFrom } from 'rxjs';
import { fixedVec3 } from 'tickstream/math';
import { predict } from 'tickstream/net';
import { expect, it, onTestFinished } from 'vitest';
import { game } from '../../demos/arena-online/rules/game';
import start from '../../demos/arena-online/server';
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
  it('takes two players and a spectator from the lobby to the result, with markup as text', async () => {
    const site = await getSite();
    const rooms = await start(site.server);
    onTestFinished(() => rooms.close());
    const open = () =>
      openPage('/arena-online/?room=tour&kills=1', {
        viewport: { width: 300, height: 440 },
        draw: false,
      });
    const [name, line] = ['<img src=x>', '<script>throw 1</script><b>hi</b> &amp;'];
    const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

    const one = await open();
    await one.page.fill('#name', name);
    await one.page.press('#name', 'Enter');
    const join = (name: string) =>
      predict(game, {
        loop: startRealLoop(),
        server: dial(`${site.url}rooms/tour`),
        profile: { name },
      });
    const idlers = [join('Idle'), join('Idle')];
    for (const match of idlers) record(match.state$);
    await Promise.all(idlers.map(({ seat$ }) => firstValueFrom(seat$)));
    const two = await open();
    await two.page.waitForSelector('#lobby');
    const spectator = await open();
    const pages = [one.page, two.page, spectator.page];

    await two.page.keyboard.press('Enter');
    await two.page.keyboard.insertText(line);
    await two.page.keyboard.press('Enter');
    await two.page.click('#map-yard');
    for (const page of pages) {
      await eventually(() => texts(page, '#roster .name')).toEqual([
        name,
        'Idle',
        'Idle',
        'Player 4',
      ]);
      await eventually(() => texts(page, '#chat p')).toEqual([`Player 4 ${line}`]);
      await eventually(() => page.getAttribute('#map-yard', 'aria-pressed')).toBe('true');
    }
    expect(await spectator.page.isDisabled('#line')).toBe(true);
    expect(await spectator.page.isVisible('#ready')).toBe(false);
    await spectator.page.click('#follow');
    await eventually(() => spectator.page.textContent('#followed')).toBe(name);

    for (const match of idlers) match.send('ready', true);
    for (const { page } of [one, two]) await page.click('#ready');
    // The first and the last seat start along one wall.
    await one.page.keyboard.down('ArrowRight');
    // A ghost shows where the server has a player now, so it has no place in a playback.
    const ghostsInKillCam = await two.page.waitForFunction(
      () => {
        const scene = (window as unknown as ArenaWindow).BABYLON.EngineStore.LastCreatedScene!;
        const ghosts = scene.meshes.filter((mesh) => mesh.name.startsWith('ghost '));
        const isOnShow = !document.querySelector<HTMLElement>('#kill-cam')!.hidden;
        return isOnShow && ghosts.map((mesh) => mesh.name);
      },
      undefined,
      { timeout: 60_000, polling: 50 },
    );
    expect(await ghostsInKillCam.jsonValue()).toEqual([]);

    for (const page of pages) {
      await eventually(() => page.textContent('#winner')).toBe(`${name} wins`);
      const cells = await texts(page, '#standings td');
      expect([cells.slice(0, 3), cells.slice(-3)]).toEqual([
        [name, '1', '0'],
        ['Player 4', '0', '1'],
      ]);
      expect(await page.locator('.demo :is(img, script, bdi *)').count()).toBe(0);
    }

    // The name comes along as a profile, to a new room at the same address.
    await one.page.click('#again');
    await eventually(() => texts(one.page, '#roster .choosing .name')).toEqual([name]);
    expect(await texts(one.page, '#chat p')).toEqual([]);
    expect([one, two, spectator].flatMap(({ errors }) => errors)).toEqual([]);
  });

  it("is played by two pages, which end on the server's state", async () => {
    const site = await getSite();
    const rooms = await start(site.server);
    onTestFinished(() => rooms.close());
    const opened = firstValueFrom(rooms.room$);
    const options = { viewport: { width: 240, height: 240 }, draw: false };
    const [one, two] = await Promise.all([
      openPage('/arena-online/?kills=99&room=a%26b', options),
      openPage('/arena-online/?kills=99&room=a%26b', options),
    ]);
    const pages = [one.page, two.page];
    const { name, room } = await opened;
    const states = record(room.state$);
    const players = () => states.values.at(-1)?.current.players ?? [];
    const truth = () => players().map(({ position }) => rounded(fixedVec3.toVec3(position)));
    expect(name).toBe('a&b');
    expect(await one.page.getAttribute('#second-tab', 'href')).toMatch(/\/\?kills=99&room=a%26b$/);

    // Two idle players take the bots' seats, so that the arena comes to rest.
    const join = () =>
      predict(game, { loop: startRealLoop(), server: dial(`${site.url}rooms/a%26b`) });
    for (const match of [join(), join()]) {
      record(match.state$);
      match.send('ready', true);
    }
    await eventually(() => one.page.locator('#roster .ready').count()).toBe(2);
    for (const page of pages) await page.dispatchEvent('#ready', 'click');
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

  it('seats a spectator of a full room when a player leaves, and keeps one view as the token changes', async () => {
    const site = await getSite();
    const rooms = await start(site.server);
    onTestFinished(() => rooms.close());
    const join = (query = '') =>
      predict(game, { loop: startRealLoop(), server: dial(`${site.url}rooms/full${query}`) });
    await expect(firstValueFrom(join('?kills=0').state$)).rejects.toMatchObject({
      fault: 'denied',
      message: expect.stringContaining('a match takes from 1 to 99 kills'),
    });
    const sitters = [join(), join(), join(), join()];
    for (const match of sitters) record(match.state$);
    const claims = await Promise.all(sitters.map(({ seat$ }) => firstValueFrom(seat$)));

    const options = { viewport: { width: 320, height: 480 }, draw: false };
    const { page, errors } = await openPage('/arena-online/?room=full', options);
    await page.waitForSelector('#watching');
    expect(await page.textContent('#seat')).toBe('–');

    sitters[2]!.dispose();
    await eventually(() => page.textContent('#seat')).toBe(TEAMS[claims[2]!.seat]!.name);
    await eventually(() => page.textContent('#news')).toBe('');
    expect(await page.isVisible('#watching')).toBe(false);
    for (const match of sitters) match.send('ready', true);
    await page.click('#ready');

    // Each shot is an event, and reading an event changes the token.
    await page.waitForSelector('#lobby', { state: 'hidden' });
    const robot = await page.evaluateHandle(() =>
      (window as unknown as ArenaWindow).BABYLON.EngineStore.LastCreatedScene!.getMeshByName(
        'robot 0',
      )!,
    );
    const stored = () => page.evaluate(() => Object.values(sessionStorage));
    const before = await stored();
    expect(before).toHaveLength(1);
    await page.keyboard.down('ArrowUp');
    await eventually(stored).not.toEqual(before);
    expect(await robot.evaluate((mesh) => mesh.isDisposed())).toBe(false);

    await page.keyboard.press('Backquote');
    await page.getByText('predict · 1 connection').waitFor();

    // This is the narrowest page that has the source beside the demo.
    await page.setViewportSize({ width: 1024, height: 240 });
    await page.evaluate(() => document.querySelector('.source')!.setAttribute('open', ''));
    const lastTab = (await page.locator('.files > label').last().boundingBox())!;
    const toggle = (await page.locator('.source > summary').boundingBox())!;
    expect(lastTab.x + lastTab.width).toBeLessThanOrEqual(toggle.x);
    expect(errors).toEqual([]);
  });
});
