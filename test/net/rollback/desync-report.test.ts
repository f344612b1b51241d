import { describe, expect, it } from 'vitest';
import { brawl } from '../brawl';
import { startPeers } from '../peer-rig';
import { createDash, LINKS } from '../rules/dash';

type State = ReturnType<typeof brawl.create> & Record<string, unknown>;

/** The brawl with more in its state, and a change to that state before some of its ticks. */
const variant = (extra: object, change?: (state: State, tick: number) => void): typeof brawl => ({
  ...brawl,
  create: (seed) => ({ ...brawl.create(seed), ...extra }),
  step(state, seats, context) {
    change?.(state, context.tick);
    return brawl.step(state, seats, context);
  },
});

/** A state that is too large to be kept for every tick. */
const LARGE = { ballast: new Uint8Array(70_000) };

describe.each(['reliable', 'lossy'] as const)('a desync report, on a %s link', (link) => {
  function report(extra: object, change: (state: State, tick: number) => void) {
    const { host, join, run } = startPeers(variant(extra));
    const guest = join(LINKS[link], { game: variant(extra, change) });
    run(6000);
    expect([host.states.error, guest.states.error]).toEqual([undefined, undefined]);
    expect(host.desyncs.values).toEqual(guest.desyncs.values);
    const { tick, state } = guest.confirmed.values.at(-20)!;
    expect(state).toEqual(host.confirmed.values[tick - 1]!.state);
    return guest.desyncs.values;
  }

  it.each([
    [61, 'small', {}],
    [97, 'large', LARGE],
    [120, 'large', LARGE],
  ])('has every path and both values of tick %i, in a %s state', (slipAt, _, ballast) => {
    const extra = { ...ballast, gold: 5, gone: [1], spread: 0 };
    const desyncs = report(extra, (state, tick) => {
      if (tick === slipAt)
        Object.assign(state, { gold: 6, gone: undefined, long: 'x'.repeat(300) });
      if (tick > slipAt && state.gold === 6) state.spread = tick;
    });
    const differences = [
      { path: 'state.gold', guest: 6, host: 5 },
      { path: 'state.gone', guest: undefined, host: [1] },
      { path: 'state.long', guest: expect.stringMatching(/^"x{20}/), host: undefined },
    ];
    expect(desyncs).toEqual([
      { tick: slipAt, isFirstTick: true, seat: 1, path: 'state.gold', differences, hasMore: false },
    ]);
  });

  it('lists 100 differences at most, and 8,000 bytes', () => {
    const zeros = Array.from({ length: 150 }, () => 0);
    const reportOf = (value: unknown) =>
      report({ zeros }, (state, tick) => tick === 70 && (state.zeros = zeros.map(() => value)))[0]!;
    const [many, long] = [reportOf(1), reportOf('x'.repeat(200))];
    expect([many.differences.length, many.hasMore]).toEqual([100, true]);
    expect([long.differences.length, long.hasMore]).toEqual([35, true]);
  });

  it('finds a slip that does not happen again in a small state, and owns up in a large one', () => {
    const once = (extra: object) => {
      let hasSlipped = false;
      return report({ ...extra, gold: 0 }, (state, tick) => {
        if (tick === 80 && !hasSlipped) state.gold = 1;
        hasSlipped ||= tick > 110;
      });
    };
    const differences = [{ path: 'state.gold', guest: 1, host: 0 }];
    expect(once({})).toMatchObject([{ tick: 80, isFirstTick: true, differences }]);
    expect(once(LARGE)).toMatchObject([{ tick: 120, isFirstTick: false, differences }]);
  });

  it('names the first tick in which a pipeline differed', () => {
    let bonus = 1;
    const { host, join, run } = startPeers(createDash());
    const guest = join(LINKS[link], { game: createDash({ bonus: () => bonus }) });
    while (!(guest.now()?.tick >= 130)) run(5);
    const { tick, confirmedTick } = guest.now();
    bonus = 2;
    run(300);
    bonus = 1;
    run(4000);
    const [desync] = host.desyncs.values;
    expect(guest.desyncs.values).toEqual([desync]);
    expect(desync).toMatchObject({ isFirstTick: true, path: expect.stringContaining('"tally"') });
    expect(desync!.tick).toBeGreaterThan(confirmedTick);
    expect(desync!.tick).toBeLessThanOrEqual(tick + 1);
    expect(desync!.differences[0]!.guest).toBe((desync!.differences[0]!.host as number) + 1);
  });
});
