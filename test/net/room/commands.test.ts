import { formatReplay, parseReplay, verifyReplay } from 'tickstream/sim';
import { describe, expect, test } from 'vitest';
import { record } from '../../support/loops';
import { market } from './fixtures/market';
import { LINKS, openMarket, PASSWORD } from './market-rig';

describe("a player's commands", () => {
  test.each(Object.entries(LINKS))(
    'apply once and in order over a %s link that breaks',
    (_, link) => {
      const rig = openMarket({ record: true });
      const ann = rig.join(link, { profile: { name: 'Ann', email: '' } });
      const lines = Array.from({ length: 30 }, (_, i) => `line ${i}`);
      const outcomes = lines.map((line, i) => {
        const outcome = record(ann.match.send('say', line));
        rig.run(60);
        if (i % 11 === 10) ann.route.cut();
        return outcome;
      });
      rig.run(2500);
      expect(rig.state().said).toEqual(lines);
      expect(ann.state().said).toEqual(lines);
      expect(ann.tally()).toEqual(lines);
      const confirmed = rig.events.values.filter(({ status }) => status === 'confirmed');
      expect(outcomes.map(({ values }) => values)).toEqual(
        confirmed.map(({ tick }) => [{ status: 'applied', tick }]),
      );
      // A command that is late or sent again never shows twice or out of order.
      const shown = ann.states.values.map(({ current }) => current.said);
      expect(shown.filter((said) => said.join() !== lines.slice(0, said.length).join())).toEqual(
        [],
      );
      expect(ann.events.pluck('status')).not.toContain('cancelled');
      const verdict = verifyReplay(market, parseReplay(market, formatReplay(rig.room.replay())));
      expect([verdict.ticks, verdict.mismatch]).toEqual([rig.state().tick, undefined]);
    },
  );

  test.each([30, 60, 144])(
    'are predicted at %i fps, in the tick that the room applies them in',
    (fps) => {
      const rig = openMarket();
      const ann = rig.join({ latency: 100 }, { fps });
      rig.run(1500);
      const from = ann.states.values.length;
      ann.match.send('say', 'hello');
      rig.run(40);
      expect([ann.state().said, rig.state().said]).toEqual([['hello'], []]);
      expect([ann.state().isAuthority, rig.state().isAuthority]).toEqual([false, true]);
      rig.run(500);
      expect(
        new Set(ann.states.values.slice(from).map(({ current }) => current.said.join())),
      ).toEqual(new Set(['hello']));
      expect(ann.events.pluck('status')).toEqual(['predicted', 'confirmed']);
      expect(new Set(ann.events.pluck('tick')).size).toBe(1);
    },
  );

  test('keep their predicted events while they wait out a break', () => {
    const rig = openMarket();
    const ann = rig.join();
    rig.run(600);
    ann.route.set({ partitioned: true });
    ann.route.cut();
    ann.match.send('say', 'hello');
    rig.run(600);
    ann.route.set({ partitioned: false, latency: 150 });
    rig.run(3000);
    expect(ann.events.pluck('status')).toEqual(['predicted', 'confirmed']);
  });

  test('are refused with the reason of the parser, the rules or the room', () => {
    const rig = openMarket();
    const { match } = rig.join();
    const send = match.send.bind(match) as (
      type: string,
      data?: unknown,
    ) => ReturnType<typeof match.send>;
    const sent = [send('say', 5), send('grant', 9), send('buy'), send('buy'), send('buy')].map(
      record,
    );
    rig.run(1000);
    expect(
      sent.map(({ values: [outcome] }) =>
        outcome!.status === 'applied' ? 'applied' : outcome!.reason,
      ),
    ).toEqual([
      'it must be text',
      'only the server can send "grant"',
      'applied',
      'applied',
      'no coins left',
    ]);
    expect(rig.state().traders[0]!.coins).toBe(0);
  });
});

test('room.send applies in the next tick, and is refused once the room has ended', () => {
  const rig = openMarket();
  const ann = rig.join();
  rig.run(500);
  const { tick } = rig.state();
  const [granted, bought] = [record(rig.room.send('grant', 5)), record(rig.room.send('buy', null))];
  rig.run(300);
  expect(granted.values).toEqual([{ status: 'applied', tick: tick + 1 }]);
  expect(bought.values).toEqual([{ status: 'refused', reason: 'only a trader can' }]);
  expect(ann.state().traders[0]!.coins).toBe(7);
  const last = record(rig.room.send('grant', 1));
  rig.room.dispose();
  expect(last.values).toEqual([{ status: 'refused', reason: 'the room has ended' }]);
});

test('the rules learn each profile, its source, and who is connected', () => {
  const rig = openMarket();
  const ann = rig.join({}, { profile: { name: 'Ann', email: '' } });
  rig.run(100);
  const bob = rig.join(
    {},
    { profile: { name: 'Admin', email: '' }, given: { name: 'Bob', email: '' } },
  );
  const bad = rig.join({}, { profile: { name: 5 as never, email: '' } });
  rig.run(300);
  expect(rig.state().traders).toMatchObject([
    { name: 'Ann', source: 'client', connected: true },
    { name: 'Bob', source: 'server', connected: true },
  ]);
  expect(bad.states.error).toMatchObject({
    fault: 'denied',
    message: expect.stringContaining('it must be text'),
  });

  bob.route.set({ partitioned: true });
  rig.run(5500);
  expect(ann.state().traders.map(({ connected }) => connected)).toEqual([true, false]);
  bob.route.set({ partitioned: false });
  rig.run(6000);
  expect(ann.state().traders.map(({ connected }) => connected)).toEqual([true, true]);
});

test('no command, profile or setting reaches a client that the rules do not give it to', () => {
  const rig = openMarket({ spectators: 1 });
  const ann = rig.join({}, { profile: { name: 'Ann', email: 'ann@example.com' } });
  const others = [rig.join(), rig.join({}, { spectate: true })];
  others[1]!.match.follow(0);
  rig.run(300);
  ann.match.send('note', 'sell at dawn');
  ann.match.send('say', 'good evening');
  rig.run(300);
  expect(ann.bytes()).toContain('sell at dawn');
  expect(ann.bytes()).not.toContain(PASSWORD);
  for (const other of others) {
    expect(other.bytes()).toContain('good evening');
    expect(other.bytes()).not.toMatch(new RegExp(`sell at dawn|example.com|${PASSWORD}`));
  }
});
