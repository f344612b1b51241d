import { once } from 'node:events';
import { defer, lastValueFrom, NEVER, of } from 'rxjs';
import { serveRooms } from 'tickstream/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { duel, idle } from '../../net/duel';
import { eventually, joinDuel } from '../../net/real-time';
import { record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { dial, open, serveDuel, startHttp } from '../server-rig';

describe('serveRooms', () => {
  it('puts players of one name in one room, and others in another', async () => {
    const { rooms, opened, join } = await serveDuel();
    expect(rooms.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/rooms$/);
    const [mover, watcher] = [join('a'), join('a?from=/home')];
    await eventually(watcher.seen).toEqual([0, 0]);
    const stranger = join(encodeURIComponent('café / 1'));

    mover.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => Math.max(...watcher.seen()!)).toBeGreaterThan(0);
    await eventually(stranger.seen).toEqual([0]);
    expect(opened.pluck('name')).toEqual(['a', 'café / 1']);
  });

  it.each([
    [{}, 2],
    [{ seed: 7 }, 1],
  ])('gives two rooms with %j so many seeds: %i', async (settings, count) => {
    const { rooms, opened } = await serveDuel({ ...settings, record: true });
    await Promise.all([open(`${rooms.url}/a`), open(`${rooms.url}/b`)]);
    expect(new Set(opened.values.map(({ room }) => room.replay().seed)).size).toBe(count);
  });

  it('keeps a room while someone is on the way to a seat, and for `linger` after', async () => {
    const { loop, tick } = startLoop({ hz: 60 });
    const { rooms, opened } = await serveDuel({ loop, linger: 500 });
    const visitor = await open(`${rooms.url}/a`);
    const status = record(opened.values[0]!.room.status$);
    tick(60);
    expect(status.completed).toBe(false);

    // The server closes it for this, so that by its end the server has counted it out.
    visitor.send(new Uint8Array());
    await lastValueFrom(visitor.message$);
    tick(29);
    expect(status.completed).toBe(false);
    tick(2);
    expect(status.completed).toBe(true);

    await open(`${rooms.url}/a`);
    expect(opened.pluck('name')).toEqual(['a', 'a']);
  });

  it('keeps a room for a player who may come back', async () => {
    const { rooms, opened } = await serveDuel({ linger: 0 });
    const transport = await open(`${rooms.url}/a`);
    const stats = record(opened.values[0]!.room.stats$);
    const isConnected = () => stats.values.at(-1)?.players[0]?.connected;
    const connections = [of(transport)];
    const first = joinDuel(defer(() => connections.shift() ?? NEVER));
    await eventually(first.seen).toEqual([0]);
    transport.close();
    await eventually(isConnected).toBe(false);

    const second = joinDuel(dial(`${rooms.url}/a`), { token: first.seats.values[0]!.token });
    await eventually(isConnected).toBe(true);
    await eventually(() => second.seats.values).toEqual(first.seats.values);
  });

  it('has a timer only for the rooms, and one for each socket', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const { rooms } = await serveDuel();
    expect(vi.getTimerCount()).toBe(0);

    const visitor = await open(`${rooms.url}/a`);
    expect(vi.getTimerCount()).toBe(2);
    visitor.send(new Uint8Array());
    await lastValueFrom(visitor.message$);
    while (vi.getTimerCount() > 1) await new Promise((resolve) => setTimeout(resolve));
    vi.advanceTimersByTime(1100);
    expect(vi.getTimerCount()).toBe(0);

    await open(`${rooms.url}/a`);
    expect(vi.getTimerCount()).toBe(2);
    await rooms.close();
    expect(vi.getTimerCount()).toBe(0);
  });

  it.each([
    ['', 'malformed', 'have 1 to 100 characters, got 0'],
    ['n'.repeat(101), 'limit', 'have 1 to 100 characters, got 101'],
    ['100%', 'malformed', 'be escaped with encodeURIComponent'],
  ])('refuses the name %j', async (name, fault, words) => {
    const { opened, join } = await serveDuel();
    const { states } = join(name);
    const message = `predict: the name in the address must ${words}`;
    await eventually(() => states.error).toMatchObject({ fault, message });
    expect(opened.values).toEqual([]);
  });
});

describe('a game that throws', () => {
  const error = new Error('a secret');
  const failed = { fault: 'failed', message: 'predict: the game has failed on the server' };

  it('ends its room alone, and that name can be used again', async () => {
    const uncaught = collectUncaught();
    const step: typeof duel.step = (state, seats, context) => {
      if (seats[0]!.input.shove) throw error;
      return duel.step(state, seats, context);
    };
    const { rooms, join } = await serveDuel({}, { ...duel, step });
    const failures = record(rooms.failure$);
    const [breaker, other] = [join('a'), join('b')];
    breaker.input = { ...idle, shove: 1 };
    await eventually(() => breaker.states.error).toMatchObject(failed);
    expect(failures.values).toEqual([{ name: 'a', error }]);

    other.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => other.seen()?.[0] ?? 0).toBeGreaterThan(0);
    await eventually(join('a').seen).toEqual([0]);
    expect(await uncaught()).toEqual([]);
  });

  it('is logged while nobody listens, even from `create`', async () => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const create = () => {
      throw error;
    };
    const { states } = (await serveDuel({}, { ...duel, create })).join('a');
    await eventually(() => states.error).toMatchObject(failed);
    expect(log.mock.calls).toEqual([['%s: room %s failed:', 'serveRooms', '"a"', error]]);
  });
});

describe('close', () => {
  it('tells the clients why, ends its streams and frees the port', async () => {
    const { rooms, opened, join } = await serveDuel();
    const failures = record(rooms.failure$);
    const players = [join('a'), join('b')];
    for (const player of players) await eventually(player.seen).toEqual([0]);

    await Promise.all([rooms.close('back at noon'), rooms.close('never mind')]);
    const farewell = { fault: 'closed', message: 'predict: back at noon' };
    for (const { states } of players) await eventually(() => states.error).toMatchObject(farewell);
    expect([opened.completed, failures.completed]).toEqual([true, true]);
    await serveDuel({ port: Number(new URL(rooms.url!).port) });
  });

  it('does not wait long for a client that has stopped reading', async () => {
    const { rooms } = await serveDuel();
    const socket = new WebSocket(`${rooms.url}/a`);
    await once(socket, 'open');
    socket.pause();
    await rooms.close();
    socket.resume();
    expect((await once(socket, 'close'))[0]).toBe(1005);
  });

  it("leaves the user's loop and server running", async () => {
    const { server, origin } = await startHttp();
    const { loop, tick } = startLoop({ hz: 60 });
    const { rooms } = await serveDuel({ server, loop });
    await open(`${origin}/rooms/a`);
    await rooms.close();

    const ticks = record(loop.tick$);
    tick();
    expect([ticks.values.length, server.listenerCount('upgrade')]).toEqual([1, 0]);
    expect(await (await fetch(origin)).text()).toBe('mine');
  });
});

describe("on the user's server", () => {
  it('leaves other paths to its other listeners', async () => {
    const { server, origin } = await startHttp();
    const { opened } = await serveDuel({ server });
    const chat = new WebSocketServer({ noServer: true });
    server.on('upgrade', (request, socket, head) => {
      if (request.url !== '/rooms-chat/a') return;
      chat.handleUpgrade(request, socket, head, (each) => each.close());
    });
    await Promise.all([open(`${origin}/rooms-chat/a`), open(`${origin}/rooms/b`)]);
    expect(opened.pluck('name')).toEqual(['b']);
  });

  it('shares it between games, and declines a path that is not served', async () => {
    const { server, origin } = await startHttp();
    const outer = await serveDuel({ server, path: '/' });
    const inner = await serveDuel({ server, path: '/duel é/' });
    await Promise.all([open(`${origin}/a`), open(`${origin}/duel é/b`)]);
    expect([outer, inner].map(({ opened }) => opened.pluck('name'))).toEqual([['a'], ['b']]);

    await expect(open(`${origin}/chess/a`)).rejects.toThrow('404');
    await expect(serveDuel({ server, path: '/' })).rejects.toThrow(
      'serveRooms: "/" is served already. Give another path',
    );
  });
});

describe('on a port of its own', () => {
  it('answers a plain request', async () => {
    const { rooms } = await serveDuel();
    expect((await fetch(rooms.url!.replace('ws', 'http'))).status).toBe(426);
  });

  it.each([
    ['/rooms', '/lobby?key=secret', '/rooms/<name>, got "/lobby"'],
    ['/rooms', '/rooms', '/rooms/<name>, got "/rooms"'],
    ['/rooms', '/rooms/a/b', '/rooms/<name>, got "/rooms/a/b"'],
    ['/', '/rooms/a', '/<name>, got "/rooms/a"'],
  ])('that serves %s, refuses %s and names the right form', async (path, asked, words) => {
    const { rooms, opened } = await serveDuel({ path });
    const refusals = record(rooms.refusal$);
    const { states } = joinDuel(dial(new URL(asked, rooms.url).href));
    const [fault, reason] = ['malformed', `the path in the address must be ${words}`];
    await eventually(() => states.error).toMatchObject({ fault, message: `predict: ${reason}` });
    expect(refusals.values).toEqual([{ fault, reason, address: '127.0.0.1' }]);
    expect(opened.values).toEqual([]);
  });

  it('says when the port is busy', async () => {
    const { port } = await startHttp();
    await expect(serveDuel({ port })).rejects.toThrow(
      `serveRooms: cannot listen on port ${port} (listen EADDRINUSE`,
    );
  });
});

it.each([
  [undefined, 'options must be an object, got undefined'],
  [{}, 'give a port to listen on, or a server'],
  [{ port: 0, server: {} }, 'give either a server, or a port and hostname, but not both'],
  [
    { server: () => {} },
    'server must be an http.Server, such as app.listen returns, got a function',
  ],
  [{ port: '80' }, 'port must be a whole number from 0 to 65535, got "80"'],
  [{ port: 0, hostname: '' }, 'hostname must be a non-empty string, got ""'],
  [{ port: 0, path: 'rooms' }, 'path must be a path such as "/rooms", got "rooms"'],
  [{ port: 0, linger: -1 }, 'linger must be a finite number from 0 up, got -1'],
  [{ port: 0, seed: 0.5 }, 'seed must be a whole number from 0 up, got 0.5'],
  [{ port: 0, snapshotRate: 0 }, 'snapshotRate must be a positive number, got 0'],
  [{ port: 0, loop: {} }, 'loop must be a loop from createLoop, got an object'],
])('serveRooms refuses %j', async (options, words) => {
  await expect(serveRooms(duel, options as never)).rejects.toThrow(`serveRooms: ${words}`);
});
