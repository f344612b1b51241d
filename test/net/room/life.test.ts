import { filter } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { record } from '../../support/loops';
import { LINKS, openMarket } from './market-rig';

describe('room.end', () => {
  test.each(Object.entries(LINKS))(
    'gives everyone the last events and the result over a %s link',
    (_, link) => {
      const rig = openMarket({ spectators: 1, spectatorDelay: 10_000 });
      const clients = [rig.join(link), rig.join(link), rig.join(link, { spectate: true })];
      rig.run(1500);
      rig.room.event$.pipe(filter(({ event }) => event.key === 'checkmate')).subscribe(() => {
        rig.room.end({ winner: 0 });
        rig.room.dispose();
      });
      clients[1]!.route.set({ partitioned: true });
      clients[1]!.route.cut();
      const outcome = record(clients[0]!.match.send('say', 'checkmate'));
      rig.run(1000);
      clients[1]!.route.set({ partitioned: false });
      rig.run(12_000);
      for (const client of clients) {
        expect(client.results.values).toEqual([{ winner: 0 }]);
        expect(client.tally()).toEqual(['checkmate']);
        expect(client.states).toMatchObject({ completed: true, error: undefined });
      }
      expect(outcome.pluck('status')).toEqual(['applied']);
      // The tick in which a subscriber ended the room was finished first.
      expect(rig.state().said).toEqual(['checkmate']);
      expect(record(rig.room.result$).values).toEqual([{ winner: 0 }]);
    },
  );

  test("leaves a client on the room's last state, and not on its own prediction", () => {
    const rig = openMarket();
    const ann = rig.join();
    ann.move = 1;
    rig.run(1010);
    rig.room.end('draw');
    rig.run(200);
    expect(ann.state()).toEqual({ ...rig.state(), password: '' });
  });

  test('refuses a result that cannot be sent, and the room plays on', () => {
    const rig = openMarket();
    expect(() => rig.room.end(new Map())).toThrow('room.end: result must be plain data');
    rig.run(100);
    expect(rig.state().tick).toBeGreaterThan(4);
  });
});

test('room.kick frees the seat, gives the reason and refuses the token', () => {
  const rig = openMarket();
  const ann = rig.join();
  rig.run(500);
  rig.room.kick(1);
  rig.room.kick(0, 'no shouting');
  rig.run(200);
  const reloaded = rig.join({}, { token: ann.seats.values.at(-1)!.token });
  rig.run(200);
  for (const { states } of [ann, reloaded])
    expect(states.error).toMatchObject({ fault: 'kicked', message: 'predict: no shouting' });
  expect(rig.state().traders).toEqual([]);
  expect(() => rig.room.kick(3)).toThrow('room.kick: seat must be');
});

test('a locked room refuses new players, but not its own or a spectator', () => {
  const rig = openMarket({ spectators: 1 });
  const ann = rig.join();
  rig.run(500);
  rig.room.locked = true;
  ann.route.cut();
  const [bob, fan] = [rig.join(), rig.join({}, { spectate: true })];
  rig.run(1000);
  expect(bob.states.error).toMatchObject({ fault: 'locked' });
  expect(fan.state().traders).toMatchObject([{ seat: 0, connected: true }]);
  rig.room.locked = false;
  rig.join();
  rig.run(500);
  expect(rig.state().traders).toHaveLength(2);
  expect(() => (rig.room.locked = 1 as never)).toThrow('room: locked must be');
});
