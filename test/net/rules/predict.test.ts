import { NetError } from 'tickstream/net';
import { defineSimulation } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { createDash, DASH_TICKS, entities, input, LINKS, LINKS_AND_RATES } from './dash';
import { startRoom } from './rig';

const dash = createDash();

describe.each(LINKS_AND_RATES)('pipelines under predict, on a %s link at %i fps', (link, fps) => {
  it('predicts a dash, and the hit-stop that the rules start, without a correction', () => {
    const { join, run, state, stateAt } = startRoom(dash);
    const player = join({ ...LINKS[link] }, { fps });
    run(3000);
    const from = player.states.values.length;
    player.press({ dash: true });
    run(70);
    expect(player.state().x[0]).toBeGreaterThan(0);
    expect(state().x[0]).toBe(0);
    player.press({ strike: true });
    run(1500);

    expect(state().x[0]).toBeCloseTo(DASH_TICKS - 12.6);
    for (const { tick, current } of player.states.values.slice(from, -30))
      expect(current).toEqual(stateAt(tick));
    expect(player.mispredictions.values).toEqual([]);
    expect(player.events.values.map(({ status, event }) => `${status} ${event.key}`)).toEqual([
      'predicted 0:1',
      'confirmed 0:1',
    ]);
  });

  it('carries a dash through a reload and a lost connection, which are no joins or leaves', () => {
    const { join, run, state } = startRoom(dash);
    const first = join(LINKS[link], { fps });
    run(2000);
    first.press({ dash: true });
    run(160);
    const second = join({ ...LINKS[link], latency: 10 }, { fps, token: first.crash() });
    run(2000);
    expect(second.states.values[0]!.current.x[0]).toBeLessThan(DASH_TICKS - 1);
    expect(second.state().x[0]).toBeCloseTo(DASH_TICKS);
    expect(second.mispredictions.values).toEqual([]);

    second.press({ dash: true });
    run(100);
    second.route.cut();
    run(3000);
    expect(second.state().x[0]).toBeCloseTo(2 * DASH_TICKS);
    expect(state().log).toEqual(['join 0']);
  });

  it('gives a late joiner the running rules, and a new holder of a seat fresh ones', () => {
    const { join, run, state } = startRoom(dash);
    const first = join(LINKS[link], { fps });
    run(2000);
    const late = join(LINKS[link], { fps });
    run(2000);
    first.press({ dash: true });
    run(200);
    first.route.set({ loss: 0 });
    first.match.dispose();
    run(200);
    const next = join(LINKS[link], { fps });
    run(2000);
    const [stoppedAt] = state().x;
    expect(stoppedAt).toBeLessThan(DASH_TICKS - 1);
    next.press({ dash: true });
    run(1500);

    expect(state().log).toEqual(['join 0', 'join 1', 'leave 0', 'join 0']);
    for (const { state: predicted } of [late, next]) {
      expect(predicted().x[0]).toBeCloseTo(stoppedAt! + DASH_TICKS);
      expect(predicted().log).toEqual(state().log);
    }
    expect(next.mispredictions.values).toEqual([]);
  });
});

describe('pipelines under predict', () => {
  it("fails a client whose code does not fit the room's rules, before it shows a state", () => {
    const { join, run } = startRoom(dash);
    const player = join({}, { game: createDash({ isChanged: true }) });
    run(500);
    expect(player.states.error).toBeInstanceOf(NetError);
    expect(player.states.error).toMatchObject({
      fault: 'malformed',
      message: expect.stringContaining('the code has skip where the save has take'),
    });
    expect(player.states.values).toEqual([]);
  });

  const { id, version, hz, seats } = dash;
  const create = (seed: number) => dash.create(seed);
  const stepped = defineSimulation({
    id,
    version,
    hz,
    seats,
    input,
    create,
    entities: (state) => entities(state),
    step: (state) => state,
  });

  it.each([
    ['room', dash, stepped],
    ['client', stepped, dash],
  ])('refuses a game that has pipelines only in the %s', (_, served, played) => {
    const { join, run } = startRoom(served);
    const player = join({}, { game: played });
    run(500);
    expect(player.states.error).toMatchObject({ fault: 'malformed' });
  });

  it('adds few bytes to the snapshots of an idle game', () => {
    const [plain, piped] = [stepped, dash].map((game) => {
      const { join, run } = startRoom(game);
      const { sent } = join(LINKS.reliable);
      run(5000);
      sent.length = 0;
      run(5000);
      return sent.reduce((sum, { length }) => sum + length, 0) / 100;
    });
    expect(piped! - plain!).toBeLessThan(64);
  });
});
