import fc from 'fast-check';
import { defineSimulation, type Entity, formatReplay, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { blendEntities } from '../../../src/sim/entities/blend-entities';
import { Hitboxes } from '../../../src/sim/entities/hitboxes';
import { ReplayCursor } from '../../../src/sim/replay/cursor';
import { Keyframes } from '../../../src/sim/replay/keyframes';
import { SimulationRunner } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';
import type { Lag } from '../../../src/sim/input/tick-input';
import { input } from '../games';
import { recordInputs } from '../replay/replay-rig';

const at = (x: number) => ({ position: { x, y: 0, z: 0 } });
const shape = { radius: 1 };
const alongX = { origin: { x: -9, y: 0, z: 0 }, direction: { x: 1, y: 0, z: 0 }, seat: 0 };
const bytes = input.pack(input.neutral);

/** A target is at x = tick. Seat 0 shoots in every `period`th tick, and the state sums its distances. */
const createRange = (period: number) =>
  defineSimulation({
    id: 'range',
    version: 1,
    hz: 20,
    seats: 2,
    input,
    create: () => ({ x: 0, sum: 0 }),
    step: ({ sum }, _, { tick, raycast }) => ({
      x: tick,
      sum: sum + (tick % period ? 0 : raycast(alongX)!.distance),
    }),
    entities: ({ x }) => [{ id: 0, pose: at(x), shape }],
  });
const run = (game: ReturnType<typeof createRange>) =>
  new SimulationRunner('test', requireSimulation('test', game), 0);
const inputsWith = (lagAt: (tick: number) => Lag | undefined) =>
  Array.from({ length: 100 }, (_, i) => [0, 1].map(() => ({ bytes, lag: lagAt(i + 1) })));
const behind = (ticks: number) => (tick: number) => ({
  from: tick - ticks,
  to: tick - ticks + 2,
  alpha: 0.25,
});

describe('a lagged ray', () => {
  it('meets the shaped part of the whole blend, while entities and shapes come and go', () => {
    const entity = fc
      .tuple(fc.nat(5), fc.nat(99), fc.boolean())
      .map(([id, x, isSolid]): Entity => ({ id, pose: at(x), ...(isSolid && { shape }) }));
    const world = fc.uniqueArray(entity, { selector: ({ id }) => id, maxLength: 6 });
    const alphas = fc.constantFrom(0, 0.3, 1, 1.2);
    const property = fc.property(world, world, alphas, (from, to, alpha) => {
      const seen = Hitboxes.start(0, from).add(to, 1).seenWith({ from: 0, to: 1, alpha });
      expect(seen).toEqual(blendEntities(from, to, alpha).filter((each) => each.shape));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("shares one blend with the seat's other rays, and reads no pose without a shape", () => {
    const hits = new Set();
    const scenery = () => ({
      id: 'sky',
      get pose(): never {
        throw new Error('The pose was read');
      },
    });
    const range = createRange(1);
    const runner = run({
      ...range,
      step(state, _, { tick, raycast }) {
        for (let ray = 0; ray < 5; ray++) hits.add(raycast(alongX)!.entity);
        return { ...state, x: tick };
      },
      entities: (state) => [scenery(), ...range.entities!(state)],
    });
    runner.keepsPastHitboxes = true;
    for (const tick of inputsWith(behind(4)).slice(0, 10)) runner.advance(tick);
    expect(hits.size).toBeLessThanOrEqual(10);
    expect([...hits].at(-1)).toMatchObject({ pose: at(6.5) });
  });
});

describe('past hitboxes', () => {
  it('are not kept by a runner whose inputs have no lags', () => {
    const runner = run(createRange(1));
    for (let tick = 0; tick < 30; tick++) runner.step();
    expect(runner.meta.hitboxes!.size).toBe(1);
  });

  it.each([
    ['no lags', 1, () => undefined, 1],
    ['one shot', 62, behind(6), 3],
    ['a shot in every tick', 1, behind(6), 6],
    ['lags past the oldest tick that is kept', 1, behind(90), 21],
  ])("in a playback's keyframe are those that rays need, with %s", (_, period, lagAt, size) => {
    const game = createRange(period);
    const replay = recordInputs(game, inputsWith(lagAt));
    const runner = run(game);
    const cursor = new ReplayCursor(runner, replay);
    const keyframes = new Keyframes(runner, replay);
    while (!cursor.isAtEnd) {
      cursor.step();
      keyframes.saveIfDue();
    }
    const { state } = runner;
    keyframes.loadNearest(60);
    expect(runner.meta.hitboxes!.size).toBe(size);
    while (!cursor.isAtEnd) cursor.step();
    expect([runner.state, cursor.mismatch]).toEqual([state, undefined]);
  });
});

it('a recording holds only the lags that a ray used, and plays the same', () => {
  const game = createRange(62);
  const replay = recordInputs(game, inputsWith(behind(6)));
  expect(formatReplay(replay).match(/"lags":.*\]/g)).toEqual(['"lags":[[56,58,0.25],null]']);
  expect(verifyReplay(game, replay)).not.toHaveProperty('mismatch');
});
