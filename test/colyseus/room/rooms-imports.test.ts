// Importing Colyseus changes globals, so this file has a process of its own.
import { matchMaker, Room, ServerError } from '@colyseus/core';
import fc from 'fast-check';
import { firstValueFrom, type Subscription } from 'rxjs';
import { colyseusRoom, connectColyseus } from 'tickstream/colyseus';
import { defineSimulation } from 'tickstream/sim';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { CHANNEL } from '../../../src/colyseus/sdk/colyseus-like';
import { guestMessages, helloOf } from '../../../src/net/session/handshake';
import { duel, idle } from '../../net/duel';
import { eventually } from '../../net/real-time';
import { record } from '../../support/loops';
import { startColyseus } from '../colyseus-rig';

const { server, client, enter, define, serve } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

const solo = defineSimulation({ ...duel, seats: 1 });
/** A token also says how far its events have been read. */
const secretOf = (token: string) => token.split('.')[0];
const roomOf = (player: ReturnType<typeof enter>) => player.rooms.at(-1)!.roomId;

describe('seats', () => {
  it('fills a room to the last seat, and then opens another', async () => {
    const { join, listed, opened } = serve();
    const players = [await join(), await join(), await join(), await join()];
    expect(players.map(({ seats }) => seats.values[0]!.seat)).toEqual([0, 1, 2, 0]);
    expect(opened.pluck('name')).toEqual([roomOf(players[0]!), roomOf(players[3]!)]);
    expect(await listed()).toMatchObject([
      { clients: 3, maxClients: 3, locked: true },
      { clients: 1, maxClients: 3, locked: false },
    ]);

    players[1]!.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => players[2]!.seen()![1]).toBeGreaterThan(0);

    players[0]!.match.dispose();
    await eventually(listed).toMatchObject([{ clients: 2, locked: false }, {}]);
  });

  it('keeps a full room for its last player, who comes back to it each time', async () => {
    const { join, listed } = serve({}, solo);
    const player = await join();
    await player.cut();
    expect(roomOf(await join())).not.toBe(roomOf(player));

    for (const connections of [2, 3]) {
      player.mend();
      await eventually(() => player.statuses.values.at(-1)).toBe('playing');
      expect(player.tickets.values).toHaveLength(connections);
      await player.cut();
    }
    expect(new Set(player.rooms.map(({ roomId }) => roomId)).size).toBe(1);
    expect(new Set(player.seats.pluck('token').map(secretOf)).size).toBe(1);
    expect(await listed()).toMatchObject([{ clients: 1, locked: true }, {}]);
  });

  it('gives up the place with the seat, and then the room', async () => {
    const step = vi.fn<typeof duel.step>((...args) => duel.step(...args));
    const { join, listed } = serve({ reconnectWindow: 100 }, defineSimulation({ ...duel, step }));
    const player = await join();
    const comeBack = () => {
      const afresh = () => Promise.reject(new Error('joins afresh'));
      return firstValueFrom(connectColyseus(client, afresh, { ticket: player.tickets.values[0]! }));
    };
    await player.cut();
    player.match.dispose(); // or it would go on to join a new room
    await eventually(listed).toMatchObject([{ clients: 0 }]);
    await expect(comeBack()).rejects.toThrow('joins afresh');

    await eventually(listed).toEqual([]);
    step.mockClear();
    await expect(comeBack()).rejects.toThrow('joins afresh');
    expect(step).not.toHaveBeenCalled();
  });

  it('takes a seat back after a reload, before the server has missed the old page', async () => {
    const { name, join } = serve({}, solo);
    const before = await join();
    const { token } = before.seats.values[0]!;
    const ticket = before.tickets.values[0]!;
    const after = enter(() => client.joinOrCreate(name), { token, ticket, game: solo });
    await after.playing();
    expect(after.seats.values[0]).toEqual({ seat: 0, token, lapses: 0 });
    await eventually(before.error).toMatchObject({ fault: 'replaced' });
  });

  it.each([
    { ticket: 'gone:long-ago' },
    { token: 'stale' },
    { ticket: 'gone:long-ago', token: 'stale' },
  ])('joins afresh with %j', async (stored) => {
    const { name, listed } = serve();
    const player = enter(() => client.joinOrCreate(name), stored);
    await player.playing();
    expect(player.statuses.values).toEqual(['connecting', 'playing']);
    await eventually(listed).toMatchObject([{ clients: 1, maxClients: 3 }]);
  });

  it('counts a seat that is kept for a player whom Colyseus has let go', async () => {
    const { join, listed } = serve({ reconnectWindow: 500 });
    const [player] = [await join(), await join()];
    await player.rooms[0]!.leave();
    await eventually(listed).toMatchObject([{ clients: 1, maxClients: 2 }]);
    await eventually(player.error).toMatchObject({ fault: 'closed' });
    await eventually(listed).toMatchObject([{ clients: 1, maxClients: 3 }]);
  });

  it('frees the place of a client that never speaks', async () => {
    const { name, listed, opened } = serve({ timeout: 100 });
    await client.joinOrCreate(name);
    await eventually(async () => (await listed())[0]?.clients ?? 0).toBe(0);
    expect(opened.values).toEqual([]);
  });
});

describe('monitoring', () => {
  it('counts rooms, clients and refusals, and knows the user from onAuth', async () => {
    class Named extends colyseusRoom(solo, Room, { limits: { rooms: 1 } }) {
      override onAuth = () => ({ id: 'ann' });
    }
    const { name, join } = define(Named, solo);
    const [stats, refusals] = [record(Named.stats$), record(Named.refusal$)];
    onTestFinished(stats.stop);
    const first = await join();
    const second = enter(() => client.create(name), { game: solo });
    await eventually(() => refusals.values[0]).toMatchObject({ fault: 'limit', user: 'ann' });
    await eventually(() => stats.values.at(-1)).toMatchObject({ rooms: 1, clients: 1 });
    first.match.dispose();
    await second.playing();
  });
});

describe('refusals', () => {
  it("turns Colyseus's into faults", async () => {
    class Guarded extends colyseusRoom(solo, Room) {
      override onAuth(_: unknown, { password = '' }) {
        if (password === 'old') throw new ServerError(401, 'that password has expired');
        return password === 'sesame';
      }
    }
    const { name, join } = define(Guarded, solo);
    const taken = roomOf(await join({ password: 'sesame' }));
    const cases = [
      [() => client.create(name), 'denied', 'onAuth failed'],
      [() => client.create(name, { password: 'old' }), 'denied', 'that password has expired'],
      [() => client.joinOrCreate('chess'), 'game', 'provided room name "chess" not defined'],
      [() => client.joinById(taken), 'full', `room "${taken}" is locked`],
      [() => client.joinById('nowhere'), 'closed', 'room "nowhere" not found'],
      [() => client.join(serve().name), 'full', 'no rooms found with provided criteria'],
    ] as const;
    for (const [ask, fault, words] of cases) {
      const message = `connectColyseus: Colyseus refused: ${words}`;
      await eventually(enter(ask).error).toMatchObject({ name: 'NetError', fault, message });
    }
  });

  it('tries again after a failure that may pass', async () => {
    const { name } = serve();
    const ask = vi.fn(() => client.joinOrCreate(name));
    ask.mockRejectedValueOnce(new Error('fetch failed'));
    ask.mockRejectedValueOnce(Object.assign(new Error('Service Unavailable'), { code: 503 }));
    await enter(ask).playing();
    expect(ask).toHaveBeenCalledTimes(3);
  });

  it('leaves a room that comes after its subscriber has gone', async () => {
    const { name, listed } = serve({ timeout: 60_000 });
    const asked = client.joinOrCreate(name);
    const subscription: Subscription = connectColyseus(
      client,
      () => (subscription.unsubscribe(), asked),
    ).subscribe();
    await asked;
    await eventually(async () => (await listed())[0]?.clients ?? 0).toBe(0);
  });

  it('does not let two players share a connector', async () => {
    const { connector } = await serve().join();
    await expect(firstValueFrom(connector)).rejects.toThrow('connectColyseus: it is in use');
  });

  it("names Colyseus's limit on a message", async () => {
    const player = await serve().join();
    player.rooms[0]!.sendBytes(CHANNEL, new Uint8Array(5000));
    await eventually(player.error).toMatchObject({
      fault: 'limit',
      message: "predict: a message was over Colyseus's maxPayload",
    });
  });

  it('says at once that Colyseus could not let anyone reconnect', () => {
    vi.stubGlobal('WebSocket', undefined);
    expect(() => colyseusRoom(duel, Room)).toThrow('Colyseus needs a global WebSocket');
  });

  it.each([
    [() => colyseusRoom(duel, duel as never), 'Room must be the Room class of @colyseus/core'],
    [() => colyseusRoom(duel, Room, { snapshotRate: 0 }), 'colyseusRoom: snapshotRate must be'],
    [() => colyseusRoom(duel, Room, { shutdownReason: '' }), 'colyseusRoom: shutdownReason must'],
    [() => colyseusRoom(duel, Room, { lingr: 1 } as never), 'unknown option "lingr"'],
    [() => colyseusRoom(duel, Room, { authenticate: vi.fn() } as never), 'class an onAuth'],
    [() => colyseusRoom(duel, Room, { origin: vi.fn() } as never), 'class an onAuth'],
    [() => connectColyseus({} as never, vi.fn()), 'client.reconnect must be a function'],
    [() => connectColyseus(client, 'arena' as never), 'join must be a function, got "arena"'],
    [() => connectColyseus(client, vi.fn(), { ticket: 'x' }), 'a value from ticket$, got "x"'],
  ])('checks its arguments: %#', (call, words) => expect(call).toThrow(words));
});

describe('trouble', () => {
  it('ends only the room whose game throws', async () => {
    const error = new Error('a secret');
    const step: typeof duel.step = (state, seats, context) => {
      if (seats[0]!.input.shove) throw error;
      return duel.step(state, seats, context);
    };
    const { name, Class, listed } = serve({}, defineSimulation({ ...duel, step }));
    const failures = record(Class.failure$);
    const [culprit, other] = [enter(() => client.create(name)), enter(() => client.create(name))];
    await Promise.all([culprit.playing(), other.playing()]);
    culprit.input = { ...idle, shove: 1 };

    await eventually(culprit.error).toMatchObject({ fault: 'failed' });
    expect(failures.values).toEqual([{ name: roomOf(culprit), error }]);
    await eventually(listed).toMatchObject([{ roomId: roomOf(other) }]);
    other.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => other.seen()![0]).toBeGreaterThan(0);
  });

  it('tells a player when the game cannot be created', async () => {
    const create = () => {
      throw new Error('no map');
    };
    const { name, Class } = serve({}, defineSimulation({ ...duel, create }));
    const failures = record(Class.failure$);
    await eventually(enter(() => client.create(name)).error).toMatchObject({ fault: 'failed' });
    expect(failures.values).toHaveLength(1);
  });

  it('shows the room what waits in a socket', async () => {
    const { join } = serve({ timeout: 300 });
    const player = await join();
    const [{ ref }] = matchMaker.getLocalRoomById(roomOf(player)).clients as never as [{ ref: {} }];
    Object.defineProperty(ref, 'bufferedAmount', { value: 2 ** 30 });
    await eventually(player.error).toMatchObject({
      fault: 'limit',
      message: expect.stringContaining('sendBuffer'),
    });
  });

  it('drops a client that sends a value in place of bytes', async () => {
    const { name, opened } = serve();
    const room = await client.joinOrCreate(name);
    room.send(`_$b${CHANNEL}`, { length: 'long' });
    expect(await new Promise((resolve) => room.onLeave(resolve))).toBe(1000);
    expect(opened.values).toEqual([]);
  });

  it('survives any frame from a client', async () => {
    const { name, join } = serve();
    const bystander = await join();
    const hello = guestMessages.write(helloOf({ ...duel, driver: 'predict' }, undefined));
    const frame = fc.tuple(
      fc.integer({ min: 10, max: 22 }),
      fc.oneof(fc.constant(CHANNEL), fc.integer({ min: 0xa0, max: 0xdf })),
      fc.uint8Array({ maxLength: 6 }),
    );
    for (const [code, type, rest] of fc.sample(frame, { seed: 1, numRuns: 40 })) {
      const room = await client.joinOrCreate(name);
      room.reconnection.enabled = false;
      room.onMessage(CHANNEL, () => {});
      room.sendBytes(CHANNEL, hello);
      room.connection.send(Uint8Array.of(code, type, ...rest));
      await room.leave();
    }
    bystander.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => bystander.seen()![0]).toBeGreaterThan(0);
  });

  // Last, since it ends the server.
  it('tells the players why it shuts down, and does not wait for those who are away', async () => {
    const { join } = serve({ shutdownReason: 'back in a minute' });
    const [present, away] = [await join(), await join()];
    await away.cut();
    await server.gracefullyShutdown(false);
    await eventually(present.error).toMatchObject({
      fault: 'closed',
      message: 'predict: back in a minute',
    });
  });
});
