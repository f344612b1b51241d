import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { filter, firstValueFrom, map, NEVER } from 'rxjs';
import { connectWebSocket, NetError, type Transport } from 'tickstream/net';
import { type ConnectionRequest, type ServeRoomsOptions, serveRooms } from 'tickstream/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import {
  hostMessages,
  helloOf,
  guestMessages,
  isGoodbye,
} from '../../../src/net/session/handshake';
import { RelayQuota } from '../../../src/server/signaling/relay-quota';
import { RateLimiter } from '../../../src/internal/util/rate-limiter';
import { readEndpointOptions } from '../../../src/server/ws/endpoint-settings';
import { listen } from '../../../src/server/ws/listen';
import { ServerMetrics } from '../../../src/server/metrics/server-metrics';
import { duel } from '../../net/duel';
import { eventually, joinDuel } from '../../net/real-time';
import { record } from '../../support/loops';
import { meet, meetAsHost, play, serve } from '../signaling/lobby-rig';
import { dial, open, serveDuel } from '../server-rig';

const hello = guestMessages.write(helloOf({ ...duel, driver: 'predict' }, undefined));
const goodbyeOn = ({ message$ }: Transport) =>
  firstValueFrom(
    message$.pipe(
      filter(isGoodbye),
      map((bytes) => hostMessages.read(bytes)),
    ),
  );

function socketWith(options: ClientOptions) {
  return class extends WebSocket {
    constructor(address: string) {
      super(address, options);
      onTestFinished(() => this.terminate());
    }
  };
}

/** Greets over a bare socket, and gives the first answer. */
async function greet(url: string, options: ClientOptions = {}) {
  const socket = new (socketWith(options))(url);
  socket.once('open', () => socket.send(hello));
  const next = async () => hostMessages.read(((await once(socket, 'message')) as [Buffer])[0]);
  return { socket, next, answer: await next() };
}

describe('the limits of a server', () => {
  it.each<[string, (socket: WebSocket) => void, string, string]>([
    [
      'a long message',
      (socket) => socket.send(new Uint8Array(4097)),
      'limit',
      'a message is too long (the limit messageBytes is 4096)',
    ],
    [
      'deep nesting',
      (socket) => socket.send(new Uint8Array(99).fill(0x91)),
      'limit',
      'a message is nested more than 72 deep',
    ],
    [
      'a flood of pings',
      (socket) => Array.from({ length: 101 }, () => socket.ping()),
      'limit',
      'too many pings came (the limit on pings between heartbeats is 100)',
    ],
    [
      'a message in many empty frames',
      (socket) => Array.from({ length: 17 }, () => socket.send(new Uint8Array(), { fin: false })),
      'limit',
      'a message came in too many parts (the limit on its frames is 16)',
    ],
    ['text', (socket) => socket.send('hi'), 'malformed', 'text came, not bytes'],
  ])('refuse %s', async (_, misbehave, fault, reason) => {
    const { rooms } = await serveDuel();
    const { socket } = await greet(`${rooms.url}/a`);
    const received: Buffer[] = [];
    socket.on('message', (bytes: Buffer) => received.push(bytes));
    misbehave(socket);
    await once(socket, 'close');
    // The last outcomes of the client's commands may come first.
    expect(hostMessages.read(received.at(-1)!)).toEqual({ type: 'goodbye', fault, reason });
  });

  it.each([1008, 1009])("do not take a client's own close code %i for a breach", async (code) => {
    const { rooms } = await serveDuel();
    const refusals = record(rooms.refusal$);
    const { socket } = await greet(`${rooms.url}/a`);
    socket.close(code);
    await once(socket, 'close');
    expect(refusals.values).toEqual([]);
  });

  it('bound the connections, until one closes', async () => {
    const { rooms } = await serveDuel({ limits: { connections: 1 } });
    const first = await open(`${rooms.url}/a`);
    const { states } = joinDuel(dial(`${rooms.url}/a`), { timeout: 500 });
    await eventually(() => states.error).toMatchObject({
      fault: 'limit',
      message: 'predict: the server has too many connections (the limit connections is 1)',
    });
    first.close();
    await eventually(async () => (await greet(`${rooms.url}/a`)).answer.type).toBe('welcome');
  });

  it('bound the sockets that ask for nothing, on a server of our own', async () => {
    const limits = { connections: 1, connectionsPerAddress: 1 };
    const listener = await listen(readEndpointOptions('test', { port: 0 }, '/'), limits);
    onTestFinished(() => listener.release());
    const { server } = listener;
    const { port } = server.address() as AddressInfo;
    let accepted = 0;
    server.on('connection', () => accepted++);
    const sockets = Array.from({ length: 258 }, () => connect(port, '127.0.0.1'));
    onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
    await once(server, 'drop');
    expect(accepted).toBe(257);
    expect(server.headersTimeout).toBe(5000);
  });

  it('bound the rooms, but not the way into an open one', async () => {
    const { rooms } = await serveDuel({ limits: { rooms: 1 } });
    await greet(`${rooms.url}/a`);
    expect((await greet(`${rooms.url}/b`)).answer).toMatchObject({
      reason: 'the server has too many rooms (the limit rooms is 1)',
    });
    expect((await greet(`${rooms.url}/a`)).answer.type).toBe('welcome');
  });

  it('end the oldest empty room, to open another', async () => {
    const { rooms, opened, join } = await serveDuel({ limits: { rooms: 3 }, linger: 60_000 });
    await greet(`${rooms.url}/busy`);
    for (const name of ['older', 'newer']) {
      const { socket } = await greet(`${rooms.url}/${name}`);
      socket.close();
      await once(socket, 'close');
    }
    const statuses = opened.values.map(({ room }) => record(room.status$));
    await eventually(() => statuses.map(({ values }) => values.at(-1))).toEqual([
      'occupied',
      'empty',
      'empty',
    ]);
    const { seats } = join('next');
    await eventually(() => seats.values).toHaveLength(1);
    expect(statuses.map(({ completed }) => completed)).toEqual([false, true, false]);
  });

  it('bound the meetings', async () => {
    const { url } = await serve({ port: 0, limits: { meetings: 1 } });
    await meet(url);
    await expect(meet(`${url}-2`, { timeout: 1000 })).rejects.toMatchObject({
      fault: 'limit',
      message: 'meetPeers: the server has too many meetings (the limit meetings is 1)',
    });
  });

  it.each([
    [{ limits: { rooms: 0 } }, 'limits.rooms must be a whole number from 1 up, or Infinity, got 0'],
    [{ limits: { room: 1 } }, 'limits: unknown option "room"'],
    [{ authenticte: true }, 'unknown option "authenticte"'],
    [{ origin: '*' }, 'origin must be a function, got "*"'],
    [{ proxies: '::1' }, 'proxies must be an array, got "::1"'],
    [{ proxies: ['10.0.0.0/33'] }, 'each of proxies must be an IP address, or a range'],
    [{ proxies: ['localhost'] }, 'each of proxies must be an IP address, or a range'],
    [{ heartbeat: 0 }, 'heartbeat must be a positive number, got 0'],
  ])('are checked: %j', async (options, words) => {
    const serving = serveRooms(duel, { port: 0, ...(options as ServeRoomsOptions) });
    await expect(serving).rejects.toThrow(`serveRooms: ${words}`);
  });
});

describe('origin', () => {
  it.each([
    ['http://localhost:5173', '127.0.0.1:8080', 'welcome'],
    ['https://game.test', 'game.test:8080', 'welcome'],
    ['https://other.test', 'game.test', 'denied'],
    ['https://game.test.other.test', 'game.test', 'denied'],
    ['https://other.test', '127.0.0.1', 'denied'],
    ['http://localhost', 'game.test', 'denied'],
    ['null', '127.0.0.1', 'denied'],
    ['https://game.test', 'no host', 'malformed'],
  ])('by default answers a page of %s at %s: %s', async (origin, host, expected) => {
    const { rooms } = await serveDuel();
    const { answer } = await greet(`${rooms.url}/a`, { origin, headers: { host } });
    expect('fault' in answer ? answer.fault : answer.type).toBe(expected);
  });

  it('may be a hook, which is not asked about a client that is no page', async () => {
    const { url } = await serve({ port: 0, origin: async (origin) => origin === 'https://a.test' });
    await meet(url);
    await meet(url, { WebSocket: socketWith({ origin: 'https://a.test' }) });
    const stranger = meet(url, { WebSocket: socketWith({ origin: 'http://localhost' }) });
    await expect(stranger).rejects.toMatchObject({ fault: 'denied' });
  });
});

describe('authenticate', () => {
  it('sees the request, and names the user of a seat', async () => {
    const authenticate = vi.fn<(request: ConnectionRequest) => Promise<string | null>>(
      async ({ url }) => new URL(url).searchParams.get('as'),
    );
    const { rooms, opened, join } = await serveDuel({ authenticate });
    await greet(`${rooms.url}/a%20b?as=ann`, { headers: { Cookie: 'key=1' } });
    const bob = join('a%20b?as=bob');
    await eventually(() => bob.seats.values).toHaveLength(1);

    expect(authenticate.mock.calls[0]![0]).toMatchObject({
      name: 'a b',
      url: `${rooms.url}/a%20b?as=ann`,
      headers: { cookie: 'key=1' },
      address: '127.0.0.1',
    });
    const { players } = await firstValueFrom(opened.values[0]!.room.stats$);
    expect(players.map(({ user }) => user)).toEqual(['ann', 'bob']);
    const thief = join('a%20b?as=eve', bob.seats.values[0]!.token);
    await eventually(() => thief.states.error).toMatchObject({ fault: 'denied' });
  });

  it('may give a number for an id', async () => {
    const { rooms, opened } = await serveDuel({ authenticate: () => 42 });
    await greet(`${rooms.url}/a`);
    const { players } = await firstValueFrom(opened.values[0]!.room.stats$);
    expect(players).toMatchObject([{ user: '42' }]);
  });

  it('is asked again after a throw, which is logged unless refusal$ is heard', async () => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const cause = new Error('the database is down');
    let calls = 0;
    const { rooms, join } = await serveDuel({
      authenticate: () => ++calls > 2 || Promise.reject(cause),
    });
    const told = { fault: 'timeout', reason: 'the server could not check this connection' };
    expect((await greet(`${rooms.url}/a`)).answer).toMatchObject(told);

    const refusals = record(rooms.refusal$);
    const { seats } = join('a');
    await eventually(() => seats.values).toHaveLength(1);
    expect(refusals.values).toMatchObject([{ ...told, cause }]);
    expect(log.mock.calls).toEqual([['%s: a hook failed:', 'serveRooms', cause]]);
  });

  const defaults = 'the server does not let this user in';
  it.each<[string, () => unknown, string, unknown]>([
    ['returns nothing', () => {}, defaults, undefined],
    ['returns 0', () => 0, defaults, undefined],
    ['returns an object', () => ({}), defaults, expect.any(TypeError)],
    [
      'throws a NetError',
      () => {
        throw new NetError('denied', 'you are banned');
      },
      'you are banned',
      undefined,
    ],
  ])('denies a client when it %s', async (_, authenticate, reason, cause) => {
    const { rooms, opened, join } = await serveDuel({ authenticate } as ServeRoomsOptions);
    const refusals = record(rooms.refusal$);
    const { states } = join('a');
    const fault = 'denied';
    await eventually(() => states.error).toMatchObject({ fault, message: `predict: ${reason}` });
    expect(refusals.values).toEqual([{ fault, reason, cause, name: 'a', address: '127.0.0.1' }]);
    expect(opened.values).toEqual([]);
  });

  it('may hang for only so long', async () => {
    const { rooms } = await serveDuel({
      authenticate: () => firstValueFrom(NEVER),
      hookTimeout: 5,
    });
    expect((await greet(`${rooms.url}/a`)).answer).toMatchObject({
      fault: 'timeout',
      reason: 'the server could not check this connection in 5 ms',
    });
  });

  it('does not keep a client from hearing why the server closes', async () => {
    const { rooms } = await serveDuel({
      authenticate() {
        setImmediate(() => void rooms.close('bye'));
        return firstValueFrom(NEVER);
      },
    });
    const { states } = joinDuel(connectWebSocket(`${rooms.url}/a`, { WebSocket }));
    await eventually(() => states.error).toMatchObject({
      fault: 'closed',
      message: 'predict: bye',
    });
  });
});

describe('a heartbeat', () => {
  it("breaks a dead socket off, so that a meeting's host has its grace", async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    // Both beats come before the host's first ping, which would show that it lives.
    const { url } = await serve({ port: 0, heartbeat: 400 });
    const host = await meetAsHost(url);
    const guest = await host.admit();
    const beat = async () => {
      vi.advanceTimersByTime(400);
      await once(guest.sockets[1]!, 'ping');
      // Its answer to ours comes after it has read our pong.
      guest.sockets[1]!.ping();
      await once(guest.sockets[1]!, 'pong');
    };
    host.sockets[0]!.pause();
    await beat();
    await beat();
    const closed = once(host.sockets[0]!, 'close');
    host.sockets[0]!.resume();
    expect((await closed)[0]).toBe(1006);

    await eventually(() => (guest.near.send(Uint8Array.of(7)), guest.heardByHost.values)).toContain(
      7,
    );
  });
});

describe('the relay', () => {
  const burst = (transport: Transport, count: number, size = 1) => {
    for (let i = 0; i < count; i++) transport.send(new Uint8Array(size));
  };

  it('cuts off a guest that floods, and lets the host send more than any guest', async () => {
    const { url } = await serve({ port: 0, limits: { messageRate: 10 } });
    const host = await meetAsHost(url);
    const [other, flooder] = [await host.admit(), await host.admit()];
    burst(flooder.near, 500);
    await eventually(() => flooder.heard.error).toMatchObject({
      fault: 'limit',
      message: 'meetPeers: too many messages came in a second (the limit messageRate is 10)',
    });
    burst(other.far, 500);
    await eventually(() => other.heard.values.length).toBe(500);
  });

  it('cuts off a host that sends too many bytes', async () => {
    const { url } = await serve({ port: 0, limits: { byteRate: 10_000 } });
    const host = await meetAsHost(url);
    burst((await host.admit()).far, 20, 10_000);
    await eventually(() => host.guests.error).toMatchObject({
      fault: 'limit',
      message: 'meetPeers: too many bytes came in a second (the limit byteRate is 10000)',
    });
  });

  it("takes bytes at the rate for ever, and five seconds' worth at once", () => {
    const limiter = new RateLimiter(100);
    for (let second = 0; second < 20; second++)
      expect(limiter.spend(100, 1000 * second)).toBe(true);
    expect(limiter.spend(500, 60_000)).toBe(true);
    expect(limiter.spend(1, 60_000)).toBe(false);
  });

  it("cuts off a guest before it fills the host's buffer", async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const [other, flooder] = [await host.admit(), await host.admit()];
    host.sockets[0]!.pause();
    await eventually(() => (burst(flooder.near, 20, 60_000), flooder.heard.error)).toMatchObject({
      message: expect.stringContaining("its quarter of the host's buffer (the limit sendBuffer is"),
    });
    other.near.send(Uint8Array.of(7));
    host.sockets[0]!.resume();
    await eventually(() => other.heardByHost.values).toEqual([7]);
    expect(host.sockets).toHaveLength(1);
  });

  it('gives a guest no fresh share of that buffer for coming back', () => {
    let buffered = 0;
    const relayQuota = new RelayQuota(400, () => buffered);
    for (let guest = 0; guest < 10; guest++) {
      while (!relayQuota.add(guest, 10)) buffered += 10;
      relayQuota.remove(guest);
    }
    expect(buffered).toBe(110);
    buffered = 0;
    expect(relayQuota.add(10, 10)).toBeUndefined();
  });

  it("tells a guest's match of the limit", async () => {
    const { url } = await serve();
    const [host, guest] = [await meet(url), await meet(url)];
    const [, match] = [play(host.peers), play(guest.peers)];
    await eventually(match.tick).toBeGreaterThan(0);
    guest.sockets.at(-1)!.send(new Uint8Array(65_537));
    await eventually(() => match.states.error).toMatchObject({
      fault: 'limit',
      message: 'meetPeers: a message is too long (the limit messageBytes is 65536)',
    });
  });

  it('takes little besides a signal', async () => {
    const stranger = await open((await serve()).url);
    const identity = { id: 'x'.repeat(1024), version: 1, driver: 'rollback' } as const;
    stranger.send(guestMessages.write(helloOf(identity, undefined)));
    expect(await goodbyeOn(stranger)).toMatchObject({ fault: 'limit' });
  });
});

describe('stats$', () => {
  const useFakeTime = () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
  };

  it('counts what happened since its last report, and completes with the server', async () => {
    useFakeTime();
    const { rooms } = await serveDuel({ limits: { rooms: 1 } });
    const stats = record(rooms.stats$);
    const answers = [
      (await greet(`${rooms.url}/a`)).answer,
      (await greet(`${rooms.url}/b`)).answer,
    ];
    vi.advanceTimersByTime(2000);
    await rooms.close();

    const bytesOut = answers.reduce((sum, answer) => sum + hostMessages.write(answer).length, 0);
    const both = {
      duration: 1000,
      rooms: 1,
      slowRooms: [],
      clients: 1,
      lateness: expect.anything(),
    };
    expect(stats.values).toEqual([
      { ...both, messagesIn: 1, bytesIn: hello.length, bytesOut, refusals: { limit: 1 } },
      { ...both, messagesIn: 0, bytesIn: 0, bytesOut: 0, refusals: {} },
    ]);
    expect(stats.completed).toBe(true);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('counts every tick that a stall has made late', () => {
    useFakeTime();
    const now = performance.now.bind(performance);
    let stall = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now() + stall);
    const metrics = new ServerMetrics('test', () => 0);
    const stats = record(metrics.stats$);
    const clock = metrics.clock(50).subscribe((time) => time === 200 && (stall = 610));
    vi.advanceTimersByTime(1000);
    clock.unsubscribe();
    metrics.close();
    vi.restoreAllMocks();

    // Of 81 ticks, 31 are 10 to 610 ms late.
    const { p50, p99, max } = stats.values[0]!.lateness;
    expect([p50, p99, max].map((ms) => 10 * Math.round(ms / 10))).toEqual([0, 590, 610]);
  });
});
