import type { PoseBlend } from './pose-blend';

/**
 * The JavaScript version of assembly/rotation.ts and assembly/compose.ts, which explain the steps.
 *
 * @param places - The index of each row's matrix, or -1 to skip the row. By default, the row's own
 * index.
 */
export function composeRows(
  blend: PoseBlend,
  count: number,
  out: Float32Array,
  places?: Int32Array,
): void {
  // One array with offsets is a quarter quicker than twenty arrays, which do not fit in registers.
  const { poses, stride, toPrevious } = blend;
  // prettier-ignore
  const y = stride, z = stride * 2,
    qx = stride * 3, qy = stride * 4, qz = stride * 5, qw = stride * 6,
    sx = stride * 7, sy = stride * 8, sz = stride * 9;
  const weight = blend.weight[0]!;
  const stay = 1 - weight;
  const arc0 = blend.arc[0]!;
  const arc1 = blend.arc[1]!;
  const arc2 = blend.arc[2]!;
  const arc3 = blend.arc[3]!;
  const arc4 = blend.arc[4]!;

  for (let row = 0; row < count; row++) {
    const place = places === undefined ? row : places[row]!;
    if (place < 0) continue;
    const at = place << 4;
    // A row that is not blended is its own previous pose.
    const old = Number.isNaN(poses[row + toPrevious]) ? row : row + toPrevious;

    // prettier-ignore
    const i1 = poses[row + qx]!, j1 = poses[row + qy]!,
      k1 = poses[row + qz]!, w1 = poses[row + qw]!,
      i0 = poses[old + qx]!, j0 = poses[old + qy]!, k0 = poses[old + qz]!, w0 = poses[old + qw]!;
    const dot = i0 * i1 + j0 * j1 + (k0 * k1 + w0 * w1);
    const size = Math.abs(dot);
    const cosine = size > 1 ? 1 : size;
    const square = cosine * cosine;
    const back = arc0 + arc1 * cosine + square * (arc2 + arc3 * cosine + arc4 * square);
    // The sign is applied without a branch, because a crowd's mixed signs would defeat branch
    // prediction.
    const signed = back * (1 - 2 * +(dot < 0));
    const i = i1 * (1 - back) + i0 * signed;
    const j = j1 * (1 - back) + j0 * signed;
    const k = k1 * (1 - back) + k0 * signed;
    const w = w1 * (1 - back) + w0 * signed;
    const twice = 2 / (i * i + j * j + (k * k + w * w) + 1e-30);

    // Translation and scale do not depend on the division, so the CPU can compute them meanwhile.
    out[at + 12] = poses[row]! * stay + poses[old]! * weight;
    out[at + 13] = poses[row + y]! * stay + poses[old + y]! * weight;
    out[at + 14] = poses[row + z]! * stay + poses[old + z]! * weight;
    out[at + 15] = 1;
    out[at + 3] = out[at + 7] = out[at + 11] = 0;
    const width = poses[row + sx]! * stay + poses[old + sx]! * weight;
    const height = poses[row + sy]! * stay + poses[old + sy]! * weight;
    const depth = poses[row + sz]! * stay + poses[old + sz]! * weight;

    const i2 = i * twice;
    const j2 = j * twice;
    const k2 = k * twice;
    out[at] = (1 - j * j2 - k * k2) * width;
    out[at + 1] = (i * j2 + w * k2) * width;
    out[at + 2] = (i * k2 - w * j2) * width;
    out[at + 4] = (i * j2 - w * k2) * height;
    out[at + 5] = (1 - i * i2 - k * k2) * height;
    out[at + 6] = (j * k2 + w * i2) * height;
    out[at + 8] = (i * k2 + w * j2) * depth;
    out[at + 9] = (j * k2 - w * i2) * depth;
    out[at + 10] = (1 - i * i2 - j * j2) * depth;
  }
}
