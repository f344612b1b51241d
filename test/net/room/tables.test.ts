import { createLoop } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { expect, test } from 'vitest';
import { record } from '../../support/loops';

const heap = createHeap({ megabytes: 4, simd: false });
/** The settings size a table, whose rows each hold the tick. */
const game = defineSimulation({
  id: 'rows',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ jump: field.pressed() }),
  settings: Number,
  create(_seed, capacity) {
    const rows = createTable(heap, { capacity, columns: { tick: 'f32' } });
    for (let i = 0; i < capacity; i++) rows.add({});
    return { rows, followed: -1 };
  },
  step(state, _seats, { tick }) {
    state.rows.columns.tick.fill(tick, 0, state.rows.count);
    return state;
  },
  spectatorView: (state, followed = -1) => ({ ...state, followed }),
});

test('tables that the settings size reach a player and a delayed spectator, in each new room', () => {
  const network = createNetwork({ seed: 1 });
  const start = () => {
    const loop = createLoop({ clock: network.clock(), hz: 60 });
    loop.start();
    return loop;
  };
  const options = { spectators: 1, spectatorDelay: 500 };
  let room = host(game, { loop: start(), settings: 3, ...options });
  const server = network.route({ latency: 20 }).to((far) => room.accept(far));
  const [player, fan] = [false, true].map((spectate) => {
    const match = predict(game, { loop: start(), server, token: null, spectate });
    if (spectate) match.follow(0);
    const seen = { rows: 0, lag: 0, followed: 0, tick: 0, states: record(match.state$) };
    match.state$.subscribe(({ tick, current: { rows, followed } }) =>
      Object.assign(seen, { rows: rows.count, lag: tick - rows.columns.tick[0]!, followed, tick }),
    );
    return seen;
  });
  const expectRows = (rows: number) => {
    network.run(1500);
    expect([player, fan]).toMatchObject([
      { rows, lag: 0, followed: -1, states: { error: undefined } },
      { rows, lag: 0, followed: 0, states: { error: undefined } },
    ]);
    expect(player!.tick - fan!.tick).toBeGreaterThan(30);
  };
  expectRows(3);
  room = host(game, { loop: start(), restore: room.suspend(), ...options });
  expectRows(3);
  // Another match has taken the room's address, so both come back as newcomers.
  room.suspend();
  room = host(game, { loop: start(), settings: 40, ...options });
  expectRows(40);
});
