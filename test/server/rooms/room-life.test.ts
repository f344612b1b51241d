import { firstValueFrom, NEVER, Subject } from 'rxjs';
import { NetError } from 'tickstream/net';
import { type RoomRequest, servePeers, serveRooms } from 'tickstream/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { eventually } from '../../net/real-time';
import { record } from '../../support/loops';
import { tally } from '../fixtures/tally';
import { open } from '../server-rig';
import { serveTally } from '../tally-rig';

const query = ({ url }: { url: string }, key: string) => new URL(url).searchParams.get(key);

describe('settings', () => {
  it('gives each room those that the hook chooses for its opener', async () => {
    const { join } = await serveTally({
      authenticate: (request) => query(request, 'user'),
      settings: async ({ name, user }) => ({ map: user === 'ada' ? name : 'field' }),
    });
    const players = [await join('cave?user=ada').ready(), await join('other?user=bo').ready()];
    players.push(await join('cave?user=cy').ready());
    expect(players.map(({ seen }) => seen()!.map)).toEqual(['cave', 'field', 'cave']);
  });

  it('opens one room for two clients who wait for the hook together', async () => {
    const answer = new Subject<{ map: string }>();
    const settings = vi.fn<() => Promise<{ map: string }>>(() => firstValueFrom(answer));
    const authenticate = vi.fn<() => boolean>(() => true);
    const { join, opened } = await serveTally({ settings, authenticate });
    const players = [join('a'), join('a')];
    await eventually(() => authenticate.mock.calls.length).toBe(2);
    answer.next({ map: 'cave' });
    for (const player of players) await eventually(player.scores).toEqual([0, 0]);
    expect([settings.mock.calls.length, opened.pluck('name')]).toEqual([1, ['a']]);
  });

  it('does not refuse one client for what the hook said of another', async () => {
    const verdict = new Subject<void>();
    const authenticate = vi.fn<(request: { url: string }) => string | null>((request) =>
      query(request, 'user'),
    );
    async function settings({ user }: RoomRequest) {
      if (user === 'ada') return { map: 'cave' };
      await firstValueFrom(verdict);
      throw new NetError('denied', 'guests open no rooms');
    }
    const { join } = await serveTally({ settings, authenticate });
    const guest = join('a?user=guest');
    await eventually(() => verdict.observed).toBe(true);
    const ada = join('a?user=ada');
    await eventually(() => authenticate.mock.calls.length).toBe(2);
    verdict.next();
    await eventually(guest.error).toMatchObject({ message: 'predict: guests open no rooms' });
    expect((await ada.ready()).seen()!.map).toBe('cave');
  });

  it('has a client try again after the hook has hung or thrown', async () => {
    const answers = [() => firstValueFrom(NEVER), () => JSON.parse('{'), () => ({ map: 'cave' })];
    const { rooms, join } = await serveTally({
      hookTimeout: 50,
      settings: () => answers.shift()!(),
    });
    const refusals = record(rooms.refusal$);
    expect((await join('a').ready()).seen()!.map).toBe('cave');
    expect(refusals.values).toMatchObject([
      { fault: 'timeout', cause: { message: 'no answer in 50 ms' } },
      { fault: 'timeout', cause: expect.any(SyntaxError) },
    ]);
  });

  it('reports settings that the game does not take', async () => {
    const { join, messages } = await serveTally({ settings: () => ({ map: 'moon' }) });
    await eventually(join('a').error).toMatchObject({ fault: 'failed' });
    expect(messages()).toEqual([expect.stringContaining('there is no such map')]);
    await expect(serveRooms(tally, { port: 0, settings: { map: 'moon' } })).rejects.toThrow(
      /^serveRooms: the settings were refused.*no such map/,
    );
  });
});

describe('authenticate', () => {
  it("gives a profile that wins over the client's", async () => {
    const { join, opened } = await serveTally({
      authenticate: (request) => !query(request, 'key') || { user: 7, profile: { name: 'Ada' } },
    });
    await join('a?key=1', { profile: { name: 'Impostor' } }).ready();
    const { seen } = await join('a', { profile: { name: 'Bo' } }).ready();
    expect(seen()!.players).toMatchObject([
      { name: 'Ada', source: 'server' },
      { name: 'Bo', source: 'client' },
    ]);
    const { players } = await firstValueFrom(opened.values[0]!.room.stats$);
    expect(players.map(({ user }) => user)).toEqual(['7', undefined]);
  });

  it.each([
    [{ user: undefined, profile: { name: 'Ada' } }],
    [{ user: 0 }],
    [{ profile: undefined }],
    [{ user: 'ada', expired: true }],
    [{ user: { id: 'ada' } }],
  ])('denies %j', async (answer) => {
    const { rooms, join, opened } = await serveTally({ authenticate: () => answer as never });
    record(rooms.refusal$);
    await eventually(join('a').error).toMatchObject({ fault: 'denied' });
    expect(opened.values).toEqual([]);
  });

  it('reports a profile that is no plain data, and lets the room end', async () => {
    const { rooms, join, messages } = await serveTally({
      authenticate: () => ({ user: 'ada', profile: { name: (() => 'Ada') as never } }),
    });
    await eventually(join('a').error).toMatchObject({ fault: 'denied' });
    expect(messages()).toEqual([expect.stringContaining('profile')]);
    await rooms.drain();
  });

  it('gives no profile under servePeers, which denies the object', async () => {
    const server = await servePeers({ port: 0, authenticate: () => ({ user: 'ada' }) as never });
    onTestFinished(() => server.close());
    const refusals = record(server.refusal$);
    await open(`${server.url}/a`);
    await eventually(() => refusals.values).toMatchObject([{ cause: expect.any(TypeError) }]);
  });
});

it('gives the result to players and spectators, and frees the name', async () => {
  const { join, opened } = await serveTally({ spectators: 1 });
  const clients = [await join('a').ready(), await join('a', { spectate: true }).ready()];
  await eventually(join('a', { spectate: true }).error).toMatchObject({ fault: 'full' });
  await clients[0]!.score(3);
  await eventually(clients[1]!.scores).toEqual([3, undefined]);

  opened.values[0]!.room.end({ winner: 0 });
  for (const { results } of clients)
    await eventually(() => results.values).toEqual([{ winner: 0 }]);
  expect((await join('a').ready()).scores()).toEqual([0, undefined]);
});

describe('drain', () => {
  it('opens no new room, takes a player back, and resolves when the match ends', async () => {
    const settings = vi.fn<() => { map: string }>(() => ({ map: 'field' }));
    const { rooms, join, opened } = await serveTally({ settings });
    const player = await join('a').ready();
    await player.score(2);
    const onDrained = vi.fn<() => void>();
    void rooms.drain().then(onDrained);

    await eventually(join('b', { timeout: 1000 }).error).toMatchObject({
      fault: 'closed',
      message: expect.stringContaining('opens no new room'),
    });
    player.cut();
    await player.score(1);
    await eventually(player.scores).toEqual([3, undefined]);
    expect([opened.pluck('name'), settings.mock.calls.length]).toEqual([['a'], 1]);
    expect(onDrained).not.toHaveBeenCalled();

    opened.values[0]!.room.end('done');
    await eventually(() => onDrained.mock.calls.length).toBe(1);
  });

  it('gives the result to a player who was cut off at the end', async () => {
    const { rooms, join, opened } = await serveTally();
    const player = await join('a').ready();
    void rooms.drain();
    player.cut();
    opened.values[0]!.room.end('done');
    await eventually(() => player.results.values).toEqual(['done']);
    expect(opened.pluck('name')).toEqual(['a']);
  });

  it('waits neither for a lingering room nor for spectators', async () => {
    const { rooms, join } = await serveTally({ linger: 600_000, spectators: 1 });
    (await open(`${rooms.url}/lingering`)).close();
    const [player, spectator] = [
      await join('a').ready(),
      await join('a', { spectate: true }).ready(),
    ];
    const drained = rooms.drain();
    player.match.dispose();
    await drained;
    await eventually(spectator.error).toMatchObject({ fault: 'closed' });
  });

  it('resolves when the server closes', async () => {
    const { rooms, join } = await serveTally();
    await join('a').ready();
    const drained = rooms.drain();
    await rooms.close();
    await expect(drained).resolves.toBeUndefined();
  });
});
