// Importing Colyseus changes globals, so this file has a process of its own.
import { matchMaker, Room } from '@colyseus/core';
import type { Room as SdkRoom } from '@colyseus/sdk';
import { firstValueFrom } from 'rxjs';
import { colyseusRoom, type ColyseusRoomOptions, connectColyseus } from 'tickstream/colyseus';
import { NetError } from 'tickstream/net';
import { afterAll, describe, expect, it } from 'vitest';
import { eventually } from '../../net/real-time';
import { tally, type TallyTypes } from '../../server/fixtures/tally';
import { createMemoryStore, joinTally, type TallyOptions } from '../../server/tally-rig';
import { record } from '../../support/loops';
import { startColyseus } from '../colyseus-rig';

const { server, client, define } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

const enter = (join: () => Promise<SdkRoom>, options?: TallyOptions) =>
  joinTally(connectColyseus(client, join), options);

function serve(options: ColyseusRoomOptions<TallyTypes> = {}, Base = Room) {
  const Class = colyseusRoom(tally, Base, options);
  const { name, listed } = define(Class);
  const [opened, failures] = [record(Class.room$), record(Class.failure$)];
  const roomId = () => opened.values[0]!.name;
  return {
    Class,
    name,
    listed,
    opened,
    failures,
    roomId,
    room: () => opened.values[0]!.room,
    search: (joinOptions = {}, own?: TallyOptions) =>
      enter(() => client.joinOrCreate(name, joinOptions), own),
    byId: (own?: TallyOptions) => enter(() => client.joinById(roomId()), own),
  };
}

it("applies each player's and server's command once, across a break", async () => {
  const { search, room } = serve();
  const player = await search().ready();
  const sent = [player.score(1)];
  player.cut();
  sent.push(player.score(2));
  await Promise.all(sent);
  expect(await firstValueFrom(room().send('bonus', 10))).toMatchObject({ status: 'applied' });
  expect(await firstValueFrom(player.match.send('score', 0.5))).toMatchObject({
    status: 'refused',
  });
  await eventually(player.scores).toEqual([13, undefined]);
});

describe('settings', () => {
  it("come from the room's options, beside an onCreate of the user's", async () => {
    const created: unknown[] = [];
    class Own extends colyseusRoom(tally, Room, { settings: async ({ map }) => ({ map }) }) {
      override onCreate(options: unknown) {
        created.push(options);
      }
    }
    const { name } = define(Own);
    const player = await enter(() => client.create(name, { map: 'cave' })).ready();
    expect([player.seen()!.map, created]).toEqual(['cave', [{ map: 'cave' }]]);
  });

  it('leave no room behind when they are refused, and tell only a NetError', async () => {
    const { search, listed, failures } = serve({
      settings({ map }) {
        if (map === 'vault') throw new NetError('denied', 'the vault is shut');
        return { map };
      },
    });
    const errors = [search({ map: 'moon' }).error, search({ map: 'vault' }).error];
    await eventually(() => errors.map((error) => error())).toMatchObject([
      { fault: 'denied', message: expect.stringMatching(/does not take these settings$/) },
      { fault: 'denied', message: expect.stringMatching(/the vault is shut$/) },
    ]);
    expect([await listed(), failures.values.length]).toEqual([[], 1]);
  });
});

it("takes a profile from onAuth, and otherwise the client's", async () => {
  class Guarded extends Room {
    static override onAuth = async (_: string, { id }: { id?: string }) =>
      id ? { id, profile: { name: 'Ada' }, password: 'secret' } : true;
  }
  const { search } = serve({}, Guarded);
  await search({ id: 'ada' }, { profile: { name: 'Impostor' } }).ready();
  const { seen } = await search({}, { profile: { name: 'Bo' } }).ready();
  expect(seen()!.players).toMatchObject([
    { name: 'Ada', source: 'server' },
    { name: 'Bo', source: 'client' },
  ]);
});

describe('spectators', () => {
  const spectate = { spectate: true };

  it('watch a full room up to their limit, while searches pass it by', async () => {
    const { search, byId, opened, listed } = serve({ spectators: 1 });
    const players = await Promise.all([search().ready(), search().ready(), search().ready()]);
    expect(opened.values).toHaveLength(2);
    expect(players.map(({ seats }) => seats.values[0]!.seat).sort((a, b) => a - b)).toEqual([
      0, 0, 1,
    ]);
    await search().ready();

    await eventually(byId().error).toMatchObject({ fault: 'full' });
    await eventually(listed).toMatchObject([{ clients: 2 }, { clients: 2 }]);
    const spectator = await byId(spectate).ready();
    expect(spectator.scores()).toEqual([0, 0]);
    await eventually(byId(spectate).error).toMatchObject({ fault: 'full' });

    spectator.match.dispose();
    await eventually(listed).toMatchObject([
      { clients: 2, maxClients: 2, private: true },
      { clients: 2 },
    ]);
    await byId(spectate).ready();
  });

  it("take no player's place, and come back to their room after a break", async () => {
    const { search, byId, opened } = serve({ spectators: 2 });
    await search().ready();
    const spectators = [await byId(spectate).ready(), await search({}, spectate).ready()];
    const player = await search().ready();
    for (const { cut } of spectators) cut();
    await player.score(2);
    for (const { scores } of spectators) await eventually(scores).toEqual([0, 2]);
    expect(opened.values).toHaveLength(1);
  });

  it("are kept out by Colyseus's own lock", async () => {
    const { search, byId, roomId } = serve({ spectators: 1 });
    await search().ready();
    await matchMaker.getLocalRoomById(roomId()).lock();
    await eventually(byId(spectate).error).toMatchObject({ fault: 'full' });
  });
});

it('gives the result to all, even a player who was cut off, and then ends the room', async () => {
  const { search, byId, room, listed } = serve({ spectators: 1 });
  const clients = [
    await search().ready(),
    await search().ready(),
    await byId({ spectate: true }).ready(),
  ];
  clients[0]!.cut();
  room().end({ winner: 1 });
  for (const { results } of clients)
    await eventually(() => results.values).toEqual([{ winner: 1 }]);
  await eventually(listed).toEqual([]);
});

it("frees a kicked player's place", async () => {
  const { search, room, listed, opened } = serve();
  const [, rude] = [await search().ready(), await search().ready()];
  room().kick(1, 'be kind');
  await eventually(rude.error).toMatchObject({
    fault: 'kicked',
    message: expect.stringContaining('be kind'),
  });
  await eventually(listed).toMatchObject([{ clients: 1, locked: false }]);
  await search().ready();
  expect(opened.values).toHaveLength(1);
});

it('tells the matchmaker of a lock, which lets players back and spectators in', async () => {
  const { search, byId, room, opened } = serve({ spectators: 1 });
  const player = await search().ready();
  room().locked = true;
  await search().ready();
  expect(opened.values).toHaveLength(2);
  const spectator = await byId({ spectate: true }).ready();
  spectator.match.dispose();
  await eventually(async () => (await firstValueFrom(room().stats$)).spectators).toBe(0);
  await eventually(byId().error).toMatchObject({ fault: expect.stringMatching(/locked|full/) });
  player.cut();
  await player.score(1);

  await search().ready();
  room().locked = false;
  expect((await search().ready()).scores()).toEqual([1, 0]);
});

it('creates no room while it drains, and lets a player come back', async () => {
  const { Class, name, search, room, listed } = serve();
  const player = await search().ready();
  const drained = Class.drain();
  await expect(client.create(name)).rejects.toThrow('opens no new room');
  player.cut();
  await player.score(1);
  room().end('done');
  await drained;
  await eventually(listed).toEqual([]);
});

describe('restore', () => {
  it('brings back players and spectators who waited while the matchmaker had no such room', async () => {
    const { store } = createMemoryStore();
    const before = serve({ store, spectators: 1 });
    const player = await before.search().ready();
    const spectator = await before.byId({ spectate: true }).ready();
    await player.score(4);
    before.room().locked = true;
    const colyseus = matchMaker.getLocalRoomById(before.roomId());
    colyseus.onBeforeShutdown();
    await eventually(before.listed).toEqual([]);
    // Another process would take the player's search meanwhile, as this one does.
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect(before.opened.values).toHaveLength(1);

    const after = serve({ store, spectators: 1 });
    await after.Class.restore(matchMaker, after.name);
    await player.score(1);
    await eventually(spectator.scores).toEqual([5, undefined]);
    expect([after.roomId(), after.room().locked]).toEqual([before.roomId(), true]);
  });

  it('reports a damaged save, and lists no room for it', async () => {
    const { store, texts } = createMemoryStore();
    texts.set('abc', 'not a save');
    const { Class, name, failures, listed } = serve({ store });
    await Class.restore(matchMaker, name);
    expect(failures.values).toMatchObject([
      { name: 'abc', error: { cause: { name: 'SaveError' } } },
    ]);
    expect([await listed(), texts.size]).toEqual([[], 1]);
  });

  it('needs a store that can list', async () => {
    const { Class, name } = serve();
    await expect(Class.restore(matchMaker, name)).rejects.toThrow('needs the option store');
  });
});
