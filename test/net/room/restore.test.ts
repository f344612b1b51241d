import { readFileSync } from 'node:fs';
import { createLoop } from 'tickstream';
import { host } from 'tickstream/net';
import { SaveError, verifyReplay } from 'tickstream/sim';
import { describe, expect, test } from 'vitest';
import { record } from '../../support/loops';
import { market } from './fixtures/market';
import { LINKS, openMarket, PASSWORD } from './market-rig';

const FIXTURE = readFileSync(new URL('fixtures/room-1.txt', import.meta.url), 'utf8');
/** The secret of seat 0 in the fixture. */
const FIXTURE_TOKEN = '3af42b34aea33afddf1ef56a4a5a3c2e';

describe.each(Object.entries(LINKS))('over a %s link', (_, link) => {
  test('a suspended room goes on with its seats, events, commands and recording', () => {
    const rig = openMarket({ record: true, spectators: 1 });
    const [ann, bob, fan] = [rig.join(link), rig.join(link), rig.join(link, { spectate: true })];
    rig.run(1500);
    rig.room.locked = true;
    ann.match.send('buy', null);
    rig.run(600);
    rig.room.send('say', 'before');
    rig.run(17);
    const inFlight = record(ann.match.send('say', 'in flight'));
    const text = rig.room.suspend();
    rig.run(1000);
    const meanwhile = record(ann.match.send('say', 'meanwhile'));
    rig.restart(text);
    expect(record(rig.room.status$).values).toEqual(['occupied']);
    ann.move = 1;
    rig.run(4000);
    ann.move = 0;
    rig.run(1000);

    const said = ['before', 'in flight', 'meanwhile'];
    expect(rig.state()).toMatchObject({ said, password: PASSWORD });
    expect([...inFlight.pluck('status'), ...meanwhile.pluck('status')]).toEqual([
      'applied',
      'applied',
    ]);
    for (const client of [ann, bob]) {
      expect(client.tally()).toEqual(said);
      expect(client.state().traders).toEqual(rig.state().traders);
      expect(new Set(client.seats.values.map(({ seat, lapses }) => `${seat} ${lapses}`)).size).toBe(
        1,
      );
      expect(text).not.toContain(client.seats.values[0]!.token.split('.')[0]);
    }
    const trader = rig.state().traders.find(({ seat }) => seat === ann.seats.values[0]!.seat)!;
    expect(trader.coins).toBe(1);
    expect(trader.x).toBeGreaterThan(10);
    expect(fan.state().said).toEqual(said);
    expect(rig.room.locked).toBe(true);
    const verdict = verifyReplay(market, rig.room.replay());
    expect([verdict.ticks, verdict.mismatch]).toEqual([rig.state().tick, undefined]);
  });

  test.each([300, 4000])(
    'a save that is %i ms old takes back what followed it, twice over',
    (age) => {
      const rig = openMarket();
      const ann = rig.join(link);
      rig.run(1000);
      ann.match.send('say', 'kept');
      rig.run(800);
      const text = rig.room.save();
      for (const round of [1, 2]) {
        for (const line of ['a', 'b', 'c']) rig.room.send('say', `lost ${round}${line}`);
        rig.run(age);
        rig.crash();
        rig.restart(text);
        // This event comes before the client does, under a number that the client has already read.
        rig.room.send('say', `new ${round}`);
        rig.run(2500);
        ann.match.send('say', `own ${round}`);
        ann.move = round;
        rig.run(600);
        ann.move = 0;
        rig.run(800);
        expect(rig.state().said).toEqual(['kept', `new ${round}`, `own ${round}`]);
        expect(ann.tally()).toEqual(rig.state().said);
        expect(ann.state()).toMatchObject({ said: rig.state().said, traders: rig.state().traders });
        expect(rig.state().traders[0]!.x).toBeGreaterThan(3);
        expect(ann.state().tick - rig.state().tick).toBeLessThan(25);
      }
      expect(ann.seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
    },
  );
});

test.each([false, true])(
  'a newcomer to a restored room has the lost events taken back too (spectator: %s)',
  (spectate) => {
    const rig = openMarket({ spectators: 1 });
    rig.join();
    const watcher = spectate ? rig.join(undefined, { spectate }) : undefined;
    rig.run(500);
    rig.room.send('say', 'kept');
    rig.run(300);
    const text = rig.room.save();
    const client = watcher ?? rig.join();
    const kept = spectate ? ['kept'] : [];
    rig.run(500);
    rig.room.send('say', 'lost');
    rig.run(300);
    expect(client.tally()).toEqual([...kept, 'lost']);
    rig.crash();
    rig.restart(text);
    rig.run(1500);
    rig.room.send('say', 'new');
    rig.run(300);
    expect(client.tally()).toEqual([...kept, 'new']);

    // A later break, in which the seat lapses, takes back nothing that has happened since.
    client.route.set({ partitioned: true });
    rig.run(36_000);
    client.route.set({ partitioned: false });
    rig.run(3000);
    expect([client.tally(), client.events.error]).toEqual([[...kept, 'new'], undefined]);
  },
);

test('a client that misses one restored room is still brought into line by the next', () => {
  const rig = openMarket();
  const ann = rig.join();
  rig.run(500);
  const first = rig.room.save();
  for (const line of ['lost', 'also lost']) rig.room.send('say', line);
  rig.run(300);
  ann.route.set({ partitioned: true });
  rig.crash();
  rig.restart(first);
  rig.room.send('say', 'new');
  rig.run(1000);
  rig.restart(rig.room.suspend());
  rig.room.end('over');
  ann.route.set({ partitioned: false });
  rig.run(8000);
  expect([ann.tally(), ann.results.values]).toEqual([['new'], ['over']]);
});

test('a page that reloads across a restore reads on from its token', () => {
  const rig = openMarket();
  const ann = rig.join();
  rig.run(500);
  const text = rig.room.save();
  for (const line of ['lost', 'also lost']) rig.room.send('say', line);
  rig.run(300);
  ann.loop.stop();
  rig.crash();
  rig.restart(text);
  rig.room.send('say', 'new');
  const reloaded = rig.join({}, { token: ann.seats.values.at(-1)!.token });
  rig.run(500);
  expect(reloaded.tally()).toEqual(['new']);
  expect(reloaded.seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
});

test('a newcomer to a seat that was given up just before the save is not taken for its holder', () => {
  const rig = openMarket();
  rig.join({}, { profile: { name: 'Ann', email: '' } }).match.send('note', 'private');
  rig.run(500);
  rig.room.kick(0);
  rig.restart(rig.room.suspend());
  rig.loop.stop();
  const bob = rig.join({}, { profile: { name: 'Bob', email: '' } });
  rig.run(300);
  // The room is saved again before the game has seen the newcomer, or their profile.
  rig.restart(rig.room.suspend());
  rig.run(1000);
  expect(rig.state().traders).toMatchObject([{ seat: 0, name: 'Bob' }]);
  expect(bob.bytes()).not.toContain('private');
});

test('format 1 opens, with its seats, tokens, events and recording', () => {
  const rig = openMarket({ restore: FIXTURE, record: true, settings: undefined as never });
  const ann = rig.join({}, { token: `${FIXTURE_TOKEN}.1`, user: 'ann' });
  rig.run(500);
  expect(rig.state()).toMatchObject({
    password: PASSWORD,
    said: ['read', 'unread ✓'],
    traders: [
      { seat: 0, name: 'Änn', coins: 1, connected: true },
      { seat: 1, name: 'Bob', source: 'server', coins: 2, connected: false },
    ],
  });
  expect(ann.tally()).toEqual(['unread ✓']);
  expect(rig.room.locked).toBe(true);
  const verdict = verifyReplay(market, rig.room.replay());
  expect([verdict.ticks, verdict.mismatch]).toEqual([rig.state().tick, undefined]);
});

describe('restore', () => {
  const restore = (text: string, game = market) =>
    host(game, { loop: createLoop({ hz: 60 }), restore: text });

  test('opens a save that a store has laid out anew', () => {
    const reversed = (_: string, value: unknown) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const text = `\ufeff${JSON.stringify(JSON.parse(FIXTURE), reversed, 2).replaceAll('\n', '\r\n')}`;
    const room = restore(text);
    expect(room.locked).toBe(true);
    room.dispose();
  });

  test.each([
    ['', 'the text is empty'],
    [FIXTURE.slice(0, 500), 'the text is not valid JSON'],
    [
      FIXTURE.replace('"seed":1', '"seed":2'),
      'the save is damaged: its contents do not match its checksum',
    ],
    [FIXTURE.replace('"format":1', '"format":2'), 'format 2 needs a newer tickstream'],
    ['{"save":"tickstream"}', 'the text is from match.save()'],
  ])('refuses bad text %#', (text, cause) => {
    expect(() => restore(text)).toThrow(SaveError);
    expect(() => restore(text)).toThrow(`host (restore): ${cause}`);
  });

  test('refuses the save of another version of the game', () => {
    expect(() => restore(FIXTURE, { ...market, version: 2 })).toThrow(
      /^host \(restore\): .*version/,
    );
  });
});
