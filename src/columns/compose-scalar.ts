import type { Blend } from './blend';

/**
 * The twin of assembly/compose.ts, which explains the steps.
 *
 * @param places - Which matrix each row goes to, or -1 for none. By default, that of its own index.
 */
export function composeRows(
  blend: Blend,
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
  const arc0 = blend.arc[0]!;
  const arc1 = blend.arc[1]!;
  const arc2 = blend.arc[2]!;
  const arc3 = blend.arc[3]!;
  const arc4 = blend.arc[4]!;

  for (let row = 0; row < count; row++) {
    const place = places === undefined ? row : places[row]!;
    if (place < 0) continue;
    // prettier-ignore
    let px = poses[row]!, py = poses[row + y]!, pz = poses[row + z]!,
      i = poses[row + qx]!, j = poses[row + qy]!,
      k = poses[row + qz]!, w = poses[row + qw]!,
      width = poses[row + sx]!, height = poses[row + sy]!, depth = poses[row + sz]!;

    const old = row + toPrevious;
    const fromX = poses[old]!;
    if (!Number.isNaN(fromX)) {
      px += (fromX - px) * weight;
      py += (poses[old + y]! - py) * weight;
      pz += (poses[old + z]! - pz) * weight;
      width += (poses[old + sx]! - width) * weight;
      height += (poses[old + sy]! - height) * weight;
      depth += (poses[old + sz]! - depth) * weight;

      // prettier-ignore
      const i0 = poses[old + qx]!, j0 = poses[old + qy]!,
        k0 = poses[old + qz]!, w0 = poses[old + qw]!;
      const dot = i0 * i + j0 * j + k0 * k + w0 * w;
      const size = Math.abs(dot);
      const cosine = size > 1 ? 1 : size;
      const back = (((arc4 * cosine + arc3) * cosine + arc2) * cosine + arc1) * cosine + arc0;
      // Without a branch, which a crowd's mixed signs would defeat.
      const signed = back * (1 - 2 * +(dot < 0));
      const stay = 1 - back;
      i = i * stay + i0 * signed;
      j = j * stay + j0 * signed;
      k = k * stay + k0 * signed;
      w = w * stay + w0 * signed;
    }

    const twice = 2 / (i * i + j * j + k * k + w * w + 1e-30);
    const i2 = i * twice;
    const j2 = j * twice;
    const k2 = k * twice;
    const at = place << 4;
    out[at] = (1 - j * j2 - k * k2) * width;
    out[at + 1] = (i * j2 + w * k2) * width;
    out[at + 2] = (i * k2 - w * j2) * width;
    out[at + 3] = 0;
    out[at + 4] = (i * j2 - w * k2) * height;
    out[at + 5] = (1 - i * i2 - k * k2) * height;
    out[at + 6] = (j * k2 + w * i2) * height;
    out[at + 7] = 0;
    out[at + 8] = (i * k2 + w * j2) * depth;
    out[at + 9] = (j * k2 - w * i2) * depth;
    out[at + 10] = (1 - i * i2 - j * j2) * depth;
    out[at + 11] = 0;
    out[at + 12] = px;
    out[at + 13] = py;
    out[at + 14] = pz;
    out[at + 15] = 1;
  }
}
