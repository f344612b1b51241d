import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector';
import { Ray as BabylonRay } from '@babylonjs/core/Culling/ray.core';
import fc from 'fast-check';
import { axisAngle } from 'tickstream/math';
import type { Entity, Hit } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { blendEntities } from '../../../src/sim/entities/blend-entities';
import { raycast } from '../../../src/sim/entities/raycast';
import { SimulationRunner } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';
import type { Lag } from '../../../src/sim/input/tick-input';
import { input } from '../games';

const at = (x: number, y = 0, z = 0) => ({ x, y, z });
const ball = (id: string, x: number, more: Partial<Entity> = {}): Entity => ({
  id,
  pose: { position: at(x) },
  shape: { radius: 1 },
  ...more,
});
const alongX = { origin: at(0), direction: at(5) };

describe('raycast', () => {
  it('gives the nearest hit ahead, within the distance', () => {
    const balls = [ball('behind', -3), ball('far', 9), ball('near', 4), ball('twin', 4)];
    expect(raycast(balls, alongX)).toEqual({ entity: balls[2], distance: 3, point: at(3) });
    expect(raycast(balls, { ...alongX, distance: 3 })?.entity.id).toBe('near');
    expect(raycast(balls, { ...alongX, distance: 2.9 })).toBeUndefined();
    expect(raycast(balls, { ...alongX, origin: at(0, 1.01) })).toBeUndefined();
  });

  it('hits at once what it starts in', () => {
    for (const shape of [{ radius: 1 }, { size: at(2, 2, 2) }]) {
      expect(raycast([ball('a', -0.5, { shape })], alongX)?.distance).toBe(0);
    }
  });

  it("passes through other layers, the shooter's own, and what has no shape", () => {
    const balls = [
      ball('ghost', 2, { shape: undefined }),
      ball('own', 4, { owner: 0 }),
      ball('glass', 6, { layer: 2 ** 31 }),
      ball('wall', 8, { layer: 3 }),
    ];
    const hit = (more: object) => raycast(balls, { ...alongX, ...more })?.entity.id;
    const hits = [{}, { seat: 0 }, { mask: 2 }, { mask: 4 }].map(hit);
    expect(hits).toEqual(['own', 'glass', 'wall', undefined]);
  });

  it('meets turned boxes where Babylon does', () => {
    const vector = (min: number, max: number) => {
      const part = fc.integer({ min: min * 97, max: max * 97 }).map((n) => n / 97 + 0.001);
      return fc.record({ x: part, y: part, z: part });
    };
    const toBabylon = ({ x, y, z }: ReturnType<typeof at>) => new Vector3(x, y, z);
    const outcomes = new Set<boolean>();
    const agrees = fc.property(
      vector(-2, 2),
      vector(1, 4),
      vector(-3, 3),
      vector(-3, 3),
      (position, size, axis, target) => {
        const rotation = axisAngle(axis, axis.x);
        const origin = at(9, 8, 7);
        const direction = toBabylon(target).subtract(toBabylon(origin)).normalize();
        const hit = raycast([{ id: 0, pose: { position, rotation }, shape: { size } }], {
          origin,
          direction,
        });

        const turn = new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
        const toUnitBox = Matrix.Compose(toBabylon(size), turn, toBabylon(position)).invert();
        const ray = BabylonRay.Transform(new BabylonRay(toBabylon(origin), direction), toUnitBox);
        expect(hit !== undefined).toBe(
          ray.intersectsBoxMinMax(at(-0.5, -0.5, -0.5) as Vector3, at(0.5, 0.5, 0.5) as Vector3),
        );
        outcomes.add(hit !== undefined);
        if (!hit) return;
        const local = Vector3.TransformCoordinates(toBabylon(hit.point), toUnitBox).asArray();
        expect(Math.max(...local.map(Math.abs))).toBeCloseTo(0.5, 4);
      },
    );
    fc.assert(agrees, { seed: 3, numRuns: 300 });
    expect(outcomes.size).toBe(2);
  });

  it.each([
    [{ direction: at(0) }, "raycast: direction's length must be more than 0, got 0"],
    [{ origin: at(0, NaN) }, 'raycast: origin.y must be a finite number, got NaN'],
    [{ distance: -1 }, 'raycast: distance must be a number from 0 up, got -1'],
  ])('refuses %j', (change, message) => {
    expect(() => raycast([], { ...alongX, ...change })).toThrow(message);
  });
});

describe('blendEntities', () => {
  const from = [ball('gone', 1), ball('stays', 10)];
  const to = [ball('stays', 20), ball('new', 2)];
  const show = (alpha: number) =>
    blendEntities(from, to, alpha).map(({ id, pose }) => `${id} ${pose.position.x}`);

  it('blends by id, and has entities come and go at alpha 1', () => {
    expect(show(0.5)).toEqual(['gone 1', 'stays 15']);
    expect(show(1)).toEqual(['stays 20', 'new 2']);
    expect(show(1.5)).toEqual(['stays 25', 'new 2']);
  });

  it('turns the short way round, and scales', () => {
    const turned = (degrees: number, size: number) => [
      ball('a', 0, {
        pose: {
          position: at(0),
          rotation: axisAngle(at(0, 1), (degrees * Math.PI) / 180),
          scale: at(size),
        },
      }),
    ];
    const { rotation, scale } = blendEntities(turned(350, 1), turned(10, 3), 0.5)[0]!.pose;
    expect(Math.abs(rotation!.w)).toBeCloseTo(1, 12);
    expect(scale).toEqual(at(2));
  });
});

describe('a ray with lag', () => {
  /** The target is at x = 10 * tick, and seat 0 shoots along x in every tick. */
  const start = () => {
    let hit: Hit | undefined;
    const game = requireSimulation('test', {
      id: 'range',
      version: 1,
      hz: 10,
      seats: 1,
      input,
      create: () => 0,
      step: (x, _, context) => ((hit = context.raycast({ ...alongX, seat: 0 })), x + 10),
      entities: (x) => [ball('target', x)],
    });
    const runner = new SimulationRunner('test', game, 0);
    runner.keepsPastHitboxes = true;
    const shoot = (lag?: Lag) => {
      runner.advance([{ bytes: game.input.packedNeutral, lag }]);
      return hit!.entity.pose.position.x;
    };
    while (runner.tick < 30) shoot();
    return { runner, shoot };
  };

  it('meets the world as it was seen, up to a second ago, and leaves the state alone', () => {
    const { runner, shoot } = start();
    expect(shoot()).toBe(300);
    expect(shoot({ from: 24, to: 27, alpha: 0.5 })).toBe(255);
    expect(shoot({ from: 1, to: 2, alpha: 0.5 })).toBe(220);
    expect(shoot({ from: 99, to: 100, alpha: 0 })).toBe(330);
    expect(runner.state).toBe(340);
  });

  it('finds the same past after a snapshot is loaded', () => {
    const { runner, shoot } = start();
    const snapshot = runner.save();
    while (runner.tick < 60) shoot();
    runner.load(snapshot);
    expect(shoot({ from: 21, to: 24, alpha: 0.5 })).toBe(225);
  });
});
