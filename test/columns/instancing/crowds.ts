import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { createHeap, createTable, type Heap, type PoseTable } from 'tickstream/columns';
import type { BatchView } from '../../../src/columns/instancing/batch-kernel';
import type { Batch } from '../../../src/columns/instancing/batcher';

export const heaps: [string, Heap][] = [
  ['SIMD, shared', createHeap({ megabytes: 4, shared: true })],
  ['SIMD, unshared', createHeap({ megabytes: 4, shared: false })],
  ['JavaScript, shared', createHeap({ megabytes: 4, shared: true, simd: false })],
  ['JavaScript, unshared', createHeap({ megabytes: 4, shared: false, simd: false })],
];

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
  scaling: Vector3;
}

export interface Move {
  from: Pose;
  to: Pose;
  teleported: boolean;
}

/** Spread evenly, which `fc.double` is not: most of its values are next to 0. */
export const between = (least: number, most: number) =>
  fc.noBias(fc.nat(10_000)).map((step) => least + ((most - least) * step) / 10_000);

export const vectors = (size: number) =>
  fc
    .tuple(between(-size, size), between(-size, size), between(-size, size))
    .map((xyz) => new Vector3(...xyz));

/** Twice round, so that both signs of each quaternion come up. */
const rotations = vectors(2 * Math.PI).map((angles) => Quaternion.FromEulerVector(angles));
const poses = fc.record({ position: vectors(60), rotation: rotations, scaling: vectors(4) });
export const alphas = fc.oneof(between(0, 1), fc.constantFrom(0, 0.5, 1));
export const crowds = fc.array(fc.record({ from: poses, to: poses, teleported: fc.boolean() }), {
  maxLength: 37,
  size: 'max',
});

function rowOf({ position: { x, y, z }, rotation: q, scaling: s }: Pose) {
  return { x, y, z, qx: q.x, qy: q.y, qz: q.z, qw: q.w, sx: s.x, sy: s.y, sz: s.z };
}

/** A table that has just made the moves, with a colour for each row. */
export function tableOf(heap: Heap, moves: readonly Move[]) {
  const columns = { r: 'f32', g: 'u8', b: 'f32' } as const;
  const table = createTable(heap, { capacity: moves.length || 1, pose: true, columns });
  moves.forEach(({ from }, row) => table.add({ ...rowOf(from), r: row / 64, g: 255 - row, b: 1 }));
  table.keepPoses();
  moves.forEach(({ to, teleported }, row) => {
    if (teleported) return table.teleport(table.idAt(row), rowOf(to));
    for (const [name, value] of Object.entries(rowOf(to))) table.columns[name as 'x'][row] = value;
  });
  return table;
}

export function lineOf(heap: Heap, xs: readonly number[], capacity = xs.length): PoseTable {
  const table = createTable(heap, { capacity, pose: true });
  for (const x of xs) table.add({ x });
  return table;
}

export function babylonMatrix({ from, to, teleported }: Move, alpha: number): Matrix {
  if (teleported) return Matrix.Compose(to.scaling, to.rotation, to.position);
  return Matrix.Compose(
    Vector3.Lerp(from.scaling, to.scaling, alpha),
    Quaternion.Slerp(from.rotation, to.rotation, alpha),
    Vector3.Lerp(from.position, to.position, alpha),
  );
}

/** NaN if either has one, or if the first is too short. */
export function largestGap(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  return Math.max(0, ...Array.from(expected, (value, at) => Math.abs(value - actual[at]!)));
}

export const plainView: BatchView = {
  alpha: 1,
  planes: undefined,
  eye: { x: 0, y: 0, z: 0 },
  radius: 1,
  distances: [10, 25, 50, 100],
  hysteresis: 0.1,
};

export const idsOf = ({ ids, count }: Batch) => [...ids.subarray(0, count)];
