import { once } from 'node:events';
import { firstValueFrom } from 'rxjs';
import { meetPeers } from 'tickstream/net';
import { servePeers } from 'tickstream/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { encode } from '../../../src/net/wire/codec';
import { PROTOCOL_VERSION } from '../../../src/net/session/handshake';
import {
  fromServer,
  signals,
  TICKET,
  toServer,
} from '../../../src/net/signaling/signaling-protocol';
import { Lobby } from '../../../src/server/signaling/lobby';
import { eventually, joinDuel } from '../../net/real-time';
import { record } from '../../support/loops';
import { meet, meetAsHost, play, serve } from './lobby-rig';
import { dial, open, serveDuel, startHttp } from '../server-rig';

const byte = (value: number) => Uint8Array.of(value);
const hello = {
  type: 'hello',
  protocol: PROTOCOL_VERSION,
  id: '',
  version: 0,
  driver: 'meetPeers',
} as const;
const greeting = (token: unknown = null) => toServer.write({ ...hello, token });

function fakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Sends messages on a bare socket, and keeps the answers. */
async function say(url: string, ...messages: Uint8Array[]) {
  const transport = await open(url);
  const heard = record(transport.message$);
  for (const bytes of messages) transport.send(bytes);
  return Object.assign(heard, { read: () => heard.values.map((bytes) => fromServer.read(bytes)) });
}

async function getTicket(url: string) {
  const heard = await say(url, greeting());
  await eventually(() => heard.completed).toBe(true);
  return TICKET.toWire(Reflect.get(heard.read()[0]!, 'ticket'));
}

describe('a meeting', () => {
  it('has the first to come as its host, whoever is at other names', async () => {
    const { server, url } = await serve();
    expect(server.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/peers$/);
    const peers = await Promise.all([meet(url), meet(url), meet(url)]);
    expect(peers.filter(({ isHost }) => isHost)).toHaveLength(1);
    expect((await meet(`${url}-2`)).isHost).toBe(true);
  });

  it("passes a guest's messages only to its host, and the host's only to that guest", async () => {
    const { url } = await serve();
    const [host, other] = [await meetAsHost(url), await meetAsHost(`${url}-2`)];
    const guests = [await host.admit(), await host.admit(), await other.admit()];
    guests.forEach(({ near, far }, i) => (near.send(byte(i)), far.send(byte(10 + i))));
    await eventually(() => guests.map(({ heard }) => heard.values)).toEqual([[10], [11], [12]]);
    await eventually(() => guests.map((each) => each.heardByHost.values)).toEqual([[0], [1], [2]]);
    expect(host.vias.values).toEqual(['relay', 'relay']);
    expect(guests[0]!.vias.values).toEqual(['relay']);
  });

  it('refuses a fifth, until a guest has gone', async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const slow = await meet(url);
    const [first] = [await host.admit(), await host.admit(), await host.admit()];
    const full = { fault: 'full', message: 'meetPeers: the meeting has 4 peers already' };
    await expect(meet(url)).rejects.toMatchObject(full);
    await expect(slow.connect()).rejects.toMatchObject(full);

    first.near.close();
    await eventually(() => first.heardByHost.completed).toBe(true);
    await slow.connect();
    // One that has been in the match may find its place free again.
    await expect(first.connect()).rejects.toMatchObject({ name: 'Error', message: full.message });
  });

  it("gives a guest's place to its next socket, while the last still seems alive", async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const ticket = await getTicket(url);
    const last = await say(url, greeting(ticket));
    await host.admit();
    await host.admit();
    const choose = signals.write({ type: 'choose', via: 'relay' });
    await say(url, greeting(ticket), toServer.write({ type: 'toHost', signal: choose }));
    await eventually(() => host.guests.values.length).toBe(3);
    await eventually(last.read).toMatchObject([{ fault: 'replaced' }]);
  });

  it("keeps a host's connections for its first subscriber", async () => {
    const { url } = await serve();
    const { peers } = await meet(url);
    (await (await meet(url)).connect()).send(byte(7));
    if (!('guest$' in peers)) return expect.unreachable();
    const far = await firstValueFrom(peers.guest$);
    expect(await firstValueFrom(far.message$)).toEqual(byte(7));
  });
});

/** The different seats and secrets among some claims. The rest of a token moves with the events. */
const claimsOf = (claims: { seat: number; token: string }[]) => [
  ...new Set(claims.map(({ seat, token }) => `${seat} ${token.split('.')[0]}`)),
];

describe('a match through the relay', () => {
  it('confirms the same states for three, across a break of each kind of socket', async () => {
    const { url } = await serve();
    const peers = [await meet(url), await meet(url), await meet(url)];
    const players = peers.map((peer) => play(peer.peers, 3));
    const playOn = async () => {
      const goal = players[0]!.tick() + 15;
      await eventually(() => Math.min(...players.map(({ tick }) => tick()))).toBeGreaterThan(goal);
      return goal;
    };
    await playOn();
    peers[1]!.cut();
    await playOn();
    peers[0]!.cut();
    const tick = await playOn();

    const [ours, ...theirs] = players.map(({ stateAt }) => stateAt(tick));
    expect(theirs).toEqual([ours, ours]);
    expect(ours!.fighters.map(({ punches }) => punches > 0)).toEqual([true, true, true, false]);
    expect(peers.map(({ vias }) => vias.values.length)).toEqual([3, 2, 1]);
    expect(claimsOf(players[1]!.seats.values)).toHaveLength(1);
  });

  it('seats a guest whose token is stale, and again after a reload', async () => {
    const { url } = await serve();
    const host = play((await meet(url)).peers);
    const page = await meet(url);
    const before = play(page.peers, 2, 'from an earlier match');
    await eventually(before.tick).toBeGreaterThan(0);

    page.peers.close();
    const after = play((await meet(url)).peers, 2, before.seats.values[0]!.token);
    const tick = host.tick() + 20;
    await eventually(after.tick).toBeGreaterThan(tick);
    const claims = claimsOf([...before.seats.values, ...after.seats.values]);
    expect(claims).toEqual([expect.stringMatching(/^1 /)]);
  });

  it('ends for the guests with its host, and leaves no socket open', async () => {
    const { url } = await serve();
    const peers = [await meet(url), await meet(url), await meet(url)];
    const [host, leaver, stayer] = peers.map((peer) => play(peer.peers, 3));
    await eventually(stayer!.tick).toBeGreaterThan(0);
    leaver!.match.dispose();
    await eventually(peers[1]!.openSockets).toBe(0);
    host!.match.dispose();
    await eventually(() => stayer!.states.error).toMatchObject({
      fault: 'host-lost',
      message: 'rollback: the host has left',
    });
    await eventually(() => peers.map(({ openSockets }) => openSockets())).toEqual([0, 0, 0]);
  });
});

describe('a host that goes', () => {
  it('is not replaced by a guest that dials again, nor by the next host of that name', async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const [guest, early, late] = [await host.admit(), await meet(url), await meet(url)];
    host.peers.close();
    const lost = { name: 'NetError', fault: 'host-lost' };
    await eventually(() => guest.heard.error).toMatchObject(lost);
    await expect(early.connect()).rejects.toMatchObject(lost);

    const next = await meetAsHost(url);
    expect(next.isHost).toBe(true);
    await expect(late.connect()).rejects.toMatchObject(lost);
    await expect(guest.connect()).rejects.toMatchObject(lost);
    expect(next.guests.values).toEqual([]);
  });

  it('comes back after a break, and learns who has gone meanwhile', async () => {
    const [{ url }, nowhere] = [await serve(), await serve()];
    const host = await meetAsHost(url);
    const [stayer, leaver, newcomer] = [await host.admit(), await host.admit(), await meet(url)];
    await nowhere.server.close();
    host.detour = nowhere.url;
    host.cut();
    await eventually(() => host.sockets.length).toBe(2);
    leaver.near.close();
    await expect(newcomer.connect()).rejects.toMatchObject({
      name: 'Error',
      message: 'meetPeers: the host is cut off from the server',
    });

    host.detour = undefined;
    await eventually(() => leaver.heardByHost.error).toBeInstanceOf(Error);
    stayer.far.send(byte(1));
    await eventually(() => stayer.heard.values).toEqual([1]);
    await newcomer.connect();
  });

  it('keeps a socket that answers, and replaces one that falls silent', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { url } = await serve({ port: 0, heartbeat: 60_000 });
    const host = await meetAsHost(url);
    const guest = await host.admit();
    for (let i = 0; i < 6; i++) {
      vi.advanceTimersByTime(1000);
      await once(host.sockets[0]!, 'message');
    }
    host.sockets[0]!.pause();
    vi.advanceTimersByTime(4000);
    await eventually(() => (guest.far.send(byte(1)), guest.heard.values)).toContain(1);
    expect(host.sockets).toHaveLength(2);

    host.sockets[0]!.resume();
    await eventually(host.openSockets).toBe(1);
    await host.admit();
  });

  it('tries again when the server has too many connections', async () => {
    const [{ url }, crowded] = [
      await serve(),
      await serve({ port: 0, limits: { connections: 1 } }),
    ];
    const host = await meetAsHost(url);
    const guest = await host.admit();
    await meet(crowded.url);
    const refusals = record(crowded.server.refusal$);
    host.detour = crowded.url;
    host.cut();
    await eventually(() => refusals.values[0]).toMatchObject({ fault: 'limit' });
    host.detour = undefined;
    await eventually(() => (guest.far.send(byte(1)), guest.heard.values)).toContain(1);
  });

  it('is given up after five seconds, and gives up itself', async () => {
    const [{ url }, nowhere] = [await serve(), await serve()];
    const host = await meetAsHost(url);
    const guest = await host.admit();
    await nowhere.server.close();
    fakeTimeouts();
    host.detour = nowhere.url;
    host.cut();
    await eventually(() => host.sockets.length).toBe(2);
    expect(guest.heard.error).toBeUndefined();
    vi.advanceTimersByTime(5000);
    await eventually(() => guest.heard.error).toMatchObject({ fault: 'host-lost' });
    expect(host.guests.error).toMatchObject({ fault: 'timeout' });
    expect((await meet(url)).isHost).toBe(true);
  });
});

describe('servePeers', () => {
  it('shares a server with rooms, and tells those who mix them up', async () => {
    const { server, origin } = await startHttp();
    await Promise.all([serve({ server }), serveDuel({ server })]);
    expect((await meet(`${origin}/peers/a`)).isHost).toBe(true);
    await expect(meet(`${origin}/rooms/a`)).rejects.toMatchObject({
      fault: 'protocol',
      message: 'meetPeers: this host is joined with predict',
    });
    const { states } = joinDuel(dial(`${origin}/peers/a`));
    await eventually(() => states.error).toMatchObject({
      fault: 'protocol',
      message: 'predict: this server is joined with meetPeers',
    });
  });

  const asHost = toServer.write({ type: 'toGuest', guest: 1, signal: byte(0) });
  const badSignal = toServer.write({ type: 'toHost', signal: byte(0xc1) });
  it.each([
    [
      'protocol',
      `protocol ${PROTOCOL_VERSION}, not 99`,
      () => [toServer.write({ ...hello, protocol: 99, token: 0 })],
    ],
    ['malformed', 'cut short', () => [new Uint8Array()]],
    ['malformed', 'unknown kind', () => [encode([99])]],
    ['malformed', 'bad token', () => [greeting(7)]],
    ['malformed', 'toGuest message is out of turn', () => [asHost]],
    ['malformed', 'toGuest message is out of turn', (own: unknown) => [greeting(own), asHost]],
    ['malformed', 'hello message is out of turn', (own: unknown) => [greeting(own), greeting(own)]],
  ])('refuses the sender alone with %s: %s', async (fault, words, write) => {
    const { url } = await serve();
    const guest = await (await meetAsHost(url)).admit();
    const heard = await say(url, ...write(await getTicket(url)));
    await eventually(() => heard.completed).toBe(true);
    expect(heard.read()).toEqual([
      { type: 'goodbye', fault, reason: expect.stringContaining(words) },
    ]);
    guest.far.send(byte(1));
    await eventually(() => guest.heard.values).toEqual([1]);
  });

  it('drops only the sender of a message that it fails to handle', async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => void vi.restoreAllMocks());
    vi.spyOn(Lobby.prototype, 'invite').mockImplementationOnce(() => expect.unreachable());
    await expect(meet(url)).rejects.toMatchObject({ fault: 'failed' });
    expect(log).toHaveBeenCalledOnce();
    await host.admit();
  });

  it('leaves it to the host to refuse a bad signal', async () => {
    const { url } = await serve();
    const host = await meetAsHost(url);
    const heard = await say(url, greeting(await getTicket(url)), badSignal);
    await eventually(() => heard.completed).toBe(true);
    expect(signals.read(Reflect.get(heard.read()[0]!, 'signal'))).toMatchObject({
      fault: 'malformed',
    });
    await host.admit();
  });

  it('has sockets that say nothing closed, before a greeting and after', async () => {
    const { url } = await serve();
    fakeTimeouts();
    const host = await meetAsHost(url);
    const [stranger, mute] = [await say(url), await say(url, greeting(await getTicket(url)))];
    const guest = await host.admit();
    vi.advanceTimersByTime(10_000);
    await eventually(() => stranger.completed && mute.completed).toBe(true);
    expect(stranger.read()).toMatchObject([{ fault: 'timeout' }]);
    guest.far.send(byte(1));
    await eventually(() => guest.heard.values).toEqual([1]);
  });

  it('tells everyone why it closes, and leaves no timer or socket', async () => {
    fakeTimeouts();
    const { server, url } = await serve();
    const [host, away] = [await meetAsHost(url), await meet(`${url}-2`)];
    const guest = await host.admit();
    const stranger = await say(url);
    away.cut();
    away.peers.close();
    await eventually(away.openSockets).toBe(0);
    await server.close('back soon');

    const closed = { fault: 'closed', message: 'meetPeers: back soon' };
    await eventually(() => [host.guests.error, guest.heard.error]).toMatchObject([closed, closed]);
    await expect(guest.connect()).rejects.toMatchObject(closed);
    await eventually(stranger.read).toMatchObject([{ reason: 'back soon' }]);
    await eventually(() => host.openSockets() + guest.openSockets()).toBe(0);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('names the right form of a wrong path', async () => {
    const { url } = await serve();
    await expect(meet(url.replace('/peers', ''))).rejects.toMatchObject({
      fault: 'malformed',
      message: 'meetPeers: the path in the address must be /peers/<name>, got "/table"',
    });
  });

  it('names what is wrong with its options', async () => {
    await expect(servePeers({ orign: 1 } as never)).rejects.toThrow('unknown option "orign"');
    await expect(servePeers({})).rejects.toThrow('servePeers: give a port');
    await expect(servePeers(null as never)).rejects.toThrow('servePeers: options must be an');
  });
});

describe('meetPeers', () => {
  it('leaves nothing open for a guest that is not used, or a host that is closed', async () => {
    const { url } = await serve();
    const [host, guest] = [await meet(url), await meet(url)];
    await eventually(guest.openSockets).toBe(0);
    host.peers.close();
    await eventually(host.openSockets).toBe(0);
    expect(host.vias.completed).toBe(true);
    guest.peers.close();
    await expect(guest.connect()).rejects.toMatchObject({ fault: 'closed' });
  });

  it('fails when the server is not there, or does not answer', async () => {
    const { server, url } = await serve();
    await server.close();
    await expect(meet(url, { timeout: 500 })).rejects.toMatchObject({
      fault: 'timeout',
      message: expect.stringContaining(`meetPeers: cannot connect to ${url}`),
    });

    const http = await startHttp();
    http.server.on('upgrade', (_, socket) => onTestFinished(() => void socket.destroy()));
    await expect(meet(`${http.origin}/peers/a`, { timeout: 50 })).rejects.toThrow(
      'meetPeers: no answer came in 50 ms',
    );
  });

  it.each([
    [{ relay: 'sometimes' }, 'relay must be one of "fallback", "always", "never", got "sometimes"'],
    [{ relay: 'never' }, 'relay is "never", but there is no RTCPeerConnection here'],
    [{ iceServers: 'stun:' }, 'iceServers must be an array, got "stun:"'],
    [{ timeout: 0 }, 'timeout must be a positive number, got 0'],
    [{ RTCPeerConnection: {} }, 'RTCPeerConnection must be a function, got an object'],
    [{ WebSocket: 1 }, 'WebSocket must be a function, got 1'],
    [{ ice: [] }, 'unknown option "ice"'],
  ])('refuses %j', (options, words) => {
    expect(() => meetPeers('ws://127.0.0.1/a', { WebSocket, ...options } as never)).toThrow(
      `meetPeers: ${words}`,
    );
  });
});
