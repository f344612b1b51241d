import { readFileSync } from 'node:fs';
import RAPIER from '@dimforge/rapier3d-deterministic-compat';
import { createLoop } from 'tickstream';
import { host } from 'tickstream/net';
import { verifyReplay } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record } from '../../support/loops';
import { distance, find, LINK, startMatch } from '../match-rig';
import { yard } from './yard';

afterEach(() => vi.restoreAllMocks());

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
const ids = (bodies: readonly { id: string | number }[]) =>
  bodies.map(({ id }) => String(id)).sort();

/** Drops a crate every sixth of a second, and rolls round through the crates. */
function circle(crates: number, phase = 0) {
  let tick = 0;
  return () => {
    const angle = phase + (Math.floor(++tick / 30) * Math.PI) / 4;
    const drop = tick % 10 === 0 && tick / 10 <= crates;
    return { push: { x: Math.cos(angle), y: Math.sin(angle) }, drop };
  };
}

/** The game, with a count of the worlds that its hooks have made and not freed. */
function withWorldCount(reusesWorlds = true) {
  const alive = new Set<RAPIER.World>();
  const count = { alive, made: 0, freedTwice: 0 };
  const note = <State extends { world: RAPIER.World }>(state: State) => {
    if (!alive.has(state.world)) count.made++;
    alive.add(state.world);
    return state;
  };
  const game: typeof yard = {
    ...yard,
    create: (seed) => note(yard.create(seed)),
    load: (saved) => note(yard.load!(saved)),
    sync: {
      ...yard.sync!,
      read: (sent, reuse) => note(yard.sync!.read(sent, reusesWorlds ? reuse : undefined)),
    },
    dispose(state) {
      if (!alive.delete(state.world)) count.freedTwice++;
      yard.dispose!(state);
    },
  };
  return { game, count };
}

describe('a Rapier world under host and predict', () => {
  it('is the game that the manual shows', () => {
    expect(read('../../../docs/server-physics.md')).toContain(`\`\`\`ts\n${read('yard.ts')}\`\`\``);
  });

  it.each([
    ['one player', 1, LINK, { bytes: 9000, median: 0.001, worst: 0.15 }],
    ['two players', 2, LINK, { bytes: 13_000, median: 0.01, worst: 0.35 }],
    [
      'a lossy link',
      2,
      { latency: 75, jitter: 10, loss: 0.05 },
      { bytes: 13_000, median: 0.01, worst: 0.35 },
    ],
  ])('predicts the bodies, in few bytes: %s', (_, count, link, limits) => {
    const { join, run, states } = startMatch(yard);
    const players = Array.from({ length: count }, () => join({ link }));
    run(1000);
    players.forEach((player, seat) => (player.control = circle(20 / count, seat * Math.PI)));
    run(3500);
    const [player] = players as [(typeof players)[number]];
    player.received.length = player.states.values.length = 0;
    run(4000);
    const bytesPerSecond = player.received.reduce((sum, { length }) => sum + length, 0) / 4;

    // A tick's error is that of its worst body, as it was first predicted.
    const truth = new Map(states.values.map(({ tick, current }) => [tick, current.bodies]));
    const errors = player.states.values
      .filter(({ tick }) => truth.has(tick))
      .map(({ tick, current }) =>
        Math.max(...current.bodies.map((body) => distance(body, find(truth.get(tick)!, body.id)!))),
      )
      .sort((a, b) => a - b);
    expect(player.state().bodies).toHaveLength(20 + count);
    expect(errors.length).toBeGreaterThan(200);
    expect(errors[errors.length >> 1]).toBeLessThan(limits.median);
    expect(errors.at(-1)).toBeLessThan(limits.worst);
    expect(bytesPerSecond).toBeLessThan(limits.bytes);
  });

  it('takes and restores no snapshot of the world, on the server or on a client', () => {
    const taken = vi.spyOn(RAPIER.World.prototype, 'takeSnapshot');
    const restored = vi.spyOn(RAPIER.World, 'restoreSnapshot');
    const { join, run, states } = startMatch(yard);
    const player = join();
    player.control = circle(3);
    run(3000);
    expect(player.frames.at(-1)!.length).toBeGreaterThan(1);
    expect([taken.mock.calls.length, restored.mock.calls.length]).toEqual([0, 0]);
    for (const { values } of [states, player.states])
      expect(values.at(-1)!.previous.bodies).not.toEqual(values.at(-1)!.current.bodies);
  });

  it('adds and removes bodies on a client as they come and go', () => {
    const { join, run, state } = startMatch(yard);
    const [first, second] = [join(), join()];
    run(1500);
    const presses = [{ drop: true }];
    first.control = () => presses.pop() ?? {};
    run(50);
    expect(first.frames.at(-1)).toHaveLength(3);
    expect(state().bodies).toHaveLength(2);
    run(1000);
    expect(ids(second.frames.at(-1)!)).toEqual(ids(state().bodies));

    second.match.dispose();
    run(1000);
    expect(ids(first.frames.at(-1)!)).toEqual(['ball 0', expect.stringMatching(/^crate 0/)]);
    expect(first.state().world.bodies.len()).toBe(2);
  });

  it('sends nothing of a body that the view hides', () => {
    const { join, run, state } = startMatch(yard);
    const [watcher, leaver] = [join(), join()];
    run(1500);
    leaver.control = () => (watcher.drawn('ball 1') ? { push: { x: 1, y: 0 } } : {});
    run(8000);
    const presses = [{ drop: true }];
    leaver.control = () => presses.pop() ?? {};
    run(1000);

    expect(state().bodies).toHaveLength(3);
    expect(ids(watcher.frames.at(-1)!)).toEqual(['ball 0']);
    expect(watcher.state().world.bodies.len()).toBe(1);
    expect(Buffer.concat(leaver.received).includes('crate')).toBe(true);
    expect(Buffer.concat(watcher.received).includes('crate')).toBe(false);
  });

  it('keeps two worlds on a client, and frees every world once', () => {
    const { game, count } = withWorldCount();
    const { join, run, room } = startMatch(game);
    const player = join();
    player.control = circle(3);
    run(3000);
    expect(count).toMatchObject({ made: 4, alive: { size: 3 } });
    player.match.dispose();
    room.dispose();
    expect(count).toMatchObject({ alive: { size: 0 }, freedTwice: 0 });
  });

  it('frees the old world when sync.read builds a new one', () => {
    const { game, count } = withWorldCount(false);
    const { join, run } = startMatch(game);
    join();
    run(1500);
    expect(count.made).toBeGreaterThan(20);
    expect(count).toMatchObject({ alive: { size: 3 }, freedTwice: 0 });
  });

  it('builds new worlds when a client gets a new seat, which may be in another match', () => {
    const { game, count } = withWorldCount();
    const { join, run, room } = startMatch(game, { reconnectWindow: 100, timeout: 500 });
    const player = join();
    run(1500);
    const { world } = player.state();
    player.route.set({ partitioned: true });
    run(2000);
    player.route.set({ partitioned: false });
    run(8000);
    expect(player.state().world).not.toBe(world);
    expect(count.alive.size).toBe(3);
    player.match.dispose();
    room.dispose();
    expect(count).toMatchObject({ alive: { size: 0 }, freedTwice: 0 });
  });

  it('gives snapshot$ the state of the server, while the prediction is ahead', () => {
    const { join, run, states } = startMatch(yard);
    const player = join();
    const snapshots = record(player.match.snapshot$);
    player.control = circle(0);
    run(3000);
    const { tick, state } = snapshots.values.at(-1)!;
    const onServer = states.values.find((each) => each.tick === tick)!.current;
    expect(distance(state.bodies[0]!, onServer.bodies[0]!)).toBe(0);
    expect(distance(state.bodies[0]!, player.state().bodies[0]!)).toBeGreaterThan(0.1);
  });

  it('shows the bodies to a delayed spectator, and goes on from a save, with no world left', () => {
    const { game: counted, count } = withWorldCount();
    const game: typeof yard = { ...counted, spectatorView: (state) => state };
    const { join, run, room, state } = startMatch(game, { spectators: 1, spectatorDelay: 300 });
    const [player, spectator] = [join(), join({ spectate: true })];
    run(1000);
    const presses = [{ drop: true }];
    player.control = () => presses.pop() ?? {};
    run(2500);
    const crate = state().bodies[1]!;
    expect(distance(spectator.drawn(crate.id)!, crate)).toBeLessThan(0.01);

    const restored = startMatch(game, { restore: room.save() });
    restored.run(100);
    expect(distance(find(restored.state().bodies, crate.id)!, crate)).toBeLessThan(0.01);
    for (const match of [player.match, spectator.match, room, restored.room]) match.dispose();
    expect(count).toMatchObject({ alive: { size: 0 }, freedTwice: 0 });
  });

  it('records a replay that verifies', () => {
    const { join, run, room } = startMatch(yard, { record: true });
    join().control = circle(3);
    run(3000);
    const { checked, mismatch } = verifyReplay(yard, room.replay());
    expect(checked).toBeGreaterThan(1);
    expect(mismatch).toBeUndefined();
  });

  it('names the hook that is missing, or that returns what cannot be sent', () => {
    const loop = createLoop({ clock: createNetwork().clock(), hz: 60 });
    const { sync: _, ...withoutSync } = yard;
    expect(() => host(withoutSync, { loop })).toThrow(/^host: .* Give it sync hooks too/);

    const { join, run, states } = startMatch({
      ...yard,
      sync: { ...yard.sync!, write: ({ world }) => ({ world }) },
    });
    join();
    run(1000);
    expect(String(states.error)).toMatch(/host: sync\.write: state\.world/);
  });
});
