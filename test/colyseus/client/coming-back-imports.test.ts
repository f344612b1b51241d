// Importing Colyseus changes globals, so this file has a process of its own.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, createServer } from 'node:net';
import { matchMaker, Protocol, Room } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { firstValueFrom } from 'rxjs';
import { colyseusRoom, connectColyseus } from 'tickstream/colyseus';
import { defineSimulation } from 'tickstream/sim';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { CHANNEL } from '../../../src/colyseus/sdk/colyseus-like';
import { guestMessages } from '../../../src/net/session/handshake';
import { duel } from '../../net/duel';
import { eventually, joinDuel } from '../../net/real-time';
import { describeInBrowser, openScript } from '../../support/browser';
import { record } from '../../support/loops';
import { startColyseus } from '../colyseus-rig';
import type { Entry, Seen } from './page.fixture';

const { server, port, client, enter, define, serve } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

/** A player that asks `client` itself, as a game's would. */
function play(client: Client, join: () => ReturnType<Client['join']>) {
  const connector = connectColyseus(client, join);
  const player = joinDuel(connector);
  const [tickets, statuses] = [record(connector.ticket$), record(player.match.status$)];
  return Object.assign(player, {
    tickets,
    statuses,
    roomId: () => tickets.values.at(-1)?.split(':')[0],
    playing: () => eventually(() => player.seen()?.length).toBeGreaterThan(0),
  });
}

/** A proxy on loopback. It can break its connections, and lose parts of the next WebSockets. */
async function startProxy() {
  const cuts = new Set<() => void>();
  const proxy = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    let loss: string | undefined;
    const cut = () => {
      near.destroy();
      if (loss !== 'all, unnoticed') far.destroy();
    };
    cuts.add(cut);
    onTestFinished(() => void (near.destroy(), far.destroy()));
    for (const end of [near, far]) end.on('error', cut).on('close', cut);
    near.on('data', (bytes) => (loss ? cut() : far.write(bytes)));
    far.on('data', (bytes) => {
      if (bytes.includes('HTTP/1.1 101')) loss = control.losses.shift();
      if (loss?.startsWith('all')) cut();
      else near.write(bytes);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const control = {
    client: new Client(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`),
    losses: [] as string[],
    cut: () => cuts.forEach((cut) => cut()),
    stop: () => (proxy.close(), control.cut()),
  };
  return control;
}

describe('a drop while reconnecting', () => {
  it.each([
    [['all']],
    [['the answer']],
    [['all, unnoticed']],
    [['the answer', 'all', 'all, unnoticed']],
  ])('keeps the seat, if what is lost is %j', async (losses) => {
    const { name, listed } = serve();
    const proxy = await startProxy();
    let joins = 0;
    const player = play(proxy.client, () => (joins++, proxy.client.joinOrCreate(name)));
    await player.playing();
    proxy.losses = [...losses];
    proxy.cut();
    await eventually(() => player.statuses.values.slice(-2)).toEqual(['reconnecting', 'playing']);
    expect([proxy.losses, joins]).toEqual([[], 1]);
    expect(player.seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
    expect(await listed()).toMatchObject([{ clients: 1, maxClients: 3 }]);

    const count = player.snapshots.values.length;
    await eventually(() => player.snapshots.values.length).toBeGreaterThan(count + 2);
    await expect(client.reconnect(player.tickets.values[0]!)).rejects.toThrow('expired');
  });
});

it.each([
  [404, 'Not Found'],
  [502, 'Bad Gateway'],
  [520, 'Web Server Returned an Unknown Error'],
  [521, 'Web Server Is Down'],
  [522, ''],
  [523, 'Origin Is Unreachable'],
  [524, ''],
  [525, ''],
  [526, '<none>'],
  [530, 'Origin DNS Error'],
])("takes a proxy's page %i %j for neither a refusal nor a lapse", async (code, phrase) => {
  const proxy = createHttpServer((_, response) => {
    response
      .writeHead(code, phrase, { 'Content-Type': 'text/html', Connection: 'close' })
      .end('<h1>Down</h1>');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const client = new Client(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  let joins = 0;
  for (const ticket of [null, 'room:token']) {
    const connector = connectColyseus(client, () => (joins++, client.join('arena')), { ticket });
    await expect(firstValueFrom(connector)).rejects.toMatchObject({ name: 'MatchMakeError', code });
  }
  expect(joins).toBe(1);
});

it('gives a player whose place has lapsed a free seat in the same room', async () => {
  const { name } = serve();
  const player = play(client, () => client.create(name));
  await player.playing();
  const roomId = player.roomId()!;
  await play(client, () => client.joinById(roomId)).playing();
  // The server is handed a `leave` in the player's name, which frees the seat and its place.
  const room = matchMaker.getLocalRoomById(roomId);
  const [connection] = room.clients as never as [{ ref: { emit: Function } }];
  connection.ref.emit(
    'message',
    Buffer.of(Protocol.ROOM_DATA_BYTES, CHANNEL, ...guestMessages.write({ type: 'leave' })),
  );
  await eventually(() => player.seats.values.at(-1)).toMatchObject({ lapses: 1 });
  expect(player.roomId()).toBe(roomId);
});

describe('an authenticated user without a ticket', () => {
  it.each([
    ['a full room', ['bob', 'cy', 'di']],
    ['a room with free seats', ['bob']],
  ])('gets their own seat in %s back, and nobody else does', async (_, others) => {
    class Named extends colyseusRoom(duel, Room) {
      static override onAuth = (token: string) => Promise.resolve({ id: token });
    }
    const { name } = define(Named);
    const opened = record(Named.room$);
    const playAs = async (user: string, via = new Client(`http://127.0.0.1:${port}`)) => {
      via.http.authToken = user;
      const player = play(via, () => via.joinOrCreate(name));
      await player.playing();
      return { room: player.roomId(), secret: player.seats.values[0]!.token.split('.')[0] };
    };
    const proxy = await startProxy();
    const before = await playAs('ann', proxy.client);
    const stats = record(opened.values[0]!.room.stats$);
    proxy.stop();
    await eventually(() => stats.values.at(-1)?.players[0]?.connected).toBe(false);

    for (const user of others) expect((await playAs(user)).secret).not.toBe(before.secret);
    expect(await playAs('ann')).toEqual(before);
  });

  it.each([
    ['full', ['bob', 'cy']],
    ['locked', ['bob']],
  ])('gets their own seat in a %s room back by its id', async (kind, others) => {
    class Named extends colyseusRoom(duel, Room) {
      static override onAuth = (token: string) => Promise.resolve({ id: token });
    }
    const { name, listed } = define(Named);
    const opened = record(Named.room$);
    const clientOf = (user: string, via = new Client(`http://127.0.0.1:${port}`)) => {
      via.http.authToken = user;
      return via;
    };
    const secretOf = ({ seats }: ReturnType<typeof play>) => seats.values[0]!.token.split('.')[0];
    const proxy = await startProxy();
    const before = play(clientOf('ann', proxy.client), () => proxy.client.create(name));
    await before.playing();
    const roomId = before.roomId()!;
    const joinAs = (user: string, via = clientOf(user)) => play(via, () => via.joinById(roomId));
    for (const user of others) await joinAs(user).playing();
    const room = matchMaker.getLocalRoomById(roomId);
    if (kind === 'locked') await room.lock();
    const stats = record(opened.values[0]!.room.stats$);
    proxy.stop();
    await eventually(() => stats.values.at(-1)?.players[0]?.connected).toBe(false);

    for (const stranger of [joinAs('eve'), joinAs('bob')]) {
      await eventually(() => stranger.seats.error).toMatchObject({ fault: 'full' });
    }
    await expect(clientOf('eve').join(name)).rejects.toThrow('no rooms found');
    const isPrivate = kind === 'locked';
    if (isPrivate) await room.setPrivate();

    const after = joinAs('ann');
    await after.playing();
    expect(secretOf(after)).toBe(secretOf(before));
    const clients = others.length + 1;
    await eventually(listed).toMatchObject([{ clients, locked: true, private: isPrivate }]);
  });
});

describe("a room's last events", () => {
  function serveEnding() {
    let isEnding = false;
    const step: typeof duel.step = (state, seats, context) => {
      if (isEnding) context.emit({ type: 'hit', key: 'last' });
      return duel.step(state, seats, context);
    };
    const served = serve({}, defineSimulation({ ...duel, step }));
    function endWith(end: () => unknown) {
      isEnding = true;
      served.opened.values[0]!.room.event$.subscribe(
        ({ status }) => status === 'confirmed' && end(),
      );
    }
    return { ...served, endWith };
  }
  const lastEvents = ({ events }: ReturnType<typeof enter>) =>
    events.values.filter(({ status, event }) => status === 'confirmed' && event.key === 'last');

  it('reach its players, and one who is cut off, after which the room goes', async () => {
    const { join, opened, listed, endWith } = serveEnding();
    const [present, away] = [await join(), await join()];
    await away.cut();
    endWith(() => opened.values[0]!.room.dispose('game over'));
    await eventually(present.error).toMatchObject({ message: 'predict: game over' });
    await eventually(listed).toMatchObject([{ clients: 1, locked: true }]);
    away.mend();
    await eventually(away.error).toMatchObject({ message: 'predict: game over' });
    expect([present, away].map((player) => lastEvents(player).length)).toEqual([1, 1]);
    expect(opened.values).toHaveLength(1);
    await eventually(listed).toEqual([]);
  });

  it("reach its players when Colyseus's room disconnects them", async () => {
    const { join, opened, endWith } = serveEnding();
    const player = await join();
    endWith(() => matchMaker.getLocalRoomById(opened.values[0]!.name).disconnect());
    await eventually(player.error).toMatchObject({ fault: 'closed' });
    expect(lastEvents(player)).toHaveLength(1);
  });
});

it('limits the rooms of an address that a proxy names', async () => {
  const { name, Class } = serve({ proxies: ['127.0.0.1'], limits: { roomsPerAddress: 1 } });
  const refusals = record(Class.refusal$);
  const createFrom = (address: string) => {
    const via = new Client(`http://127.0.0.1:${port}`, { headers: { 'X-Forwarded-For': address } });
    return play(via, () => via.create(name));
  };
  await createFrom('192.0.2.1').playing();
  createFrom('192.0.2.1');
  await eventually(() => refusals.values[0]).toMatchObject({
    address: '192.0.2.1',
    reason: expect.stringContaining('roomsPerAddress'),
  });
  await createFrom('192.0.2.2').playing();
});

describeInBrowser('a reload', () => {
  async function openGame() {
    const { page } = await openScript(new URL('page.fixture.ts', import.meta.url));
    const sdk = new URL('../../../node_modules/@colyseus/sdk/dist/colyseus.js', import.meta.url);
    return {
      stored: () => page.evaluate(() => Object.keys(sessionStorage)),
      /** Reloads the page, and starts these matches in it. */
      async load(...entries: Entry[]) {
        await page.reload();
        await page.addScriptTag({ path: sdk.pathname });
        return page.evaluate<Seen[]>(
          `import('./main.js').then((it) => it.default(${port}, ${JSON.stringify(entries)}))`,
        );
      },
    };
  }

  it('keeps the seat of each match in the page, however it joined', async () => {
    const { name, listed } = serve();
    const game = await openGame();
    const search: Entry = { method: 'joinOrCreate', target: name };
    const entries: Entry[] = [
      search,
      search,
      search,
      { method: 'create', target: name, isLate: true },
    ];
    const before = await game.load(...entries);
    expect(new Set(before.map(({ secret }) => secret)).size).toBe(4);
    expect(await game.load(...entries)).toEqual(before);
    expect(await game.load(...entries)).toEqual(before);
    expect(await listed()).toMatchObject([{ clients: 3 }, { clients: 1 }]);
  });

  it('goes to the room that the page asks for', async () => {
    const { name } = serve();
    const game = await openGame();
    const [first] = await game.load({ method: 'create', target: name, options: { mode: 'duel' } });
    const [other] = await game.load({ method: 'create', target: name, options: { mode: 'race' } });
    expect(other!.roomId).not.toBe(first!.roomId);
    expect(await game.load({ method: 'joinById', target: first!.roomId })).toEqual([first]);
  });

  it.each([{ ticket: null }, { token: null }])('stores nothing with %j', async (given) => {
    const game = await openGame();
    const entry: Entry = { method: 'create', target: serve().name, ...given };
    const [first] = await game.load(entry);
    expect(await game.stored()).toEqual([]);
    expect((await game.load(entry))[0]!.roomId).not.toBe(first!.roomId);
  });
});
