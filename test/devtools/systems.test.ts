import { map, NEVER, of } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { createProfiler, frameStats, spikes } from 'tickstream/devtools';
import { host, predict, rollback } from 'tickstream/net';
import { interval, merge, tap } from 'tickstream/rules';
import { defineSimulation, field, inputLayout, playReplay, simulate } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { loopOf } from '../../src/loop/core/handles';
import { LoopObservers } from '../../src/loop/schedule/observers';
import { relaySystems } from '../../src/loop/schedule/relay-systems';
import { record, startLoop } from '../support/loops';
import { rig } from './rig';

/** Each tick costs 1 ms in timers, 2 in `ai` and 4 in `step`. */
const costlyGame = (spend: (ms: number) => void) =>
  defineSimulation({
    id: 'costly',
    version: 1,
    hz: 100,
    seats: 2,
    input: inputLayout({ run: field.held() }),
    create: () => ({}),
    step: (state) => (spend(4), state),
    rules: (game) =>
      merge(
        interval(10, game.scheduler).pipe(tap(() => spend(1))),
        game.ticks({ name: 'ai' }).pipe(tap(() => spend(2))),
      ),
  });

const MEANS = { 'simulation/timers': 1, 'simulation/ai': 2, 'simulation/step': 4 };

function profile(loop: Loop, now: () => number) {
  const profiler = createProfiler(loop, { now });
  const row = (name: string) => profiler.rows().find((each) => each.name === name)!;
  const systems = () => profiler.rows().filter(({ name }) => name.startsWith('simulation/'));
  const means = () => Object.fromEntries(systems().map(({ name, mean }) => [name, mean]));
  return { row, means };
}

describe('the systems inside a match', () => {
  it("have rows of their own inside the match's slot, before and after a load", () => {
    const { loop, tick, now, spend } = rig();
    const match = simulate(costlyGame(spend), { loop });
    match.state$.subscribe();
    loop.ticks({ name: 'ai' }).subscribe(() => spend(8));
    tick();
    const { row, means } = profile(loop, now);
    tick(2);
    match.rewind(2);
    tick();
    expect(means()).toEqual(MEANS);
    expect(row('simulation')).toMatchObject({ count: 3, total: 21, self: 0 });
    expect([row('simulation/ai').total, row('ai').total]).toEqual([6, 24]);
  });

  it('are timed in a replay, and in a seek outside every slot', () => {
    const { loop, tick, now, spend } = rig();
    const game = costlyGame(spend);
    const match = simulate(game, { loop, record: true });
    match.state$.subscribe();
    tick(10);
    const viewer = startLoop();
    const { row, means } = profile(viewer.loop, now);
    const playback = playReplay(game, match.replay(), { loop: viewer.loop });
    playback.state$.subscribe();
    viewer.tick(2);
    playback.seek(7);
    expect([means(), row('simulation/ai').count]).toEqual([MEANS, 7]);
  });

  it('are timed under host, predict and rollback', () => {
    const { now, spend } = rig();
    const game = costlyGame(spend);
    const network = createNetwork({ seed: 1 });
    const loops = [60, 144, 30].map((fps) => createLoop({ clock: network.clock(fps), hz: 100 }));
    const profiles = loops.map((loop) => profile(loop, now));
    const room = host(game, { loop: loops[0]! });
    const server = network.route({ latency: 30 }).to((far) => room.accept(far));
    const client = predict(game, { loop: loops[1]!, server });
    loops[1]!.tick$
      .pipe(
        map(({ index }) => ({ run: index % 5 === 0 })),
        client.run,
      )
      .subscribe();
    of({ run: true })
      .pipe(rollback(game, { loop: loops[2]!, peers: { guest$: NEVER }, players: 1 }).run)
      .subscribe();
    for (const loop of loops) loop.start();
    network.run(1500);
    expect(profiles.map(({ means }) => means())).toEqual([MEANS, MEANS, MEANS]);
    for (const loop of loops) loop.dispose();
  });

  it('are named in a spike, and are not counted twice in its work', () => {
    const { loop, clock, now, spend } = rig();
    simulate(costlyGame(spend), { loop }).state$.subscribe();
    const seen = record(spikes(loop, { target: 10, now }));
    clock.advance(10);
    clock.advance(20);
    expect(seen.values).toMatchObject([
      {
        work: 7,
        slots: [{ name: 'simulation', work: 7 }],
        systems: [
          { name: 'step', stage: 'physics', work: 4 },
          { name: 'ai', stage: 'logic', work: 2 },
          { name: 'timers', stage: 'timers', work: 1 },
        ],
      },
    ]);
  });

  it('are observed only while a tool follows them', () => {
    const { loop } = startLoop();
    const inner = new LoopObservers();
    const stop = relaySystems(inner, loopOf(loop).observers);
    frameStats(loop).subscribe();
    expect(inner.ofSlots).toHaveLength(0);
    const profilers = [createProfiler(loop), createProfiler(loop)];
    expect(inner.ofSlots).toHaveLength(1);
    for (const profiler of profilers) profiler.dispose();
    expect(inner.ofSlots).toHaveLength(0);
    createProfiler(loop);
    stop();
    expect(inner.ofSlots).toHaveLength(0);
  });

  it('leave nothing on the loop once the match has ended', () => {
    const { loop, spend } = rig();
    const { changeListeners } = loopOf(loop).observers;
    const match = simulate(costlyGame(spend), { loop });
    expect(changeListeners.size).toBe(1);
    match.dispose();
    expect(changeListeners.size).toBe(0);
  });
});
