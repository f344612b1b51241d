import { firstValueFrom, NEVER, Subject } from 'rxjs';
import { type RoomStore, serveRooms, type ServeRoomsOptions } from 'tickstream/server';
import { describe, expect, it, vi } from 'vitest';
import { eventually } from '../../net/real-time';
import { tally, type TallyTypes } from '../fixtures/tally';
import { createMemoryStore, serveTally } from '../tally-rig';

/** A server that has stopped in the middle of a match in room 'a', whose player is still trying. */
async function stopInMidMatch(options: ServeRoomsOptions<TallyTypes> = {}) {
  const { texts, store } = createMemoryStore();
  const { rooms, port, join } = await serveTally({ store, ...options });
  const player = await join('a', { profile: { name: 'Ada' } }).ready();
  await player.score(5);
  await rooms.close();
  return { texts, store, port, player };
}

describe('a restart', () => {
  it.each([
    ['at the start', true],
    ['when it is asked for', false],
  ])('restores a room %s, with its settings, and forgets it at its end', async (_, hasList) => {
    const { texts, store, port, player } = await stopInMidMatch({ settings: { map: 'cave' } });
    const settings = vi.fn<() => { map: string }>(() => ({ map: 'field' }));
    const unlisted = { ...store, list: undefined };
    const next = await serveTally({ port, store: hasList ? store : unlisted, settings });
    await player.score(1);
    await eventually(player.seen).toEqual({
      map: 'cave',
      players: [{ name: 'Ada', source: 'client', score: 6 }, null],
    });
    expect(player.seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
    expect([next.opened.pluck('name'), next.messages(), settings.mock.calls]).toEqual([
      ['a'],
      [],
      [],
    ]);

    next.opened.values[0]!.room.end('done');
    await eventually(() => texts.size).toBe(0);
  });

  it('forgets a match that nobody comes back to', async () => {
    const { texts, store } = await stopInMidMatch();
    const { opened } = await serveTally({ store, reconnectWindow: 50, linger: 0 });
    await eventually(() => [texts.size, opened.pluck('name')]).toEqual([0, ['a']]);
  });

  it('keeps a match through a second restart that nobody saw', async () => {
    const { store, port, player } = await stopInMidMatch();
    const between = await serveTally({ store });
    await firstValueFrom(between.rooms.room$);
    await between.rooms.close();
    await serveTally({ port, store });
    await player.score(1);
    await eventually(player.scores).toEqual([6, undefined]);
  });

  it('leaves a save in the store when there is no space for its room', async () => {
    const { texts, store } = await stopInMidMatch();
    texts.set('b', texts.get('a')!);
    const { messages } = await serveTally({ store, limits: { rooms: 1 } });
    await eventually(messages).toEqual([
      expect.stringMatching(/"b".*stays in the store.*too many rooms/),
    ]);
    expect([...texts.keys()]).toEqual(['a', 'b']);
  });
});

describe.each([
  ['a damaged save', (text: string) => text.slice(0, -20), tally],
  ['a save of another version', (text: string) => text, { ...tally, version: 2 }],
])('%s', (_, change, game) => {
  it('is reported and kept, and its name is refused', async () => {
    const { texts, store } = await stopInMidMatch();
    const text = change(texts.get('a')!);
    texts.set('a', text);
    const { rooms, join, failures, opened } = await serveTally({ store, saveInterval: 5 }, game);
    await eventually(join('a').error).toMatchObject({ fault: 'failed' });
    await rooms.close();
    expect(failures.values[0]).toMatchObject({
      name: 'a',
      error: {
        message: expect.stringContaining('stays in the store'),
        cause: { name: 'SaveError' },
      },
    });
    expect([opened.values, texts.get('a')]).toEqual([[], text]);
  });
});

describe('a store in trouble', () => {
  it('opens no room over a save that it cannot load', async () => {
    const { store, port, player } = await stopInMidMatch();
    const slips: ((name: string) => unknown)[] = [
      () => Promise.reject(new Error('down')),
      () => new Promise((resolve) => setTimeout(resolve, 100)),
      () => 7,
    ];
    const load = (name: string) => (slips.shift() ?? store.load)(name) as string;
    const list = () => Promise.reject(new Error('down'));
    const { messages } = await serveTally({
      port,
      hookTimeout: 50,
      store: { ...store, load, list },
    });
    await player.score(1);
    await eventually(player.scores).toEqual([6, undefined]);
    expect(new Set(messages())).toEqual(
      new Set([
        'serveRooms: the store could not list its rooms: down',
        'serveRooms: the store could not load room "a": down',
        'serveRooms: the store could not load room "a": no answer in 50 ms',
        `serveRooms: the store could not load room "a": load's result must be a string, got 7`,
      ]),
    );
  });

  it('plays on through failed writes, and repeats a deletion until it works', async () => {
    const { texts, store } = createMemoryStore();
    let isDown = false;
    const orFail = (write: () => unknown) => (isDown ? JSON.parse('{') : write());
    const flaky: RoomStore = {
      ...store,
      save: (name, text) => orFail(() => store.save(name, text)),
      delete: (name) => orFail(() => store.delete(name)),
    };
    const { join, opened, messages } = await serveTally({ store: flaky, saveInterval: 20 });
    const player = await join('a').ready();
    await eventually(() => texts.size).toBe(1);
    isDown = true;
    await eventually(() => messages().at(-1)).toContain('could not save room "a"');
    await player.score(4);
    opened.values[0]!.room.end('done');
    await eventually(() => messages().at(-1)).toContain('could not delete room "a"');

    // The stale save does not bring the ended match back.
    const next = await join('a').ready();
    expect(next.scores()).toEqual([0, undefined]);
    opened.values[1]!.room.end('done');
    isDown = false;
    await eventually(() => texts.size).toBe(0);
  });

  it('lets no slow save land after the deletion, and keeps only the newest write', async () => {
    const { texts, store } = createMemoryStore();
    const gate = new Subject<void>();
    const save = vi.fn<RoomStore['save']>((name, text) =>
      firstValueFrom(gate).then(() => store.save(name, text)),
    );
    const remove = vi.fn<RoomStore['delete']>((name) => store.delete(name));
    const slow = { ...store, save, delete: remove };
    const { join, opened, messages } = await serveTally({
      store: slow,
      saveInterval: 5,
      hookTimeout: 100,
    });
    await join('a').ready();
    await eventually(messages).toEqual([expect.stringContaining('no answer in 100 ms')]);
    opened.values[0]!.room.end('done');
    expect(remove).not.toHaveBeenCalled();
    gate.next();
    await eventually(() => remove.mock.calls).toEqual([['a']]);
    expect([texts.size, save.mock.calls.length]).toEqual([0, 1]);
  });

  it('closes though the last save hangs, and says which match is at risk', async () => {
    const store = { ...createMemoryStore().store, save: () => firstValueFrom(NEVER) };
    const { rooms, join, messages } = await serveTally({ store, hookTimeout: 50 });
    await join('a').ready();
    await rooms.close();
    expect(messages()).toContain(
      'serveRooms: the store has not confirmed the last change to room "a"',
    );
  });
});

it.each<[object, string]>([
  [{ store: { load() {}, save() {} } }, 'store.delete must be a function'],
  [{ store: 'saves' }, 'store must be an object'],
  [{ saveInterval: 0 }, 'saveInterval must be a positive number'],
  [{ restore: 'text' }, 'restore'],
])('refuses %o', async (options, message) => {
  await expect(serveRooms(tally, { port: 0, ...options })).rejects.toThrow(message);
});
