// The SIMD version of ../batch-scalar.ts. ../batch-kernel.ts says what the two passes do.
import { add, blended, blendMask, mul, sub, SX, SY, SZ, X, Y, Z } from './blend';
import { composeFour, put } from './compose';
import { mixRotations, scratchOf, weighRotations } from './rotation';
import {
  distanceFromEye,
  INNER,
  thresholdsPassed,
  mirrored,
  OUTER,
  outside,
  PLAIN,
  reachOf,
} from './view';

const HIDDEN: usize = 255;

// prettier-ignore
export function classify(
  blend: usize, count: usize, view: usize, planes: usize, thresholds: usize,
  ids: usize, slotMask: usize, lastIds: usize, lastLevels: usize,
  buckets: usize, counts: usize, bounds: usize, scratch: usize,
): void {
  for (let row: usize = 0; row < count; row += 4) {
    const mask = blendMask(blend, row);
    const x = blended(blend, X, row, mask);
    const y = blended(blend, Y, row, mask);
    const z = blended(blend, Z, row, mask);
    const far = add(add(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
    const sx = blended(blend, SX, row, mask);
    const sy = blended(blend, SY, row, mask);
    const sz = blended(blend, SZ, row, mask);
    const reach = reachOf(view, sx, sy, sz, far);
    const live = count - row >= 4 ? 15 : (1 << i32(count - row)) - 1;
    let shown = live & ~outside(view, planes, x, y, z, reach);
    store<i32>(buckets + row, -1);
    if (!shown) continue;

    const mirrors = usize(mirrored(sx, sy, sz));
    const distance = distanceFromEye(view, x, y, z);
    put(scratch, scratch + 16, scratch + 32, scratch + 48, 0, x, y, z, reach);
    v128.store(scratch, thresholdsPassed(view, thresholds, PLAIN, distance), 64);
    v128.store(scratch, thresholdsPassed(view, thresholds, OUTER, distance), 80);
    v128.store(scratch, thresholdsPassed(view, thresholds, INNER, distance), 96);

    for (; shown; shown &= shown - 1) {
      const lane = usize(ctz(shown));
      let level: usize = 0;
      if (thresholds) {
        // Hysteresis: a row keeps its level while that lies between the numbers of outer and inner
        // thresholds that the row has passed.
        const id = load<f64>(ids + (row + lane) * 8);
        const slot = usize(i64(id)) & slotMask;
        const past = scratch + lane * 4;
        const last = usize(load<u8>(lastLevels + slot));
        const kept = min(max(last, load<usize>(past, 80)), load<usize>(past, 96));
        level = select(kept, load<usize>(past, 64), load<f64>(lastIds + slot * 8) === id);
        store<f64>(lastIds + slot * 8, id);
        store<u8>(lastLevels + slot, level);
      }
      const bucket = level * 2 + ((mirrors >> lane) & 1);
      store<u8>(buckets + row + lane, bucket);
      store<u32>(counts + bucket * 4, load<u32>(counts + bucket * 4) + 1);
      enclose(bounds + level * 32, v128.load(scratch + lane * 16));
    }
  }
}

// prettier-ignore
export function gather(
  blend: usize, count: usize, buckets: usize, cursors: usize, spare: usize,
  ids: usize, channels: usize, matrices: usize, outIds: usize, colors: usize,
): void {
  for (let row: usize = 0; row < count; row += 4) {
    if (load<i32>(buckets + row) === -1) continue;
    const scratch = scratchOf(blend, row);
    weighRotations(blend, row, scratch);
    mixRotations(blend, row, scratch);
    const a = nextPlace(buckets + row, cursors, spare);
    const b = nextPlace(buckets + row + 1, cursors, spare);
    const c = nextPlace(buckets + row + 2, cursors, spare);
    const d = nextPlace(buckets + row + 3, cursors, spare);
    composeFour(
      blend, row, scratch,
      matrices + a * 64, matrices + b * 64, matrices + c * 64, matrices + d * 64,
    );

    store<f64>(outIds + a * 8, load<f64>(ids + row * 8));
    store<f64>(outIds + b * 8, load<f64>(ids + row * 8, 8));
    store<f64>(outIds + c * 8, load<f64>(ids + row * 8, 16));
    store<f64>(outIds + d * 8, load<f64>(ids + row * 8, 24));
    if (!colors) continue;
    put(
      colors + a * 16, colors + b * 16, colors + c * 16, colors + d * 16, 0,
      channel(channels, row), channel(channels + 8, row),
      channel(channels + 16, row), channel(channels + 24, row),
    );
  }
}

/**
 * Grows a box, whose two corners take 16 bytes each, to hold a sphere. A NaN leaves the box
 * unchanged.
 */
function enclose(box: usize, sphere: v128): void {
  const reach = v128.shuffle<f32>(sphere, sphere, 3, 3, 3, 3);
  v128.store(box, f32x4.pmin(v128.load(box), sub(sphere, reach)));
  v128.store(box, f32x4.pmax(v128.load(box, 16), add(sphere, reach)), 16);
}

/**
 * Returns a row's output index, and advances its bucket's cursor. Hidden rows go to `spare`, which
 * is quicker than leaving their lanes out.
 */
function nextPlace(bucketAddress: usize, cursors: usize, spare: usize): usize {
  const bucket = usize(load<u8>(bucketAddress));
  if (bucket === HIDDEN) return spare;
  const place = load<usize>(cursors + bucket * 4);
  store<usize>(cursors + bucket * 4, place + 1);
  return place;
}

/**
 * Loads four rows of a colour channel. `at` points to the column's address and its bytes per
 * element. A missing channel has 0 bytes, and reads as 1.
 */
function channel(at: usize, row: usize): v128 {
  const column = load<usize>(at);
  const bytes = load<usize>(at, 4);
  if (bytes === 4) return v128.load(column + row * 4);
  if (bytes === 0) return f32x4.splat(1);
  const wide = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(column + row)));
  return mul(f32x4.convert_i32x4_s(wide), f32x4.splat(1.0 / 255));
}
