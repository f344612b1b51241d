// Every socket is on loopback. Public addresses, from the ranges for documentation, are only named.
import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { defer, throwError } from 'rxjs';
import { connectWebSocket } from 'tickstream/net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { guestMessages, hostMessages, helloOf } from '../../../src/net/session/handshake';
import { Addresses } from '../../../src/server/ws/addresses';
import { readEndpointOptions } from '../../../src/server/ws/endpoint-settings';
import { listen } from '../../../src/server/ws/listen';
import { duel } from '../../net/duel';
import { eventually, joinDuel } from '../../net/real-time';
import { record } from '../../support/loops';
import { meet, serve } from '../signaling/lobby-rig';
import { dial, open, serveDuel, startHttp } from '../server-rig';

const proxies = ['127.0.0.1'];

function forwardedFor(address: string) {
  return class extends WebSocket {
    constructor(url: string) {
      super(url, { headers: { 'X-Forwarded-For': address } });
      onTestFinished(() => this.terminate());
    }
  };
}

/** Greets a room, and gives 'welcome' or the reason why not. */
async function knock(url: string, address: string) {
  const socket = new (forwardedFor(address))(url);
  const hello = helloOf({ ...duel, driver: 'predict' }, undefined);
  socket.once('open', () => socket.send(guestMessages.write(hello)));
  const answer = hostMessages.read(((await once(socket, 'message')) as [Buffer])[0]);
  return answer.type === 'goodbye' ? answer.reason : answer.type;
}

describe('an address', () => {
  const addresses = new Addresses('test', ['127.0.0.1', '198.51.100.0/24', '2001:db8:f::/48']);

  it.each([
    ['192.0.2.1', '203.0.113.9', '192.0.2.1'],
    ['127.0.0.1', undefined, '127.0.0.1'],
    ['127.0.0.1', '10.0.0.1, 203.0.113.9', '203.0.113.9'],
    ['::ffff:127.0.0.1', '10.0.0.1,203.0.113.9, 198.51.100.7', '203.0.113.9'],
    ['2001:db8:f::1', '203.0.113.9:4711', '203.0.113.9'],
    ['127.0.0.1', '[2001:db8::1]:4711', '2001:db8::1'],
    ['127.0.0.1', '203.0.113.9, unknown', '127.0.0.1'],
  ])('of a socket from %s that forwards for %j is %s', (remote, header, client) => {
    expect(addresses.clientOf(remote, header)).toBe(client);
  });

  it.each([
    ['192.0.2.1', '::ffff:192.0.2.1', true],
    ['::ffff:c000:201', '::ffff:192.0.2.2', false],
    ['2001:db8::1', '2001:0DB8:0:0:ffff:1:2:3%eth0', true],
    ['2001:db8::1', '2001:db8:0:1::1', false],
  ])('%s counts as one with %s: %s', (one, other, isSame) => {
    expect(addresses.networkOf(one)).toBeDefined();
    expect(addresses.networkOf(one) === addresses.networkOf(other)).toBe(isSame);
  });

  it.each([
    '127.8.0.1',
    '::1',
    '::ffff:10.1.2.3',
    '172.31.0.1',
    '192.168.1.1',
    'fd00::1',
    'fe80::1%lo',
  ])('%s is exempt', (address) => expect(addresses.networkOf(address)).toBeUndefined());
});

describe('one public address', () => {
  it('gets 25 rooms and 100 connections by default, and leaves the rest to others', async () => {
    const { rooms } = await serveDuel({ proxies, timeout: 60_000 });
    const refusals = record(rooms.refusal$);
    const hog = (name: string, i = 0) => knock(`${rooms.url}/${name}`, `2001:db8::${i}`);
    for (let i = 0; i < 25; i++) expect(await hog(`r${i}`, i)).toBe('welcome');
    expect(await hog('more')).toBe(
      'this address has too many rooms (the limit roomsPerAddress is 25)',
    );
    expect(refusals.values).toMatchObject([{ fault: 'limit', address: '2001:db8::0' }]);

    const Socket = forwardedFor('192.0.2.1');
    const sockets = Array.from({ length: 100 }, (_, i) => new Socket(`${rooms.url}/r${i % 25}`));
    await Promise.all(sockets.map((socket) => once(socket, 'open')));
    expect(await knock(`${rooms.url}/r0`, '192.0.2.1')).toContain('connectionsPerAddress is 100');
    expect(await knock(`${rooms.url}/more`, '192.0.2.2')).toBe('welcome');
    sockets[0]!.close();
    await eventually(() => knock(`${rooms.url}/r1`, '192.0.2.1')).toBe('welcome');
  });

  it('gets half of a small total, and its own empty room makes way for its next', async () => {
    const { rooms, opened } = await serveDuel({ proxies, limits: { rooms: 2 }, linger: 60_000 });
    const socket = new (forwardedFor('192.0.2.1'))(`${rooms.url}/a`);
    await once(socket, 'open');
    expect(await knock(`${rooms.url}/b`, '192.0.2.1')).toContain('roomsPerAddress is 1');
    const first = record(opened.values[0]!.room.status$);
    socket.close();
    await eventually(() => knock(`${rooms.url}/b`, '192.0.2.1')).toBe('welcome');
    expect(first.completed).toBe(true);
  });

  it('is not believed from anyone but a proxy', async () => {
    const { rooms } = await serveDuel({ limits: { roomsPerAddress: 1, connectionsPerAddress: 1 } });
    for (const name of 'ab')
      expect(await knock(`${rooms.url}/${name}`, '192.0.2.1')).toBe('welcome');
  });

  it('cannot open every meeting, and waits for one of its own to end', async () => {
    const { server, url } = await serve({ port: 0, proxies, limits: { meetings: 2 } });
    const refusals = record(server.refusal$);
    const options = { WebSocket: forwardedFor('192.0.2.1') };
    const first = await meet(url, options);
    const second = meet(`${url}-2`, options);
    await eventually(() => refusals.values[0]?.reason).toContain('meetingsPerAddress is 1');
    await meet(`${url}-3`, { WebSocket: forwardedFor('192.0.2.2') });
    first.peers.close();
    expect((await second).isHost).toBe(true);
  });

  it('cannot hold every socket by sending no request', async () => {
    const limits = { connections: 2000, connectionsPerAddress: 1 };
    const listener = await listen(readEndpointOptions('test', { port: 0 }, '/'), limits);
    onTestFinished(() => listener.release());
    const wasClosed: boolean[] = [];
    listener.server
      .prependListener('connection', (socket) => {
        Object.defineProperty(socket, 'remoteAddress', { value: '192.0.2.1' });
      })
      .on('connection', (socket) => wasClosed.push(socket.destroyed));
    const { port } = listener.server.address() as AddressInfo;
    const sockets = Array.from({ length: 35 }, () => connect(port, '127.0.0.1'));
    onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
    await eventually(() => wasClosed.length).toBe(35);
    expect(wasClosed.indexOf(true)).toBe(33);
  });
});

describe('a player who is cut off', () => {
  async function joinAndDrop(url: string) {
    const sockets: WebSocket[] = [];
    class Watched extends WebSocket {
      constructor(address: string) {
        super(address);
        sockets.push(this);
      }
    }
    let isOnline = true;
    const connector = connectWebSocket(url, { WebSocket: Watched });
    const player = joinDuel(
      defer(() => (isOnline ? connector : throwError(() => new Error('offline')))),
    );
    const statuses = record(player.match.status$);
    const status = () => statuses.values.at(-1);
    await eventually(player.seen).toEqual([0]);
    isOnline = false;
    sockets[0]!.terminate();
    await eventually(status).toBe('reconnecting');
    return { seats: player.seats, status, mend: () => void (isOnline = true) };
  }

  it('keeps its room while the server has no space for another', async () => {
    const { rooms, opened } = await serveDuel({ limits: { rooms: 1 } });
    const player = await joinAndDrop(`${rooms.url}/match`);
    expect(await knock(`${rooms.url}/other`, '192.0.2.1')).toContain('too many rooms');
    player.mend();
    await eventually(player.status).toBe('playing');
    expect(opened.pluck('name')).toEqual(['match']);
  });

  it('keeps trying while every connection is taken', async () => {
    const { rooms } = await serveDuel({ limits: { connections: 1 } });
    const player = await joinAndDrop(`${rooms.url}/match`);
    const other = await open(`${rooms.url}/other`);
    const refusals = record(rooms.refusal$);
    player.mend();
    await eventually(() => refusals.pluck('name')).toContain('match');
    other.close();
    await eventually(player.status).toBe('playing');
    expect(player.seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
  });
});

it("gets past a proxy's error page, to a room and to a meeting", async () => {
  const { server, origin } = await startHttp();
  const turnedAway = new Set<string | undefined>();
  server.on('upgrade', ({ url }, socket) => {
    turnedAway.add(url);
    socket.end('HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n');
  });
  const player = joinDuel(dial(`${origin}/rooms/a`));
  const meeting = meet(`${origin}/peers/a`);
  await eventually(() => turnedAway.size).toBe(2);
  server.removeAllListeners('upgrade');
  await Promise.all([serveDuel({ server }), serve({ server })]);
  await eventually(player.seen).toEqual([0]);
  expect((await meeting).isHost).toBe(true);
});
