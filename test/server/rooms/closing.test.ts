import { firstValueFrom, mergeMap, NEVER, type Observable, skip } from 'rxjs';
import type { RoomServer } from 'tickstream/server';
import { expect, it } from 'vitest';
import { duel } from '../../net/duel';
import { eventually } from '../../net/real-time';
import { record } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { meet, serve } from '../signaling/lobby-rig';
import { open, serveDuel } from '../server-rig';

type Rooms = RoomServer<unknown>;

const ofRooms = (name: 'status$' | 'state$' | 'stats$') => (rooms: Rooms) =>
  rooms.room$.pipe(mergeMap(({ room }): Observable<unknown> => room[name]));

it.each<[string, (rooms: Rooms) => Observable<unknown>]>([
  ['room$', (rooms) => rooms.room$],
  ['stats$', (rooms) => rooms.stats$],
  ["a room's first status", ofRooms('status$')],
  ["a room's next status", (rooms) => ofRooms('status$')(rooms).pipe(skip(1))],
  ["a room's state$", ofRooms('state$')],
  ["a room's stats$", ofRooms('stats$')],
])('closes from inside %s, and tells the player why', async (_, streamOf) => {
  const uncaught = collectUncaught();
  const { rooms, join } = await serveDuel();
  streamOf(rooms).subscribe(() => void rooms.close('bye'));
  const { states } = join('a');
  await eventually(() => states.error).toMatchObject({ fault: 'closed', message: 'predict: bye' });
  await rooms.close();
  expect(await uncaught()).toEqual([]);
});

it.each(['create', 'step'])('closes from inside failure$, when %s throws', async (rule) => {
  const uncaught = collectUncaught();
  const { rooms, join } = await serveDuel({}, { ...duel, [rule]: () => JSON.parse('') });
  rooms.failure$.subscribe(() => void rooms.close());
  const { states } = join('a');
  await eventually(() => states.error).toMatchObject({ fault: 'failed' });
  await rooms.close();
  expect(await uncaught()).toEqual([]);
});

it('closes from inside refusal$, while other requests wait for a hook', async () => {
  const uncaught = collectUncaught();
  let waiting = 0;
  const { rooms, join } = await serveDuel({
    authenticate: ({ name }) => name !== 'denied' && (waiting++, firstValueFrom(NEVER)),
  });
  const closings = new Set<Promise<void>>();
  rooms.refusal$.subscribe(() => closings.add(rooms.close('bye')));
  const players = [join('a'), join('b')];
  await eventually(() => waiting).toBe(2);
  await open(`${rooms.url}/denied`);
  for (const { states } of players) {
    await eventually(() => states.error).toMatchObject({ message: 'predict: bye' });
  }
  expect(closings).toEqual(new Set([rooms.close()]));
  await rooms.close();
  expect(await uncaught()).toEqual([]);
});

it('opens no room after closing from the end of one that made way', async () => {
  const { rooms, opened, join } = await serveDuel({ limits: { rooms: 1 }, linger: 60_000 });
  (await open(`${rooms.url}/a`)).close();
  opened.values[0]!.room.status$.subscribe({ complete: () => void rooms.close('bye') });
  const { states } = join('b');
  await eventually(() => states.error).toMatchObject({ message: 'predict: bye' });
  await rooms.close();
});

it('closes a server of meetings from inside its refusal$', async () => {
  const uncaught = collectUncaught();
  const { server, url } = await serve();
  const host = await meet(url);
  const guests = record('guest$' in host.peers ? host.peers.guest$ : NEVER);
  server.refusal$.subscribe(() => void server.close('bye'));
  (await open(url)).send(new Uint8Array());
  await eventually(() => guests.error).toMatchObject({ message: 'meetPeers: bye' });
  await server.close();
  expect(await uncaught()).toEqual([]);
});
