import fc from 'fast-check';
import { fixed, fixedVec3 } from 'tickstream/math';
import { createRunner, syncTest } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { arena, WINNING_SCORE } from '../../demos/arena/rules/arena';
import { entities } from '../../demos/arena/rules/bodies';
import { COOLDOWN, RESPAWN_TICKS } from '../../demos/arena/rules/combat';
import { REACH, SPAWNS } from '../../demos/arena/rules/map';
import { groundAt } from '../../demos/arena/rules/movement';
import { FULL_HEALTH, type Input, type Player } from '../../demos/arena/rules/state';

type Runner = ReturnType<typeof stage>;

const idle = arena.input.neutral;
const at = (x: number, z: number) => ({ position: fixedVec3.from({ x, y: 0, z }) });
const place = (runner: Runner, index = 0) =>
  fixedVec3.toVec3(runner.state.players[index]!.position);

/** A game of the first few players alone, as a view would leave it, each with some changes. */
function stage(...changes: Partial<Player>[]) {
  const { players, round } = arena.create(0);
  const start = { round, players: changes.map((change, i) => ({ ...players[i]!, ...change })) };
  return createRunner({ ...arena, create: () => start });
}

/** Every seat has a player, who does nothing but what is given. */
function play(runner: Runner, ticks: number, ...given: Partial<Input>[]) {
  const inputs = SPAWNS.map((_, seat) => ({ ...idle, ...given[seat] }));
  return Array.from({ length: ticks }, () => runner.step(inputs)).flat();
}

describe('arena: moving', () => {
  it('packs its input into three bytes', () => {
    expect(arena.input.bytes).toBe(3);
  });

  it('runs as fast on a diagonal, and comes to a full stop', () => {
    const [straight, slanted] = [stage(at(-8, -4)), stage(at(-8, -4))];
    play(straight, 10, { move: { x: 1, y: 0 } });
    play(slanted, 10, { move: { x: -1, y: 1 } });
    const speed = ({ state }: Runner) =>
      fixed.toNumber(fixedVec3.length(state.players[0]!.velocity));
    expect(speed(straight)).toBeCloseTo(0.11, 3);
    expect(speed(slanted)).toBeCloseTo(0.11, 3);
    play(slanted, 10);
    expect(speed(slanted)).toBe(0);
  });

  it('is stopped by a step, jumps onto it, and cannot jump in the air', () => {
    const runner = stage(at(-3, 6.5));
    const east = { move: { x: 1, y: 0 } };
    play(runner, 30, east);
    expect(place(runner).x).toBeCloseTo(-2.13, 1);
    play(runner, 12, { ...east, jump: true });
    play(runner, 10, { jump: true });
    expect(runner.state.players[0]!.velocity.y).toBeLessThan(0);
    play(runner, 30);
    expect(place(runner).y).toBe(0.5);
  });

  it('stays in the arena and out of the blocks, whatever is pressed', () => {
    const sign = fc.integer({ min: -1, max: 1 });
    const action = fc.record({ move: fc.record({ x: sign, y: sign }), jump: fc.boolean() });
    const script = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), action), { minLength: 10 });
    fc.assert(
      fc.property(script, (stretches) => {
        const runner = stage(at(-3, 6.5));
        for (const [ticks, input] of stretches) {
          play(runner, ticks, input);
          const { position } = runner.state.players[0]!;
          const { x, z } = place(runner);
          expect(Math.max(Math.abs(x), Math.abs(z))).toBeLessThan(REACH);
          expect(position.y).toBeGreaterThanOrEqual(groundAt(position));
          expect(groundAt(position)).toBeLessThan(fixed.ONE);
        }
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});

describe('arena: fighting', () => {
  const fire = { fire: true };
  const types = (events: { type: string }[]) => events.map(({ type }) => type);

  it('fires once a cooldown, kills, scores, and respawns far away by a teleport', () => {
    const runner = stage(at(-8, -9), at(0, -9));
    const bodies = () => entities(runner.state).filter(({ owner }) => owner === 1);
    expect(bodies()).toMatchObject([{ id: 'player 1', teleports: 0 }]);
    expect(types(play(runner, COOLDOWN, fire))).toEqual(['shot', 'hit']);
    const events = play(runner, (FULL_HEALTH - 2) * COOLDOWN + 1, fire);
    expect(events.at(-1)).toMatchObject({ type: 'death', seat: 1, by: 0 });
    expect(runner.state.players.map(({ score }) => score)).toEqual([1, 0]);

    expect(play(runner, RESPAWN_TICKS - 1, {}, fire)).toEqual([]);
    expect(bodies()).toEqual([]);
    expect(types(play(runner, 1))).toEqual(['spawn']);
    expect(runner.state.players[1]).toMatchObject({ health: FULL_HEALTH, ...at(8, 8) });
    expect(bodies()).toMatchObject([{ id: 'player 1', teleports: 1 }]);
  });

  it('is stopped by a pillar, and passes over a step and under a jump', () => {
    expect(play(stage(at(-4, 0), at(4, 0)), 1, fire)).toMatchObject([{ to: { x: -1, z: 0 } }]);
    expect(types(play(stage(at(-4, 7), at(1, 7)), 1, fire))).toEqual(['shot', 'hit']);
    const runner = stage(at(-8, -9), at(0, -9));
    play(runner, 12, {}, { jump: true });
    expect(play(runner, 1, fire)).toMatchObject([{ to: { x: REACH } }]);
  });

  it('meets a body as it is turned', () => {
    const hitAt = (aim: number) => {
      const runner = stage(at(-8, -9), at(0, -8.7));
      play(runner, 1, {}, { aim });
      return play(runner, 1, fire).find((event) => event.type === 'shot')!.to.x;
    };
    expect(hitAt(0)).toBeCloseTo(-0.5, 3);
    expect(hitAt(Math.PI / 2)).toBeCloseTo(-0.625, 3);
    // The ray is 0.3 to the south, and meets the back face, half a unit from the middle.
    expect(hitAt(Math.PI / 6)).toBeCloseTo(-(0.5 - 0.3 / 2) / Math.cos(Math.PI / 6), 3);
  });

  it('lets two players fell each other, and counts a shared victim once', () => {
    const back = { ...fire, aim: Math.PI };
    const duel = stage({ ...at(-8, -9), health: 1 }, { ...at(0, -9), health: 1 });
    play(duel, 1, fire, back);
    expect(duel.state.players).toMatchObject([0, 1].map(() => ({ health: 0, score: 1 })));

    const pincer = stage(at(-8, -9), at(8, -9), { ...at(0, -9), health: 1 });
    expect(types(play(pincer, 1, fire, back))).toEqual(['shot', 'hit', 'death', 'shot']);
  });

  it('starts a new round at the winning score', () => {
    const leader = { ...at(-8, -9), score: WINNING_SCORE - 1 };
    const runner = stage(leader, { ...at(0, -9), health: 1, score: 3 });
    expect(play(runner, 1, fire).at(-1)).toMatchObject({ type: 'win', seat: 0 });
    expect(runner.state).toMatchObject({ round: 2, players: [{ score: 0 }, { score: 0 }] });
  });

  it('gives events the same keys when they come a tick later', () => {
    const keysAfter = (wait: number) => {
      const runner = stage(at(-8, -9), at(0, -9));
      play(runner, wait);
      return play(runner, 200, fire).map(({ type, key }) => `${type} ${key}`);
    };
    expect(keysAfter(1)).toEqual(keysAfter(0));
    expect(keysAfter(0)).toEqual(expect.arrayContaining(['death 1/1', 'spawn 1/1']));
  });
});

describe('arena: bots', () => {
  it('fill the seats that are empty, and take over from a player who leaves', () => {
    const runner = createRunner(arena);
    const bots = () => runner.state.players.map(({ isBot }) => isBot);
    runner.step([undefined, idle]);
    expect(bots()).toEqual([true, false, true, true]);
    runner.step([idle]);
    expect(bots()).toEqual([false, true, true, true]);
  });

  it('all score and all miss, in events that never share a key', () => {
    const runner = createRunner(arena, { seed: 3 });
    const events = Array.from({ length: 3600 }, () => runner.step()).flat();
    const count = (type: string) => events.filter((event) => event.type === type).length;
    const killers = events.flatMap((event) => (event.type === 'death' ? [event.by] : []));
    expect(new Set(killers).size).toBe(4);
    expect(count('hit') / count('shot')).toBeGreaterThan(0.2);
    expect(count('hit') / count('shot')).toBeLessThan(0.6);
    expect(new Set(events.map(({ type, key }) => `${type} ${key}`)).size).toBe(events.length);
  });

  it('play on when a view has left out the seats before theirs', () => {
    const runner = stage({ seat: 2 }, { seat: 3 });
    const events = Array.from({ length: 900 }, () => runner.step([idle, idle])).flat();
    expect(new Set(events.map(({ seat }) => seat))).toEqual(new Set([2, 3]));
  });
});

describe('arena: determinism', () => {
  it('passes the sync test, through a death and a respawn, with no warning', () => {
    const seen = new Set<string>();
    const step: typeof arena.step = (state, seats, context) =>
      arena.step(state, seats, {
        ...context,
        emit: (event) => (seen.add(event.type), context.emit(event)),
      });
    const inputs = (tick: number, seat: number) =>
      seat === 0 ? { move: { x: 1, y: 0 }, aim: tick / 50, jump: true, fire: true } : undefined;
    const { warnings } = syncTest(
      { ...arena, step },
      { seed: 1, ticks: 400, rollbackTicks: 2, inputs },
    );
    expect(warnings).toEqual([]);
    expect(seen).toEqual(new Set(['shot', 'hit', 'death', 'spawn']));
  });

  it('passes it while players come and go', () => {
    expect(syncTest(arena, { ticks: 200, rollbackTicks: 2 }).warnings).toEqual([]);
  });
});
