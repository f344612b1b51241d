import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { record } from '../../support/loops';
import { market } from './fixtures/market';
import { LINKS, openMarket } from './market-rig';

const spectate = true;
const [unwatchable, open] = [{ ...market }, { ...market }];
delete unwatchable.spectatorView;
delete open.spectatorView;
delete open.view;

test('a room admits as many spectators as it was told to, and they take no seat', () => {
  const closed = openMarket();
  const unwanted = closed.join({}, { spectate });
  closed.run(200);
  expect(unwanted.states.error).toMatchObject({
    fault: 'full',
    message: expect.stringContaining('no spectators'),
  });

  const rig = openMarket({ spectators: 1 });
  const fan = rig.join({}, { spectate });
  rig.run(300);
  const late = rig.join({}, { spectate });
  rig.run(300);
  expect(late.states.error).toMatchObject({ fault: 'full' });
  expect(rig.stats.values.at(-1)).toMatchObject({ players: [], spectators: 1 });
  expect(record(rig.room.status$).values).toEqual(['empty']);
  expect(fan.seats.values).toEqual([]);
  expect(fan.state().tick).toBeGreaterThan(30);
  expect(record(fan.match.send('say', 'boo')).values).toEqual([
    { status: 'refused', reason: 'a spectator cannot send commands' },
  ]);
  fan.match.dispose();
  const next = rig.join({}, { spectate });
  rig.run(300);
  expect(next.state().tick).toBeGreaterThan(45);
});

test('a game with a view and no spectatorView shows nothing', () => {
  const rig = openMarket({ spectators: 1 }, unwatchable);
  const fan = rig.join({}, { spectate });
  rig.room.send('say', 'hello');
  rig.run(300);
  expect(fan.states.error).toMatchObject({
    fault: 'denied',
    message: expect.stringContaining('spectatorView'),
  });
  expect(fan.bytes()).not.toMatch(/hello|traders/);
});

test.each([30, 60, 144])('a spectator at %i fps sees the players move evenly', (fps) => {
  const rig = openMarket({ spectators: 1 });
  rig.join().move = 1;
  const fan = rig.join({ latency: 40 }, { spectate, fps });
  rig.run(2500);
  const xs = fan.drawn.values.slice(-fps / 2).map(([trader]) => trader!.pose.position.x);
  for (const [i, x] of xs.slice(1).entries()) expect(((x - xs[i]!) * fps) / 7.5).toBeCloseTo(1, 1);
});

describe.each(Object.entries(LINKS))('over a %s link', (_name, link) => {
  test.each([0, 1500])(
    'a spectator changes whom it follows at once, with a delay of %i ms',
    (spectatorDelay) => {
      const rig = openMarket({ spectators: 2, spectatorDelay });
      rig.join({}).match.send('buy', null);
      rig.run(100);
      rig.join({});
      const [fan, other] = [rig.join(link, { spectate }), rig.join(link, { spectate })];
      other.match.follow(1);
      rig.run(2500);
      for (const [seat, coins] of [
        [0, [1, -1]],
        [1, [-1, 2]],
        [null, [-1, -1]],
      ] as const) {
        fan.match.follow(seat);
        rig.run(800);
        expect(fan.match.following).toBe(seat);
        expect(fan.state().traders.map((each) => each.coins)).toEqual(coins);
        expect(other.state().traders.map((each) => each.coins)).toEqual([-1, 2]);
      }
    },
  );

  test.each([
    ['a spectatorView', market],
    ['no view', open],
  ])('a game with %s holds back every byte for the delay', (_game, game) => {
    const rig = openMarket({ spectators: 1, spectatorDelay: 2000 }, game);
    const [ann, fan] = [rig.join({}), rig.join(link, { spectate })];
    rig.run(1000);
    ann.match.send('note', 'private');
    rig.room.send('say', 'the ambush');
    rig.run(1990);
    expect(fan.bytes()).not.toContain('the ambush');
    rig.run(700);
    expect(fan.state().said).toEqual(['the ambush']);
    expect(fan.events.values).toMatchObject([{ status: 'predicted' }, { status: 'confirmed' }]);
    expect(fan.events.pluck('late')).toEqual([undefined, undefined]);
    expect(rig.state().tick - fan.state().tick).toBeGreaterThanOrEqual(120);

    // A room that closes without a result may go on elsewhere, so what is held stays held.
    rig.room.send('say', 'the retreat');
    rig.run(100);
    rig.room.dispose();
    rig.run(2000);
    expect(fan.bytes()).not.toContain('the retreat');
  });
});

test('follow and the options refuse what they cannot take', () => {
  const rig = openMarket({ spectators: 1 });
  expect(() => rig.join().match.follow(0)).toThrow('match.follow: only a spectator can follow');
  expect(() => rig.join({}, { spectate }).match.follow(3)).toThrow('match.follow: seat must be');
  expect(() => rig.join({}, { spectate: 1 as never })).toThrow('predict: spectate must be');
  expect(() => openMarket({ spectators: 1.5 })).toThrow('host: spectators must be');
  expect(() => openMarket({ spectatorDelay: Infinity })).toThrow('host: spectatorDelay must be');
});

test.each([0, 500])(
  'a spectatorView that throws ends only the watch that caused it, with a delay of %i ms',
  (spectatorDelay) => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const careless: typeof market = {
      ...market,
      spectatorView(state, followed) {
        if (followed !== undefined && !state.traders.some(({ seat }) => seat === followed))
          throw new Error('a secret cause');
        return market.spectatorView!(state, followed);
      },
    };
    const rig = openMarket({ spectators: 3, spectatorDelay }, careless);
    const [ann, bob] = [rig.join(), rig.join()];
    rig.run(1000);
    const spectators = [0, 1, 2].map((seat) => {
      const spectator = rig.join(undefined, { spectate: true });
      spectator.match.follow(seat);
      return spectator;
    });
    rig.run(1000);
    bob.match.dispose();
    rig.run(1500);
    expect([rig.events.error, ann.events.error]).toEqual([undefined, undefined]);
    const failure = expect.objectContaining({
      fault: 'failed',
      message: "predict: the game's spectatorView has failed on the server",
    });
    expect(spectators.map(({ events }) => events.error)).toEqual([undefined, failure, failure]);
    expect(logged.mock.calls.map((call) => call.at(-1))).toEqual(
      Array(2).fill(new Error('a secret cause')),
    );
  },
);
