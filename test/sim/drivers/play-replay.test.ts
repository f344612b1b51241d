import fc from 'fast-check';
import { concat, filter, map, NEVER, of, take } from 'rxjs';
import { formatReplay, parseReplay, playReplay, type Replay, simulate } from 'tickstream/sim';
import { verifyReplay } from 'tickstream/sim';
import { marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { hashState } from '../../../src/sim/state/copy-state';
import { record, startLoop } from '../../support/loops';
import { frozenGame } from '../fixtures/frozen-game';
import { counter, counting, recordInputs, skirmish, strayingAt } from '../replay/replay-rig';

function start(replay: Replay, game = counter) {
  const rig = startLoop();
  const playback = playReplay(game, replay, { loop: rig.loop });
  return { ...rig, playback, states: record(playback.state$) };
}

describe('playReplay', () => {
  const spec = (diagram: string, ticks: number) =>
    marbles(
      diagram,
      ({ loop, source, output }) => {
        const playback = playReplay(counter, counting(ticks), { loop });
        output('state', playback.state$.pipe(map(({ current }) => current)));
        if (!diagram.includes('seek')) return;
        output('status', playback.status$.pipe(map((status) => status[0])));
        const fresh = playback.event$.pipe(
          filter(({ status, late }) => status === 'confirmed' && !late),
        );
        output('events', fresh.pipe(map(({ tick }) => tick)));
        source<number>('seek').subscribe(({ value }) => playback.seek(value));
      },
      { hz: 100, column: 5 },
    );

  it('plays a tick in each tick, holds the last, and seeks between ticks', () => {
    spec(
      `
      ticks          --t-t-t-t-t-t-t-t
      source seek    ---3-------0-----
      output state   --134-5-5-501-2-3
      output status  p-----e----p-----
      output events  --1-4-5-----1-2-3
      `,
      5,
    );
  });

  it("plays at the loop's speed", () => {
    spec(
      `
      scale loop    1----2---h-------
      output state  --1-23456---7---8
      `,
      9,
    );
  });

  it('plays what simulate recorded, without what was rewound', () => {
    const { loop, tick } = startLoop();
    const match = simulate(counter, { loop, record: true });
    const play = (by: number) => record(concat(of({ by }), NEVER).pipe(match.run));
    const first = play(1);
    tick(100);
    first.stop();
    match.rewind(50);
    const second = play(3);
    tick(20);

    const {
      playback,
      tick: watch,
      states,
    } = start(parseReplay(counter, formatReplay(match.replay())));
    const mismatches = record(playback.mismatch$);
    watch(70);
    expect(states.values).toEqual([...first.values.slice(0, 50), ...second.values]);
    expect(mismatches.values).toEqual([]);
  });

  it('holds the last state still, and says that a file was cut off', () => {
    const text = formatReplay(counting(70));
    const { playback, tick, states } = start(parseReplay(counter, text.slice(0, -40)));
    const [statuses, stats] = [record(playback.status$), record(playback.stats$)];
    tick(61);
    expect(states.values.slice(-2)).toEqual([
      { tick: 60, previous: 59, current: 60 },
      { tick: 60, previous: 60, current: 60 },
    ]);
    expect(statuses.values).toEqual(['playing', 'cut-off']);
    expect(stats.values[4]).toEqual({ tick: 5, ticks: 60 });
  });

  it('has ended from the start, for a replay of no ticks', () => {
    expect(record(start(counting(0)).playback.status$).values).toEqual(['ended']);
  });

  it('frees its state and completes on disposal, and then ignores seek', () => {
    const freed: number[] = [];
    const game = { ...counter, dispose: (sum: number) => freed.push(sum) };
    const { playback, tick, states } = start(counting(9), game);
    const mismatches = record(playback.mismatch$);
    tick(2);
    playback.dispose();
    playback.seek(5);
    expect([states.completed, mismatches.completed, freed]).toEqual([true, true, [2]]);
  });

  it('frees a first state that cannot be hashed', () => {
    let freed = 0;
    const game = { ...counter, save: () => NaN, load: () => 0, dispose: () => freed++ };
    expect(() => start(counting(1), game)).toThrow('NaN');
    expect(freed).toBe(1);
  });

  it('refuses another game, version or rate', () => {
    const replay = counting(1);
    expect(() => start(replay, { ...counter, id: 'chess' })).toThrow(
      'playReplay: the replay is of the game "counter", not "chess"',
    );
    expect(() => start(replay, { ...counter, version: 3 })).toThrow('and this is version 3');
    expect(() => playReplay(counter, replay, startLoop({ hz: 60 }))).toThrow("the loop's hz");
  });
});

describe('seek', () => {
  it('emits at once while the loop is paused, and stops at the ends', () => {
    const { loop, playback, tick, states } = start(counting(100));
    loop.pause();
    for (const to of [40, 500, -3]) playback.seek(to);
    tick(3);
    expect(states.values).toEqual([40, 100, 0].map((n) => ({ tick: n, previous: n, current: n })));
    expect(() => playback.seek(1.5)).toThrow('seek: tick must be a whole number, got 1.5');
  });

  it('takes the place of the next step when it is called in a tick', () => {
    const { playback, tick, states } = start(counting(3));
    playback.status$.subscribe((status) => status === 'ended' && playback.seek(0));
    tick(8);
    expect(states.pluck('current')).toEqual([1, 2, 3, 0, 1, 2, 3, 0]);
  });

  it('lets every subscriber see one seek before the next', () => {
    const { playback } = start(counting(9));
    playback.state$.pipe(take(1)).subscribe(() => playback.seek(2));
    const later = record(playback.state$);
    playback.seek(7);
    expect(later.pluck('current')).toEqual([7, 2]);
  });

  it('keeps at most 120 keyframes, and steps from the nearest', () => {
    let [steps, saves] = [0, 0];
    const game: typeof counter = {
      ...counter,
      step: (...args) => (steps++, counter.step(...args)),
      save: (sum) => (saves++, sum),
      load: (sum) => sum as number,
    };
    const [header] = formatReplay(counting(0)).replace('Every":60', 'Every":1e6').split('\n');
    const body = '{"tick":0,"checksum":0}\n{"tick":1,"ticks":6000,"inputs":[null,null]}';
    const { playback } = start(parseReplay(game, `${header}\n${body}`), game);
    playback.seek(6000);
    // Three are not keyframes: one for the checksum, and two to blend from.
    expect(saves).toBeLessThanOrEqual(120 + 3);
    for (const to of [3000, 50, 5999, 101, 4321]) {
      steps = 0;
      playback.seek(to);
      expect(steps).toBeLessThanOrEqual(50);
    }
  });

  it('gives what straight play gives, with lags and tables', () => {
    const watch = (replay: Replay) => {
      const { loop, tick } = startLoop({ hz: frozenGame.hz });
      const playback = playReplay(frozenGame, replay, { loop });
      const hashes = playback.state$.pipe(
        map((s) => [s.tick, hashState('test', s.current)] as const),
      );
      return { playback, tick, seen: record(hashes), mismatches: record(playback.mismatch$) };
    };
    const check = (seed: number, moves: [number, number][]) => {
      const replay = recordInputs(frozenGame, skirmish(seed, 130, 3), seed);
      const straight = watch(replay);
      straight.playback.seek(0);
      straight.tick(130);
      const { playback, tick, seen, mismatches } = watch(replay);
      const expected = moves.flatMap(([to, ticks]) => {
        playback.seek(to);
        tick(ticks);
        return Array.from(
          { length: ticks + 1 },
          (_, i) => straight.seen.values[Math.min(to + i, 130)],
        );
      });
      expect(seen.values).toEqual(expected);
      expect(mismatches.values).toEqual([]);
    };
    const moves = fc.array(fc.tuple(fc.noBias(fc.nat(130)), fc.nat(12)), { minLength: 4 });
    fc.assert(fc.property(fc.nat(), moves, check), { seed: 4, numRuns: 6 });
  });
});

describe('mismatch$', () => {
  const replay = counting(200);
  const game = strayingAt(61);
  const { mismatch } = verifyReplay(game, replay);

  it('tells of the first checksum that differs in its tick, and play goes on', () => {
    const { playback, tick, states } = start(replay, game);
    const seen = record(playback.mismatch$);
    tick(119);
    expect(seen.values).toEqual([]);
    tick();
    expect(seen).toMatchObject({ values: [mismatch], completed: true });
    tick(80);
    expect(states.values.at(-1)!.tick).toBe(200);
  });

  it('finds it while seeking, and tells those who come late', () => {
    const { playback } = start(replay, game);
    const early = record(playback.mismatch$);
    for (const to of [200, 0, 200]) playback.seek(to);
    playback.dispose();
    expect([early.values, record(playback.mismatch$).values]).toEqual([[mismatch], [mismatch]]);
  });

  it('tells of it though the rules throw later in the same seek', () => {
    const step: typeof game.step = (sum, ...rest) =>
      sum > 150 ? expect.fail('broken') : game.step(sum, ...rest);
    const { playback, states } = start(replay, { ...game, step });
    const seen = record(playback.mismatch$);
    playback.seek(200);
    expect(seen.values).toEqual([mismatch]);
    expect(states.error).toMatchObject({ message: 'broken' });
  });

  it('tells of a first state that differs', () => {
    const { playback } = start(replay, { ...counter, create: () => 1 });
    expect(record(playback.mismatch$).pluck('tick')).toEqual([0]);
  });
});
