import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fromEvent, map } from 'rxjs';
import { connectWebSocket } from 'tickstream/net';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { guestMessages } from '../../../src/net/session/handshake';
import { idle } from '../../net/duel';
import { eventually, joinDuel } from '../../net/real-time';
import { record } from '../../support/loops';
import { Scratch, usersEnvironment } from '../../support/scratch';
import { bundleServer } from '../fixtures/bundle';
import { TRICKS } from '../fixtures/saboteur';

async function startServer(disk: Scratch) {
  const file = disk.link('node_modules').path('server.mjs');
  await bundleServer(join(import.meta.dirname, '../fixtures/careless-server.ts'), file);
  const child = fork(file, { execArgv: [], env: usersEnvironment(), silent: true });
  const log = record(fromEvent(child.stderr!, 'data'));
  const news = record(fromEvent<[object]>(child, 'message').pipe(map(([message]) => message)));
  const [{ url }] = (await once(child, 'message')) as [{ url: string }];
  return { child, url, news: news.values, log: () => log.values.join('') };
}

describe('a server in a process of its own', () => {
  const disk = new Scratch();
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => void (server = await startServer(disk)));
  afterAll(() => {
    server?.child.kill();
    disk.remove();
  });

  /** A player with snapshots, and its sockets. */
  async function enter(room: string) {
    const sockets: WebSocket[] = [];
    class Watched extends WebSocket {
      constructor(address: string) {
        super(address);
        sockets.push(this);
        onTestFinished(() => this.terminate());
      }
    }
    const connector = connectWebSocket(`${server.url}/${room}`, { WebSocket: Watched });
    const player = joinDuel(connector, { timeout: 30_000 });
    await eventually(() => player.seen()?.length).toBeGreaterThan(0);
    return Object.assign(player, { sockets });
  }

  /** It has kept its first connection, and the server still acts on its input. */
  async function expectUnharmed(player: Awaited<ReturnType<typeof enter>>) {
    const { seat } = player.seats.values[0]!;
    const shots = () =>
      player.snapshots.values.at(-1)!.state.players.find((each) => each.seat === seat)!.shots;
    player.input = { ...idle, fire: true };
    await eventually(shots).toBeGreaterThan(0);
    expect(player.states.error).toBeUndefined();
    expect(player.sockets).toHaveLength(1);
  }

  it('cuts off a client that floods, and frees its seat', async () => {
    const [other, flooder] = [await enter('flood'), await enter('flood')];
    const ping = guestMessages.write({ type: 'ping', sent: 0 });
    for (let i = 0; i < 5000; i++) flooder.sockets[0]!.send(ping);

    await eventually(() => flooder.states.error).toMatchObject({
      fault: 'limit',
      message: 'predict: too many messages came in a second (the limit messageRate is 320)',
    });
    await eventually(() => other.seen()).toHaveLength(1);
    await expectUnharmed(other);
  });

  it('queues next to nothing for a client that stops reading', async () => {
    const [other, deaf] = [await enter('deaf'), await enter('deaf')];
    deaf.input = { ...idle, shove: TRICKS.bulk };
    deaf.sockets[0]!.pause();

    // Each of its snapshots has a mebibyte from here on, and 20 are due in a second.
    await eventually(() => other.snapshots.values.at(-1)!.state).toMatchObject({
      trick: TRICKS.bulk,
    });
    const from = server.news.length;
    const reports = () =>
      server.news.slice(from).flatMap((news) => Reflect.get(news, 'bytesOut') ?? []);
    await eventually(() => reports().length).toBeGreaterThan(1);
    expect(Math.max(...reports())).toBeLessThan(2 ** 18);
    await expectUnharmed(other);
    const ticks = other.snapshots.pluck('tick');
    expect(ticks).toEqual(ticks.map((_, index) => ticks[0]! + 3 * index));
  });

  it.each([
    ['step', 'sabotage in step'],
    ['view', 'sabotage in view'],
    ['entities', 'sabotage in entities'],
    ['event', 'when'],
  ] as const)('ends only the room whose %s goes wrong', async (name, words) => {
    const [other, victim] = await Promise.all([enter(`beside-${name}`), enter(name)]);
    victim.input = { ...idle, shove: TRICKS[name] };

    await eventually(() => victim.states.error).toMatchObject({
      fault: 'failed',
      message: 'predict: the game has failed on the server',
    });
    await eventually(() => server.news).toContainEqual({
      name,
      failure: expect.stringContaining(words),
    });
    await expectUnharmed(other);
  });

  it('has logged its careless subscribers, and at last says why it closes', async () => {
    const player = await enter('last');
    const exit = once(server.child, 'close');
    server.child.send('close');

    await eventually(() => player.states.error).toMatchObject({ message: 'predict: time for tea' });
    expect(await exit).toEqual([0, null]);
    expect(server.log()).toContain('serveRooms: a subscriber failed: Error: a slip');
    expect(server.log()).toContain('serveRooms: a subscriber failed: Error: a later slip');
  });
});
