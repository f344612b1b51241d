import { verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { startPeers } from '../peer-rig';
import { KINDS, LINKS, TAVERNS } from './tavern';

/** Two players who move and talk. */
function start(game: typeof TAVERNS.step, options?: Parameters<typeof startPeers>[1]) {
  const rig = startPeers(game, { spectators: 4, settings: 'attic', ...options });
  const guest = rig.join({ latency: 20 });
  for (const peer of [rig.host, guest]) {
    let ticks = 0;
    peer.play = () => {
      if (++ticks % 100 === 0) peer.match.send('say', `tick ${ticks}`);
      return { step: ((ticks >> 2) % 3) - 1 };
    };
  }
  const watch: typeof rig.join = (link, own) => rig.join(link, { spectate: true, ...own });
  return { ...rig, guest, watch };
}
type Peer = ReturnType<typeof start>['host'];

/** Checks that every state which a spectator has shown is one that the host has confirmed. */
function expectOnlyConfirmed(host: Peer, spectator: Peer) {
  const shown = spectator.states.values.filter(({ tick }, i) => tick && i % 7 === 0);
  expect(shown.length).toBeGreaterThan(10);
  expect(shown.map(({ current }) => current)).toEqual(
    shown.map(({ tick }) => host.confirmed.values[tick - 1]!.state),
  );
  expect([spectator.states.error, spectator.desyncs.values]).toEqual([undefined, []]);
}

describe.each(KINDS)('a spectator of a game with %s, on a %s link at %i fps', (kind, link, fps) => {
  const game = TAVERNS[kind];

  it('sees only confirmed ticks and public events, from the start or from a snapshot', () => {
    const { host, watch, run } = start(game);
    const early = watch(LINKS[link], { fps });
    run(14_000);
    const late = watch(LINKS[link], { fps });
    early.route.cut();
    run(4000);
    for (const spectator of [early, late]) {
      expectOnlyConfirmed(host, spectator);
      expect(host.now().confirmedTick - spectator.now().tick).toBeLessThan(35);
      expect([spectator.seats.values, spectator.told('echo')]).toEqual([[], []]);
      expect(spectator.statuses.values.at(-1)).toBe('playing');
      const said = spectator.told('said').filter((each) => each.startsWith('confirmed'));
      expect(said.slice(0, 18)).toEqual(Array.from({ length: 18 }, (_, i) => `confirmed ${i + 1}`));
    }
    expect(late.confirmed.values[0]!.tick).toBeGreaterThan(700);
    expect(verifyReplay(game, early.match.replay()).mismatch).toBeUndefined();
    expect(host.now()).toMatchObject({ spectators: 2, connected: [1] });
    expect(host.confirmed.values.at(-1)!.state.comings).toHaveLength(2);
    expect(record(late.match.send('say', 'hi')).values).toEqual([
      { status: 'refused', reason: 'a spectator cannot send commands' },
    ]);
  });

  it('is held back by the delay, also when it joins late, and sees the end before the result', () => {
    const { host, watch, run } = start(game, { spectatorDelay: 3000 });
    const early = watch(LINKS[link], { fps });
    run(2900);
    expect([early.statuses.values.at(-1), early.states.values]).toEqual(['waiting', []]);
    run(14_000);
    const late = watch(LINKS[link], { fps });
    const lags: number[] = [];
    late.match.state$.subscribe(
      ({ tick }) => host.states.completed || lags.push(host.now().confirmedTick - tick),
    );
    run(3000);
    expect(Math.min(...lags)).toBeGreaterThanOrEqual(180);
    expect(lags.at(-1)).toBeLessThan(215);
    expect(late.confirmed.values[0]!.tick).toBeGreaterThan(600);
    host.match.end('over');
    run(2500);
    expect([early.results.values, late.results.values]).toEqual([[], []]);
    run(1500);
    for (const spectator of [early, late]) {
      expectOnlyConfirmed(host, spectator);
      expect(spectator.confirmed.values.at(-1)).toEqual(host.confirmed.values.at(-1));
      expect([spectator.results.values, spectator.states.completed]).toEqual([['over'], true]);
    }
  });
});

describe('spectators', () => {
  const game = TAVERNS.step;

  it.each([false, true])('never slow the players (reliable: %s)', (reliable) => {
    function play(hasSpectators: boolean) {
      const { host, guest, watch, run } = start(game);
      const links = hasSpectators ? [{}, {}, { bandwidth: 300 }, { latency: 900 }] : [];
      const [frozen, cutOff] = links.map((link) => watch({ reliable, ...link }, { fps: 5 }));
      run(2000);
      if (frozen) frozen.isFrozen = true;
      cutOff?.route.set({ partitioned: true });
      run(8000);
      expect(host.stats.pluck('spectators').includes(4)).toBe(hasSpectators);
      return [host, guest].map(({ stats }) =>
        stats.values.map(({ tick, stalls }) => [tick, stalls]),
      );
    }
    expect(play(true)).toEqual(play(false));
  });

  it('fetch a large snapshot no faster than the ration that they share', () => {
    const ballast = new Uint8Array(300_000);
    const heavy: typeof game = {
      ...game,
      save: (state) => ({ state: structuredClone(state), ballast }),
      load: ({ state }: { state: never }) => structuredClone(state),
      checksum: ({ state }: { state: { x: number } }) => state.x,
    };
    const { watch, run } = start(heavy);
    run(13_000);
    const spectators = [watch(), watch()];
    const downloads = spectators.map(({ match }) => record(match.download$));
    run(1500);
    const [a, b] = downloads.map(({ values }) => values.at(-1)!.received);
    expect(a! + b!).toBeLessThan(1.5 * 255_000);
    expect(Math.min(a!, b!)).toBeGreaterThan(80_000);
    run(2500);
    for (const { statuses } of spectators)
      expect(statuses.values.slice(-2)).toEqual(['joining', 'playing']);
  });

  it.each([
    [0, 100, true],
    [2000, 120, false],
  ])(
    'repair a desync at a delay of %i ms, and the host is not told',
    (spectatorDelay, tick, isFirstTick) => {
      const { host, watch, run } = start(game, { spectatorDelay });
      const step: typeof game.step = (state, seats, context) =>
        game.step(context.tick === 100 ? { ...state, map: 'yard' } : state, seats, context);
      const spectator = watch(LINKS.lossy, { game: { ...game, step } });
      run(6000);
      const differences = [{ path: 'state.map', guest: 'yard', host: 'attic' }];
      expect(spectator.desyncs.values).toMatchObject([
        { tick, isFirstTick, seat: -1, differences },
      ]);
      expect([host.desyncs.values, spectator.states.values.at(-1)!.current.map]).toEqual([
        [],
        'attic',
      ]);
    },
  );

  it('can join late behind a delay so long that checkpoints are skipped', () => {
    const { host, watch, run } = start(game, { spectatorDelay: 40_000 });
    run(54_000);
    const spectator = watch(LINKS.lossy);
    run(3000);
    expectOnlyConfirmed(host, spectator);
    expect(Math.floor((host.now().confirmedTick - spectator.now().tick) / 60)).toBe(40);
  });

  it("are admitted only up to the host's number, which is none by default", () => {
    for (const spectators of [undefined, 1]) {
      const { host, watch, run } = start(game, { spectators });
      run(300);
      host.match.locked = true;
      const first = watch();
      run(300);
      const second = watch();
      run(300);
      expect(second.states.error).toMatchObject({ fault: 'full' });
      expect(first.statuses.values.includes('playing')).toBe(spectators === 1);
    }
  });

  it('do not count towards the players that a match waits for, and cannot host', () => {
    const { host, join, run } = startPeers(game, { spectators: 1 });
    const spectator = join({}, { spectate: true });
    run(1000);
    expect([host, spectator].map(({ statuses }) => statuses.values.at(-1))).toEqual([
      'waiting',
      'waiting',
    ]);
    expect(() => start(game, { spectate: true })).toThrow('the host plays in seat 0');
    expect(() => start(game, { spectatorDelay: 300_001 })).toThrow('at most 300000, got 300001');
  });
});
