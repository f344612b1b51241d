import { map, NEVER } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createFlock, jumping } from '../../sim/games';
import { record, startLoop } from '../../support/loops';
import { duel, idle, SPEED } from '../duel';
import { right, startRoom } from '../room-rig';

/** Two players who have settled in, at a round trip of 150 ms. */
function startDuel(options: Parameters<ReturnType<typeof startRoom>['join']>[1] = {}) {
  const rig = startRoom();
  const me = rig.join({ latency: 75 }, options);
  rig.run(500);
  const other = rig.join({ latency: 20 });
  rig.run(2500);
  return { ...rig, me, other };
}

const steps = (values: number[]) => values.slice(1).map((value, i) => value - values[i]!);

describe('prediction', () => {
  it('acts on input at once, and is not corrected when nothing interferes', () => {
    const { run, me, player } = startDuel();
    me.input = right;
    run(35);
    expect(me.state().players[0]!.x).toBeGreaterThan(0);
    expect(player(0)!.x).toBe(0);
    run(1000);
    me.input = idle;
    const predicted = me.state().players[0]!.x;
    run(500);
    expect([player(0)!.x, me.drawnX(0)]).toEqual([predicted, predicted]);
    expect(me.mispredictions.values).toEqual([]);
  });

  it('emits once a tick, a pair from the corrected history', () => {
    const { run, me, other } = startDuel();
    const [ticks, states] = [record(me.loop.tick$), record(me.match.state$)];
    me.input = right;
    other.input = { ...idle, shove: 10 };
    run(1000);
    expect(states.values).toHaveLength(ticks.values.length);
    const moves = states.values.map(
      ({ previous, current }) => current.players[0]!.x - previous.players[0]!.x,
    );
    expect(new Set(moves)).toEqual(new Set([SPEED]));
    expect(new Set(steps(states.pluck('tick')))).toEqual(new Set([1]));
  });

  it('eases a correction out of the drawn position and rotation, and reports it', () => {
    const { run, me, other } = startDuel();
    const drawn = record(me.match.entities$);
    other.input = { ...idle, shove: 20 };
    run(1500);
    const poses = drawn.values.map((entities) => entities.find(({ id }) => id === 0)!.pose);
    const xs = poses.map(({ position }) => position.x);
    const turns = poses.map(({ rotation }) => 2 * Math.asin(rotation!.y));
    for (const [values, size] of [
      [xs, 2],
      [turns, Math.PI / 9],
    ] as const) {
      expect(values.at(-1)! - values[0]!).toBeCloseTo(size, 9);
      expect(Math.min(...steps(values))).toBeGreaterThan(-1e-9);
      expect(Math.max(...steps(values))).toBeLessThan(0.2 * size);
    }
    const [distance, angle] = [expect.closeTo(2, 9), expect.closeTo(Math.PI / 9, 6)];
    expect(me.mispredictions.values).toEqual([
      { tick: expect.any(Number), id: 0, distance, angle },
    ]);
  });

  it.each([
    [{}, 40],
    [{ snap: { distance: 1 } }, 20],
    [{ snap: { angle: 0.3 } }, 20],
  ])('with %j draws a shove of %i at once', (options, shove) => {
    const { run, me, other } = startDuel(options);
    const drawn = record(me.match.entities$);
    other.input = { ...idle, shove };
    run(1000);
    const xs = drawn.values.map((entities) => entities.find(({ id }) => id === 0)!.pose.position.x);
    expect(new Set(xs)).toEqual(new Set([0, shove / 10]));
  });

  it.each([
    [{}, 1, 0],
    [{}, 2, 1],
    [{ tolerance: { distance: 9 } }, 4, 0],
    [{ tolerance: { distance: 9 } }, 6, 1],
  ])('with %j reports a shove of %i %i times', (options, shove, count) => {
    const { run, me, other } = startDuel(options);
    other.input = { ...idle, shove };
    run(1000);
    expect(me.mispredictions.values).toHaveLength(count);
  });

  it('waits for the server when it is switched off, and can be switched on again', () => {
    const { run, me } = startDuel();
    me.match.prediction = false;
    run(200);
    me.input = right;
    run(140);
    expect([me.state().players[0]!.x, me.drawnX(0)]).toEqual([0, 0]);
    run(500);
    const behind = me.drawnX(0)!;
    me.match.prediction = true;
    run(20);
    expect(behind).toBeGreaterThan(0);
    expect(me.drawnX(0)! - behind).toBeGreaterThan(15 * SPEED);
  });

  it('stalls when snapshots stop, and keeps a press for the next step', () => {
    const { run, me, player } = startDuel();
    me.route.set({ partitioned: true });
    run(2000);
    me.input = { ...idle, fire: true };
    run(500);
    const { previous, current } = me.states.values.at(-1)!;
    expect(previous).toBe(current);
    me.route.set({ partitioned: false });
    run(1000);
    expect(player(0)!.shots).toBe(1);
  });

  it("takes a pause as a stall, and then goes on from the server's present", () => {
    const { run, me, states } = startDuel();
    me.loop.pause();
    run(20_000);
    me.loop.resume();
    run(50);
    expect(me.statuses.values).toEqual(['connecting', 'playing']);
    expect(me.states.values.at(-1)!.tick - states.values.at(-1)!.tick).toBeGreaterThan(4);
    expect(me.mispredictions.values).toEqual([]);
  });

  it('predicts a table', () => {
    const network = createNetwork();
    const [near, far] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: 100 }));
    const room = host(createFlock(), { loop: far! });
    const server = network.route({ latency: 30 }).to((transport) => room.accept(transport));
    const match = predict(createFlock(), { loop: near!, server });
    const rows = new Map<number, number[]>();
    const read = ({ birds }: ReturnType<ReturnType<typeof createFlock>['create']>) => [
      ...birds.columns.x.subarray(0, birds.count),
    ];
    near!.tick$
      .pipe(
        map(({ index }) => ({ ...jumping, jump: index % 50 === 49 })),
        match.run,
      )
      .subscribe(({ tick, current }) => rows.set(tick, read(current)));
    const truth = record(
      room.state$.pipe(map(({ tick, current }) => [tick, read(current)] as const)),
    );
    near!.start();
    far!.start();
    network.run(3000);
    for (const [tick, xs] of truth.values.slice(-100)) expect(rows.get(tick)).toEqual(xs);
    expect(truth.values.at(-1)![1].length).toBeGreaterThan(4);
  });
});

describe('pace', () => {
  it.each([20, 60, 144])('at %i fps keeps a few inputs waiting, as the latency changes', (fps) => {
    const { run, join, stats } = startRoom();
    const me = join({ latency: 40, jitter: 5 }, { fps });
    for (const latency of [40, 110, 20]) {
      me.route.set({ latency });
      run(4000);
      stats.values.length = 0;
      run(2000);
      const waiting = stats.values.map(({ players }) => players[0]!.bufferedInputs);
      expect(waiting.reduce((a, b) => a + b) / waiting.length).toBeGreaterThan(0.9);
      expect(Math.max(...waiting)).toBeLessThanOrEqual(3 + 60 / fps);
    }
    const paces = me.stats.pluck('factor');
    expect([Math.min(...paces), Math.max(...paces)]).toEqual([
      expect.closeTo(0.9),
      expect.closeTo(1.1),
    ]);
  });

  it('falls back in step as soon as the server returns from a stall', () => {
    const { run, loop, me, states } = startDuel();
    loop.stop();
    run(1000);
    loop.start();
    run(1400);
    expect(me.states.values.at(-1)!.tick - states.values.at(-1)!.tick).toBeLessThan(10);
  });

  it("gives the loop's pace back when the match is disposed", () => {
    const { run, me } = startDuel();
    me.route.set({ latency: 120 });
    run(700);
    const speed = () => {
      const frames = record(me.loop.frame$);
      run(40);
      return frames.values[0]!.delta / (1000 / 60);
    };
    expect([speed() > 1.01, me.loop.rate]).toEqual([true, 1]);
    me.match.dispose();
    expect(speed()).toBeCloseTo(1, 9);
  });
});

describe('remote entities', () => {
  it('move evenly, a fixed delay behind their snapshots, through jitter and loss', () => {
    const { run, me, other, player } = startDuel({ fps: 144, delay: 100 });
    me.route.set({ jitter: 15, loss: 0.05 });
    other.input = right;
    run(2000);
    const drawn = record(me.match.entities$);
    run(2000);
    const xs = drawn.values.map((entities) => entities.find(({ id }) => id === 1)!.pose.position.x);
    for (const step of steps(xs)) expect(step / ((SPEED * 60) / 144)).toBeCloseTo(1, 1);
    const behind = ((player(1)!.x - xs.at(-1)!) / SPEED / 60) * 1000;
    expect(Math.abs(behind - (75 + 100))).toBeLessThan(20);
  });

  it.each([5, 15])('are no less far behind at %i fps', (fps) => {
    const { run, me, other, player } = startDuel({ fps });
    other.input = right;
    run(2000);
    const lags = record(
      me.match.entities$.pipe(map(() => (player(1)!.x - me.drawnX(1)!) / SPEED / 0.06)),
    );
    run(2000);
    expect(Math.min(...lags.values)).toBeGreaterThan(75 + 85);
  });

  it('are drawn as the newest snapshot has them when interpolation is off', () => {
    const { run, me, other } = startDuel();
    me.match.interpolation = false;
    other.input = right;
    run(1000);
    expect(me.drawnX(1)).toBe(me.snapshots.values.at(-1)!.state.players[1]!.x);
  });
});

describe('events', () => {
  it('are predicted at once and confirmed once, however often their tick runs', () => {
    const { run, me, other } = startDuel();
    me.input = { ...idle, fire: true, aim: 1 };
    run(35);
    expect([me.told('shot'), other.told('shot')]).toEqual([['predicted 0/1'], []]);
    run(1000);
    for (const each of [me, other])
      expect(each.told('shot')).toEqual(['predicted 0/1', 'confirmed 0/1']);
  });

  it('for another seat are not predicted', () => {
    const game: typeof duel = {
      ...duel,
      step(state, seats, context) {
        if (context.tick === 100) context.emit({ type: 'hit', key: 'x', audience: [1] });
        return duel.step(state, seats, context);
      },
    };
    const { run, join } = startRoom({ game });
    const players = [join(), join()];
    run(3000);
    expect(players.map(({ told }) => told('hit'))).toEqual([[], ['predicted x', 'confirmed x']]);
  });

  it('are cancelled when they did not happen', () => {
    const { run, me, other } = startDuel();
    other.input = { ...idle, shove: 10 };
    run(50);
    me.target = 1;
    run(1000);
    expect(me.told('hit')).toEqual(['predicted 0/1', 'cancelled 0/1']);
  });

  it('all arrive, in order, over a very bad route and across a reconnection', () => {
    const { run, me, other } = startDuel();
    me.route.set({ loss: 0.5, duplication: 0.3, reordering: 0.3 });
    for (let shot = 0; shot < 600; shot++) {
      other.input = { ...idle, fire: true, aim: 1 };
      if (shot === 50) me.route.set({ partitioned: true });
      if (shot === 550) me.route.set({ partitioned: false });
      run(20);
    }
    run(8000);
    const expected = Array.from({ length: 600 }, (_, i) => [
      `predicted 1/${i + 1}`,
      `confirmed 1/${i + 1}`,
    ]);
    expect(me.statuses.values).toContain('reconnecting');
    expect(me.told('shot')).toEqual(expected.flat());
  });
});

describe('predict', () => {
  const { loop } = startLoop({ hz: 60 });
  it.each([
    [{ server: 'ws://room' }, 'predict: server must be an Observable, got "ws://room"'],
    [{ delay: -1 }, 'predict: delay must be a finite number from 0 up, got -1'],
    [{ snap: { angle: NaN } }, 'predict: snap.angle must be a number from 0 up, got NaN'],
    [{ loop: startLoop().loop }, "predict: the loop's hz must be the game's, 60, got 100"],
  ])('refuses bad options (%#)', (change, message) => {
    expect(() => predict(duel, { loop, server: NEVER, ...(change as object) })).toThrow(message);
  });

  it('refuses a state with save and load but no sync, as host does', () => {
    const opaque = { ...duel, save: () => 0, load: () => duel.create(0) };
    expect(() => predict(opaque, { loop, server: NEVER })).toThrow('Give it sync hooks too');
    expect(() => host(opaque, { loop })).toThrow("host: the game's state must be plain data");
  });
});
