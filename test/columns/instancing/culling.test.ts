import { BoundingInfo } from '@babylonjs/core/Culling/boundingInfo.js';
import { Frustum } from '@babylonjs/core/Maths/math.frustum.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createBatcher } from '../../../src/columns/instancing/batcher';
import { alphas, babylonMatrix, between, crowds, heaps, idsOf } from './crowds';
import { largestGap, lineOf, plainView, tableOf, vectors } from './crowds';

const options = { levels: 5, color: true, simd: true };

/** A camera, and a mesh whose box is off its origin. */
const scenes = fc
  .tuple(vectors(60), vectors(20), between(0.3, 2), between(20, 200), vectors(3), vectors(2))
  .map(([eye, target, fov, far, centre, half]) => {
    const projection = Matrix.PerspectiveFovLH(fov, 1.5, 0.5, far);
    const frustum = Frustum.GetPlanes(
      Matrix.LookAtLH(eye, target, Vector3.Up()).multiply(projection),
    );
    const [a, b] = [centre.subtract(half), centre.add(half)];
    const box = new BoundingInfo(Vector3.Minimize(a, b), Vector3.Maximize(a, b));
    const radius = Math.max(...box.boundingBox.vectors.map((corner) => corner.length()));
    const planes = Float32Array.from(frustum.flatMap((plane) => plane.asArray()));
    return { frustum, box, view: { ...plainView, eye, planes, radius } };
  });

describe.each(heaps)('culling (%s)', (_name, heap) => {
  it("never hides what Babylon's frustum test keeps, and bounds all that it shows", () => {
    const tally = { kept: 0, hidden: 0 };
    const property = fc.property(crowds, alphas, scenes, (moves, alpha, { frustum, box, view }) => {
      const table = tableOf(heap, moves);
      const batcher = createBatcher('test', table, options);
      const batches = batcher.run({ ...view, alpha });
      moves.forEach((move, row) => {
        box.update(babylonMatrix(move, alpha));
        const batch = batches.find((each) => idsOf(each).includes(table.idAt(row)));
        if (box.isInFrustum(frustum)) tally.kept++;
        if (!batch) {
          tally.hidden++;
          return expect(box.isInFrustum(frustum)).toBe(false);
        }
        const { minimumWorld, maximumWorld } = box.boundingBox;
        const margins = [
          ...minimumWorld.subtract(Vector3.FromArray(batch.bounds)).asArray(),
          ...Vector3.FromArray(batch.bounds, 3).subtract(maximumWorld).asArray(),
        ];
        expect(Math.min(...margins)).toBeGreaterThanOrEqual(0);
      });
      batcher.dispose();
      table.dispose();
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
    expect(Math.min(tally.kept, tally.hidden)).toBeGreaterThan(500);
  });

  it('keeps a sphere that touches a plane, and hides one just behind it', () => {
    const table = lineOf(heap, [-2.1, -2, 0, -50, -50, -50, -50, -50, 3]);
    const planes = new Float32Array(24).fill(1, 20, 21);
    const batcher = createBatcher('test', table, { ...options, levels: 1, color: false });
    const [batch] = batcher.run({ ...plainView, planes, radius: 2 });
    expect(idsOf(batch!).map((id) => table.rowOf(id))).toEqual([1, 2, 8]);
  });
});

it('gives the same batches in SIMD and in JavaScript, frame after frame', () => {
  const frames = fc.array(fc.tuple(alphas, scenes), { minLength: 1, maxLength: 4 });
  const property = fc.property(crowds, frames, (moves, frames) => {
    const table = tableOf(heaps[0]![1], moves);
    const simd = createBatcher('test', table, options);
    const scalar = createBatcher('test', table, { ...options, simd: false });
    expect([simd.simd, scalar.simd]).toEqual([true, false]);
    for (const [alpha, { view }] of frames) {
      const twins = scalar.run({ ...view, alpha });
      simd.run({ ...view, alpha }).forEach((batch, level) => {
        const { count, matrices, colors, bounds } = twins[level]!;
        expect(idsOf(batch)).toEqual(idsOf(twins[level]!));
        expect(largestGap(batch.matrices, matrices.subarray(0, count * 16))).toBeLessThan(1e-4);
        expect(largestGap(batch.colors!, colors!.subarray(0, count * 4))).toBeLessThan(1e-6);
        expect(largestGap(batch.bounds, bounds)).toBeLessThan(1e-4);
      });
    }
    for (const each of [simd, scalar, table]) each.dispose();
  });
  fc.assert(property, { seed: 1 });
});
