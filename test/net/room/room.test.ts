import { filter, NEVER } from 'rxjs';
import { createLoop } from 'tickstream';
import { type NetError, predict } from 'tickstream/net';
import { formatReplay, parseReplay, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { helloOf } from '../../../src/net/session/handshake';
import { writeBatch } from '../../../src/net/room/input-batch';
import { type ClientMessage, fromClient, fromServer } from '../../../src/net/room/room-protocol';
import type { Lag } from '../../../src/sim/input/tick-input';
import { record } from '../../support/loops';
import { duel, type DuelInput, idle, SPEED } from '../duel';
import { right, startRoom } from '../room-rig';

type Rig = ReturnType<typeof startRoom>;

/** A client that speaks the protocol by hand. */
function connectBare({ network, room, run }: Rig, hello: object = {}) {
  const [near, far] = network.route().pair();
  room.accept(far);
  const heard = record(near.message$);
  const send = (message: ClientMessage) => near.send(fromClient.write(message));
  const messages = () => heard.values.map((bytes) => fromServer.read(bytes));
  const snapshots = () => messages().filter((message) => message.type === 'snapshot');
  let stamp = 0;
  const sendInput = (
    tick: number,
    input: DuelInput,
    lag?: Lag,
    snapshot = snapshots().at(-1)?.tick ?? 0,
  ) => {
    const inputs = writeBatch([{ bytes: duel.input.pack(input), lag }], tick);
    send({ type: 'input', stamp: stamp++, snapshot, events: 0, tick, inputs });
  };
  send({ ...helloOf({ ...duel, driver: 'predict' }, undefined), ...hello });
  run(1);
  return { near, heard, send, sendInput, messages, snapshots };
}

const faultOf = (error: unknown) => (error as NetError).fault;

describe('joining', () => {
  it('starts at the current tick in a room that is an hour old, with ticks past 2^16', () => {
    const { run, join, loop, states, stats } = startRoom();
    states.stop();
    stats.stop();
    loop.advance(216_000);
    const me = join({ latency: 30 });
    run(500);
    const { tick } = me.states.values[0]!;
    expect(tick).toBeGreaterThan(216_000);
    // The room has gone on for 30 ticks, and a client leads it by a few.
    expect(tick).toBeLessThan(216_030);
    expect(me.state().players).toHaveLength(1);
  });

  it('plays on unchanged as ticks pass 2^16', () => {
    const { run, join, loop, player } = startRoom();
    loop.advance(2 ** 16 - 180);
    const [me, other] = [join({ latency: 30 }), join({ latency: 40 })];
    run(2000);
    other.input = right;
    for (let shot = 0; shot < 20; shot++) {
      run(100);
      me.target = 1;
    }
    run(500);
    expect(me.states.values.at(-1)!.tick).toBeGreaterThan(2 ** 16);
    expect([player(0)!.hits, other.mispredictions.values]).toEqual([20, []]);
  });

  it("follows a change of route once the client's stamps have passed 2^16", () => {
    const { run, join, stats } = startRoom({ game: { ...duel, hz: 20 } });
    const me = join({ latency: 10 }, { fps: 20 });
    run(2 ** 16 + 1000);
    me.route.set({ latency: 250 });
    run(5000);
    // Only the echo of a stamp can have told it to lead by more, so that inputs come in time again.
    expect(stats.values.at(-1)!.players[0]!.bufferedInputs).toBeGreaterThan(0);
  });

  it('tells each event once and in order as their count passes 2^16', () => {
    const [burst, ticks] = [200, 340];
    const step: typeof duel.step = (state, _, { tick, emit }) => {
      if (tick <= 20 || tick > 20 + ticks) return state;
      for (let i = 0; i < burst; i++)
        emit({ type: 'shot', key: (tick - 21) * burst + i, owner: 2 });
      return state;
    };
    const { run, join } = startRoom({ game: { ...duel, step }, snapshotRate: 60 });
    const me = join();
    run(13_000);
    const confirmed = me.events.values.filter(({ status }) => status === 'confirmed');
    expect(confirmed.length).toBe(burst * ticks);
    expect(confirmed.findIndex(({ event }, index) => event.key !== index)).toBe(-1);
  });

  it.each([
    ['id', { id: 'chess' }, 'the host runs "duel" version 1, not "chess" version 1'],
    ['version', { version: 2 }, 'the host runs "duel" version 1, not "duel" version 2'],
  ])('refuses a game of another %s', (_, change, words) => {
    const { run, join } = startRoom();
    const me = join({}, { game: { ...duel, ...change } });
    run(200);
    expect(me.states.error).toMatchObject({
      name: 'NetError',
      fault: 'game',
      message: `predict: ${words}`,
    });
  });

  it('refuses another protocol, whatever else its greeting holds', () => {
    const { heard, messages } = connectBare(startRoom(), { protocol: 99, token: [1, 2] });
    const reason = expect.stringContaining('speaks protocol 2, not 99');
    expect([messages(), heard.completed]).toEqual([
      [{ type: 'goodbye', fault: 'protocol', reason }],
      true,
    ]);
  });

  it('refuses a player too many, and gives a seat that was left to the next', () => {
    const { run, join, state, room } = startRoom();
    const statuses = record(room.status$);
    const players = [join(), join(), join(), join()];
    run(500);
    expect(players[3]!.states.error).toMatchObject({
      fault: 'full',
      message: 'predict: every seat is taken',
    });
    players[1]!.match.dispose();
    const next = join();
    run(500);
    expect([next.seats.values[0]!.seat, state().joins]).toEqual([1, 4]);
    for (const { match } of [...players, next]) match.dispose();
    run(100);
    expect([statuses.values, state().players]).toEqual([['empty', 'occupied', 'empty'], []]);
  });

  it.each([
    [1, '1 is kept for a player'],
    [2, '2 are kept for players'],
  ])('tells a player too many that %i may come back', (away, words) => {
    const { run, join } = startRoom();
    const players = [join(), join(), join()];
    run(500);
    for (const { loop, route } of players.slice(0, away)) {
      loop.stop();
      route.cut();
    }
    const late = join();
    run(500);
    expect(late.states.error).toMatchObject({
      fault: 'full',
      message: `predict: every seat is taken (${words} who may come back)`,
    });
  });

  it('waits for its loop to start, however long that takes', () => {
    const { network, room, run } = startRoom();
    const loop = createLoop({ clock: network.clock(), hz: duel.hz });
    const server = network.route().to((far) => room.accept(far));
    const statuses = record(predict(duel, { loop, server }).status$);
    run(11_000);
    expect([statuses.values, statuses.error]).toEqual([['connecting'], undefined]);
    loop.start();
    run(500);
    expect(statuses.values).toEqual(['connecting', 'playing']);
  });

  it('gives up on a server that cannot be reached, with the cause', () => {
    const { run, join } = startRoom();
    const [silent, cutOff] = [join({}, { server: NEVER }), join({ partitioned: true })];
    run(10_100);
    expect(faultOf(silent.states.error)).toBe('timeout');
    expect(String(cutOff.states.error)).toContain('cannot be reached (the route is partitioned)');
  });

  it('frees at once the seat of one who never answers the welcome', () => {
    const rig = startRoom();
    connectBare(rig).near.close();
    rig.run(50);
    expect([rig.stats.values.at(-1)!.players, rig.state().joins]).toEqual([[], 0]);
  });
});

describe('reconnecting', () => {
  it('keeps the seat when the connection breaks, and the game does not notice', () => {
    const { run, join, player, state } = startRoom();
    const me = join({ latency: 30 });
    run(1000);
    me.route.cut();
    run(1000);
    me.input = right;
    run(500);
    expect(me.statuses.values).toEqual(['connecting', 'playing', 'reconnecting', 'playing']);
    expect([state().joins, me.seats.values.at(-1)!.lapses, player(0)!.x > 2]).toEqual([1, 0, true]);
  });

  it.each([{}, { spareTicks: 20 }])(
    'counts a press once, wherever the break falls (%j)',
    (options) => {
      const { run, join, player } = startRoom();
      const me = join({ latency: 50 }, options);
      run(2000);
      for (let shots = 1; shots <= 10; shots++) {
        me.input = { ...idle, fire: true };
        run(25 * shots);
        me.route.cut();
        run(1200);
        expect(player(0)!.shots).toBe(shots);
      }
    },
  );

  it('joins all the same, wherever a break falls while joining', () => {
    for (let moment = 100; moment < 350; moment += 25) {
      const { run, join, state } = startRoom();
      const me = join({ latency: 50 });
      run(moment);
      me.route.cut();
      run(1500);
      expect([me.states.error, me.statuses.values.at(-1), state().joins]).toEqual([
        undefined,
        'playing',
        1,
      ]);
    }
  });

  it('is not undone by a greeting that comes late over an older connection', () => {
    const rig = startRoom();
    const [near, far] = rig.network.route().pair();
    rig.room.accept(far);
    const me = rig.join();
    rig.run(500);
    const [secret] = me.seats.values[0]!.token.split('.');
    near.send(fromClient.write(helloOf({ ...duel, driver: 'predict' }, secret)));
    rig.run(500);
    expect([me.states.error, me.statuses.values]).toEqual([undefined, ['connecting', 'playing']]);
  });

  it('lets a new connection take over the seat before the old one has closed', () => {
    const { run, join, player, state } = startRoom();
    const old = join({ latency: 30 });
    run(1000);
    const { token } = old.seats.values.at(-1)!;
    const fresh = join({ latency: 10 }, { token });
    fresh.input = right;
    run(1000);
    expect(token).toMatch(/^[\da-f]{32}\.1$/);
    expect([faultOf(old.states.error), fresh.seats.values]).toEqual([
      'replaced',
      [{ seat: 0, token, lapses: 0 }],
    ]);
    expect([state().joins, player(0)!.x > 5]).toEqual([1, true]);
  });

  it('stops a silent player, and frees the seat when the window is over', () => {
    const { run, join, player } = startRoom({ timeout: 1000, reconnectWindow: 2000 });
    const me = join({}, { timeout: 1000 });
    me.input = right;
    run(1000);
    me.route.set({ partitioned: true });
    run(700);
    const { x } = player(0)!;
    run(2200);
    expect(player(0)!.x).toBe(x);
    run(400);
    expect([player(0), me.states.error]).toEqual([undefined, undefined]);
    run(2000); // the time that it is given to find a free seat
    expect(faultOf(me.states.error)).toBe('timeout');
  });

  it.each([null, 'from before the restart'])('joins as a newcomer with the token %j', (token) => {
    const { run, join, state } = startRoom();
    const me = join({ latency: 30 }, { token });
    run(1000);
    const fresh = expect.stringMatching(/^[\da-f]{32}\.0$/);
    expect(me.seats.values[0]).toEqual({ seat: 0, token: fresh, lapses: token ? 1 : 0 });
    expect([me.statuses.values, state().joins]).toEqual([['connecting', 'playing'], 1]);
  });

  it('is refused like any newcomer if its token is stale and the room is full', () => {
    const { run, join } = startRoom();
    for (let seat = 0; seat < duel.seats; seat++) join();
    const late = join({}, { token: 'stale' });
    run(500);
    expect(faultOf(late.states.error)).toBe('full');
  });

  it.each([null, 'stale'])(
    'takes a free seat if its own goes in mid-match, having come with %j',
    (token) => {
      const { run, join, state } = startRoom({ reconnectWindow: 2000 });
      const me = join({}, { token });
      run(1000);
      me.loop.stop();
      me.route.cut();
      run(2500);
      me.loop.start();
      run(1000);
      expect([me.statuses.values.at(-1), state().joins]).toEqual(['playing', 2]);
      expect(me.seats.values.at(-1)!.lapses).toBe(token ? 2 : 1);
    },
  );
});

describe('inputs', () => {
  it('move a client no faster when it sends them at five times the rate', () => {
    const rig = startRoom();
    const bare = connectBare(rig);
    for (let tick = 1; tick <= 1500; tick++) {
      bare.sendInput(tick, right);
      rig.run(1000 / 300);
    }
    const { tick } = rig.states.values.at(-1)!;
    expect(rig.player(0)!.x).toBeLessThanOrEqual(tick * SPEED);
    expect(rig.player(0)!.x).toBeGreaterThan(100 * SPEED);
    expect(
      Math.max(...rig.stats.values.map(({ players }) => players[0]?.bufferedInputs ?? 0)),
    ).toBeLessThanOrEqual(120);
  });

  it.each([1200, 4000])('count a press that was lost for %i ms once', (outage) => {
    const { run, join, player } = startRoom();
    const me = join({ latency: 20 });
    run(1000);
    me.route.set({ partitioned: true });
    me.input = { ...idle, fire: true };
    run(outage);
    me.route.set({ partitioned: false });
    run(1000);
    expect(player(0)!.shots).toBe(1);
  });

  it('count a press once when it comes late, or twice', () => {
    const rig = startRoom();
    const bare = connectBare(rig);
    rig.run(1000);
    for (const tick of [10, 10, 11]) bare.sendInput(tick, { ...idle, fire: tick === 10 });
    rig.run(100);
    bare.sendInput(10, { ...idle, fire: true });
    rig.run(500);
    expect(rig.player(0)!.shots).toBe(1);
  });

  it.each([
    ['bytes that are no message', Uint8Array.of(0xc1)],
    [
      'an input that the layout cannot make',
      fromClient.write({
        type: 'input',
        stamp: 0,
        snapshot: 0,
        events: 0,
        tick: 99,
        inputs: new Uint8Array(10).fill(255),
      }),
    ],
  ])('cost only their sender the connection: %s', (_, bytes) => {
    const rig = startRoom();
    const me = rig.join();
    rig.run(100);
    const bare = connectBare(rig);
    bare.near.send(bytes);
    rig.run(500);
    expect([bare.messages().at(-1), bare.heard.completed]).toMatchObject([
      { fault: 'malformed' },
      true,
    ]);
    expect([me.statuses.values.at(-1), rig.stats.values.at(-1)!.players.length]).toEqual([
      'playing',
      1,
    ]);
  });
});

describe('snapshots', () => {
  it('come at the set rate, as deltas against the last one acknowledged', () => {
    const rig = startRoom({ snapshotRate: 10 });
    const bare = connectBare(rig);
    bare.sendInput(1, idle);
    rig.run(300);
    bare.sendInput(2, idle, undefined, 12);
    rig.run(200);
    const sent = bare.snapshots().map(({ tick, base }) => [tick, base]);
    expect(sent).toEqual([
      [6, null],
      [12, null],
      [18, null],
      [24, 12],
      [30, 12],
    ]);
  });

  it('keep their base for a client that acknowledges none for long', () => {
    const rig = startRoom();
    const bare = connectBare(rig);
    bare.sendInput(1, idle);
    rig.run(100);
    bare.sendInput(2, idle, undefined, 3);
    rig.run(4000);
    expect(bare.snapshots().at(-1)).toMatchObject({
      base: 3,
      tick: expect.toSatisfy((tick) => tick > 240),
    });
  });

  it('still apply when acknowledgements have been lost for long', () => {
    const { network, room, join, run, states } = startRoom();
    let isMuted = false;
    const server = network.route({ latency: 10 }).to((far) => {
      const message$ = far.message$.pipe(filter(() => !isMuted));
      room.accept({
        message$,
        send: (bytes) => far.send(bytes),
        close: () => far.close(),
        now: () => far.now!(),
      });
    });
    const me = join({}, { server });
    run(1000);
    isMuted = true;
    run(4500);
    expect(states.values.at(-1)!.tick - me.snapshots.values.at(-1)!.tick).toBeLessThan(6);
  });

  it('of a large state are not sent whole again while the first may be on its way', () => {
    const map = 'x'.repeat(200_000);
    const rig = startRoom({ game: { ...duel, create: () => ({ ...duel.create(0), map }) } });
    const me = rig.join({ latency: 100 });
    const progress = record(me.match.download$);
    rig.run(4000);
    expect(progress.values.filter(({ received, total }) => received === total)).toHaveLength(1);
    expect(me.snapshots.values.length).toBeGreaterThan(30);
  });

  it("hold a seat's view, its events, and no generator unless asked", () => {
    const { run, join, player } = startRoom();
    const [me, other] = [join(), join()];
    run(500);
    const secrets = (each: typeof me) =>
      each.snapshots.values.at(-1)!.state.players.map(({ secret }) => secret);
    expect([secrets(me), secrets(other)]).toEqual([
      [player(0)!.secret, undefined],
      [undefined, player(1)!.secret],
    ]);
    expect(other.told('dealt')).toEqual(['predicted 2', 'confirmed 2']);

    const generators = [{}, { revealRandom: true }, { game: { ...duel, view: undefined } }].map(
      (settings) => {
        const rig = startRoom(settings);
        const bare = connectBare(rig);
        bare.sendInput(1, idle);
        rig.run(100);
        return (bare.snapshots()[0]!.data as unknown[])[2] !== null;
      },
    );
    expect(generators).toEqual([false, true, true]);
  });
});

describe('lag compensation', () => {
  const hitsOf = (prepare: (me: ReturnType<Rig['join']>) => void, options = {}, settings = {}) => {
    const rig = startRoom({ record: true, ...settings });
    const me = rig.join({ latency: 75 }, options);
    rig.run(500);
    rig.join().input = right;
    prepare(me);
    rig.run(2000);
    for (let shot = 0; shot < 5; shot++) {
      me.target = 1;
      rig.run(130);
    }
    rig.run(500);
    return { ...rig, hits: rig.player(0)!.hits };
  };

  it('hits what was drawn, and misses without it', () => {
    expect(hitsOf(() => {}).hits).toBe(5);
    expect(hitsOf(({ match }) => (match.interpolation = false)).hits).toBe(5);
    expect(hitsOf(({ match }) => (match.lagCompensation = false)).hits).toBe(0);
  });

  it('looks back no further than the latency allows', () => {
    expect(hitsOf(() => {}, { delay: 500 }).hits).toBe(0);
    expect(hitsOf(() => {}, { delay: 500 }, { maxDelay: 600 }).hits).toBe(5);
  });

  it('is recorded, so that the match plays again from its file', () => {
    const { room } = hitsOf(() => {});
    const verdict = verifyReplay(duel, parseReplay(duel, formatReplay(room.replay())));
    expect([verdict.ticks > 200, verdict.mismatch]).toEqual([true, undefined]);
  });
});

describe('the end of a room', () => {
  it('tells its clients why, and refuses later ones', () => {
    const { run, join, room, states } = startRoom();
    const me = join({ latency: 20 });
    run(500);
    room.dispose('back at noon');
    const late = join();
    run(200);
    for (const { states } of [me, late]) {
      expect(states.error).toMatchObject({ fault: 'closed', message: 'predict: back at noon' });
    }
    expect(states.completed).toBe(true);
  });

  it('names an event that cannot be sent', () => {
    const step: typeof duel.step = (state, _, { emit }) => {
      emit({ type: 'shot', key: 1, speed: NaN } as never);
      return state;
    };
    const { run, states } = startRoom({ game: { ...duel, step } });
    run(100);
    expect(String(states.error)).toContain('emit ("shot", in tick 1): event.speed is NaN');
  });

  it('keeps what its game threw to itself', () => {
    const failure = new Error('a secret');
    const failing = {
      ...duel,
      view: () => {
        throw failure;
      },
    };
    const { run, join, states } = startRoom({ game: failing });
    const me = join({}, { game: duel });
    run(500);
    expect(states.error).toBe(failure);
    expect(me.states.error).toMatchObject({
      fault: 'failed',
      message: 'predict: the game has failed on the server',
    });
  });
});
