import { rotationAround } from 'tickstream/math';
import type { Entity } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { blendEntities } from '../../../src/sim/entities';

const turned = (angle: number) => rotationAround({ x: 0, y: 1, z: 0 }, angle);
const at = (id: string, x: number, z: number, rest: Partial<Entity> = {}): Entity => ({
  id,
  pose: { position: { x, y: 0, z } },
  ...rest,
});
const table = (angle: number): Entity => ({
  id: 'table',
  pose: { ...at('', 0, 0).pose, rotation: turned(angle) },
});
const near = (x: number, z: number) => ({ x: expect.closeTo(x), y: 0, z: expect.closeTo(z) });

describe('a blend of riders', () => {
  it('follows the arc of a parent that turns, through a chain of parents', () => {
    const riders = (x: number, z: number) => [
      at('cup', 3 * x, 3 * z, { parent: 'tray' }),
      at('tray', 2 * x, 2 * z, { parent: 'table' }),
    ];
    const [from, to] = [riders(0, 1), riders(1, 0)];
    const withTurn = (list: Entity[], angle: number) => [
      ...list.map((each) => ({ ...each, pose: { ...each.pose, rotation: turned(angle) } })),
      table(angle),
    ];
    const [cup, tray] = blendEntities(withTurn(from, 0), withTurn(to, Math.PI / 2), 0.5);
    expect(tray!.pose.position).toEqual(near(2 * Math.SQRT1_2, 2 * Math.SQRT1_2));
    expect(cup!.pose.position).toEqual(near(3 * Math.SQRT1_2, 3 * Math.SQRT1_2));
    expect(cup!.pose.rotation!.y).toBeCloseTo(turned(Math.PI / 4).y);
  });

  it('keeps a rider on its parent until the tick in which it vanishes or teleports', () => {
    const from = [at('lift', 0, 0), at('rider', 1, 0, { parent: 'lift' })];
    for (const rest of [[], [at('rider', 50, 0, { teleports: 1 })]]) {
      const [, rider] = blendEntities(from, [at('lift', 4, 0), ...rest], 0.5);
      expect(rider!.pose.position).toEqual(near(3, 0));
    }
  });

  it.each([
    ['is missing', 'nobody', 'nobody'],
    ['is the rider itself', 'a', 'a'],
    ['changes', 'b', undefined],
    ['rides on the rider', 'b', 'b'],
  ])('is a straight line when the parent %s', (_, first, second) => {
    const both = (x: number, parent?: string) => [
      at('a', x, 0, { parent }),
      at('b', 2 * x, 0, { parent: 'a' }),
    ];
    expect(blendEntities(both(0, first), both(2, second), 0.5)[0]!.pose.position).toEqual(
      near(1, 0),
    );
  });
});
