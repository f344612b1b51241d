import { type BatchKernel, type BatchView, HIDDEN, RADIUS_MARGIN } from './batch-kernel';
import type { BatchSpace } from './batch-space';
import type { ColorChannel } from './color-channels';
import { composeRows } from './compose-scalar';
import { levelAt } from './levels';

/** The JavaScript version of assembly/batch.ts. */
export function createScalarKernel(
  space: BatchSpace,
  channels: readonly ColorChannel[],
): BatchKernel {
  const { blend, buckets, cursors, rowIds, ids, matrices, colors } = space;
  const places = new Int32Array(buckets.length);

  return {
    classify: (count, view) => classify(space, count, view),

    gather(count) {
      for (let row = 0; row < count; row++) {
        const bucket = buckets[row]!;
        const place = (places[row] = bucket === HIDDEN ? -1 : cursors[bucket]!++);
        if (place >= 0) ids[place] = rowIds[row]!;
      }
      composeRows(blend, count, matrices, places);
      if (colors) writeColors(channels, count, colors, places);
    },
  };
}

function classify(space: BatchSpace, count: number, view: BatchView): void {
  const { blend, rowIds, slotMask, lastIds, lastLevels, buckets, counts, bounds } = space;
  const { x, y, z, sx, sy, sz } = blend.current;
  const { x: x0, y: y0, z: z0, sx: sx0, sy: sy0, sz: sz0 } = blend.previous;
  const { planes } = view;
  const { x: eyeX, y: eyeY, z: eyeZ } = view.eye;
  const weight = blend.weight[0]!;
  const radius = view.radius * RADIUS_MARGIN;
  const thresholds = Math.min(view.distances.length, counts.length / 2 - 1);

  buckets.fill(HIDDEN, 0, count);
  rows: for (let row = 0; row < count; row++) {
    // prettier-ignore
    let px = x[row]!, py = y[row]!, pz = z[row]!,
      width = sx[row]!, height = sy[row]!, depth = sz[row]!;
    if (!Number.isNaN(x0[row])) {
      px += (x0[row]! - px) * weight;
      py += (y0[row]! - py) * weight;
      pz += (z0[row]! - pz) * weight;
      width += (sx0[row]! - width) * weight;
      height += (sy0[row]! - height) * weight;
      depth += (sz0[row]! - depth) * weight;
    }
    const scale = Math.max(Math.abs(width), Math.abs(height), Math.abs(depth));
    const reach = scale * radius + (Math.abs(px) + Math.abs(py) + Math.abs(pz)) * 1e-6;

    for (let at = 0; planes !== undefined && at < 24; at += 4) {
      const side = px * planes[at]! + py * planes[at + 1]! + pz * planes[at + 2]! + planes[at + 3]!;
      if (side < -reach) continue rows;
    }

    let level = 0;
    if (thresholds > 0) {
      const distance = Math.sqrt((px - eyeX) ** 2 + (py - eyeY) ** 2 + (pz - eyeZ) ** 2);
      const id = rowIds[row]!;
      const slot = id & slotMask;
      const last = lastIds[slot] === id ? lastLevels[slot]! : -1;
      level = lastLevels[slot] = Math.min(levelAt(view, distance, last), thresholds);
      lastIds[slot] = id;
    }
    const bucket = level * 2 + (+(width < 0) ^ +(height < 0) ^ +(depth < 0));
    buckets[row] = bucket;
    counts[bucket]!++;

    const box = level * 8;
    if (px - reach < bounds[box]!) bounds[box] = px - reach;
    if (py - reach < bounds[box + 1]!) bounds[box + 1] = py - reach;
    if (pz - reach < bounds[box + 2]!) bounds[box + 2] = pz - reach;
    if (px + reach > bounds[box + 4]!) bounds[box + 4] = px + reach;
    if (py + reach > bounds[box + 5]!) bounds[box + 5] = py + reach;
    if (pz + reach > bounds[box + 6]!) bounds[box + 6] = pz + reach;
  }
}

function writeColors(
  channels: readonly ColorChannel[],
  count: number,
  colors: Float32Array,
  places: Int32Array,
): void {
  for (let index = 0; index < 4; index++) {
    const column = channels[index];
    const unit = column instanceof Uint8Array ? 1 / 255 : 1;
    for (let row = 0; row < count; row++) {
      const place = places[row]!;
      if (place >= 0) colors[place * 4 + index] = column ? column[row]! * unit : 1;
    }
  }
}
