// Four bodies at a time, in the same steps as ../bodies-scalar.ts. The parameters that are named
// after columns are their addresses.
import { add, mul, sub } from '../../../columns/instancing/assembly/blend';

/** `dividend / divisor`, or 0 in the lanes where the divisor is not positive. */
function divideOrZero(dividend: v128, divisor: v128): v128 {
  return v128.and(f32x4.div(dividend, divisor), f32x4.gt(divisor, f32x4.splat(0)));
}

/** Reads an accumulator and clears it. Zeros are not overwritten, which saves memory traffic. */
function drain(address: usize): v128 {
  const sum = v128.load(address);
  if (v128.any_true(sum)) v128.store(address, f32x4.splat(0));
  return sum;
}

/** The vertical speed after any bounce on the ground. */
function rebound(y: v128, vy: v128, floor: v128, bounce: v128): v128 {
  const hits = v128.and(f32x4.lt(y, floor), f32x4.lt(vy, f32x4.splat(0)));
  return v128.bitselect(mul(f32x4.neg(vy), bounce), vy, hits);
}

/** The lowest height that a body's centre may have. A body without mass has no such limit. */
function floorOf(ground: f32, radius: v128, hasMass: v128): v128 {
  return v128.bitselect(add(f32x4.splat(ground), radius), f32x4.splat(-Infinity), hasMass);
}

// prettier-ignore
export function move(
  from: usize, to: usize, seconds: f32, gx: f32, gy: f32, gz: f32, ground: f32, bounce: f32,
  x: usize, y: usize, z: usize, vx: usize, vy: usize, vz: usize,
  fx: usize, fy: usize, fz: usize, mass: usize, radius: usize,
): void {
  const dt = f32x4.splat(seconds), zero = f32x4.splat(0), bounces = f32x4.splat(bounce);
  const pullX = f32x4.splat(gx), pullY = f32x4.splat(gy), pullZ = f32x4.splat(gz);
  for (let at = from * 4; at < to * 4; at += 16) {
    const m = v128.load(mass + at);
    const hasMass = f32x4.gt(m, zero);
    const dtOverMass = divideOrZero(dt, m);
    const pushX = v128.load(fx + at), pushY = v128.load(fy + at), pushZ = v128.load(fz + at);
    // This is `drain`, with one test for all three axes.
    if (v128.any_true(v128.or(v128.or(pushX, pushY), pushZ))) {
      v128.store(fx + at, zero);
      v128.store(fy + at, zero);
      v128.store(fz + at, zero);
    }
    const u = add(v128.load(vx + at), add(mul(pushX, dtOverMass), v128.and(pullX, hasMass)));
    const v = add(v128.load(vy + at), add(mul(pushY, dtOverMass), v128.and(pullY, hasMass)));
    const w = add(v128.load(vz + at), add(mul(pushZ, dtOverMass), v128.and(pullZ, hasMass)));
    const height = add(v128.load(y + at), mul(v, dt));
    const floor = floorOf(ground, v128.load(radius + at), hasMass);
    v128.store(x + at, add(v128.load(x + at), mul(u, dt)));
    v128.store(y + at, f32x4.pmax(height, floor));
    v128.store(z + at, add(v128.load(z + at), mul(w, dt)));
    v128.store(vx + at, u);
    v128.store(vy + at, rebound(height, v, floor, bounces));
    v128.store(vz + at, w);
  }
}

// prettier-ignore
export function predict(
  from: usize, to: usize, seconds: f32, gx: f32, gy: f32, gz: f32, ground: f32, bounce: f32,
  x: usize, y: usize, z: usize, vx: usize, vy: usize, vz: usize,
  fx: usize, fy: usize, fz: usize, mass: usize, radius: usize,
  aheadX: usize, aheadY: usize, aheadZ: usize, ticks: i32,
): void {
  const dt = f32x4.splat(seconds);
  for (let at = from * 4; at < to * 4; at += 16) {
    const m = v128.load(mass + at);
    const hasMass = f32x4.gt(m, f32x4.splat(0));
    const floor = floorOf(ground, v128.load(radius + at), hasMass);
    const dtOverMass = divideOrZero(dt, m);
    let pushX = mul(v128.load(fx + at), dtOverMass);
    let pushY = mul(v128.load(fy + at), dtOverMass);
    let pushZ = mul(v128.load(fz + at), dtOverMass);
    let px = v128.load(x + at), py = v128.load(y + at), pz = v128.load(z + at);
    let u = v128.load(vx + at), v = v128.load(vy + at), w = v128.load(vz + at);

    for (let tick = 0; tick < ticks; tick++) {
      u = add(u, add(pushX, v128.and(f32x4.splat(gx), hasMass)));
      v = add(v, add(pushY, v128.and(f32x4.splat(gy), hasMass)));
      w = add(w, add(pushZ, v128.and(f32x4.splat(gz), hasMass)));
      px = add(px, mul(u, dt));
      py = add(py, mul(v, dt));
      pz = add(pz, mul(w, dt));
      v = rebound(py, v, floor, f32x4.splat(bounce));
      py = f32x4.pmax(py, floor);
      pushX = pushY = pushZ = f32x4.splat(0);
    }
    v128.store(aheadX + at, px);
    v128.store(aheadY + at, py);
    v128.store(aheadZ + at, pz);
  }
}

// prettier-ignore
export function turn(
  from: usize, to: usize, seconds: f32,
  qx: usize, qy: usize, qz: usize, qw: usize, wx: usize, wy: usize, wz: usize,
  tx: usize, ty: usize, tz: usize, inertia: usize,
): void {
  const dt = f32x4.splat(seconds);
  const half = f32x4.splat(seconds * 0.5);
  const one = f32x4.splat(1);
  for (let at = from * 4; at < to * 4; at += 16) {
    const dtOverInertia = divideOrZero(dt, v128.load(inertia + at));
    const u = add(v128.load(wx + at), mul(drain(tx + at), dtOverInertia));
    const v = add(v128.load(wy + at), mul(drain(ty + at), dtOverInertia));
    const w = add(v128.load(wz + at), mul(drain(tz + at), dtOverInertia));
    v128.store(wx + at, u);
    v128.store(wy + at, v);
    v128.store(wz + at, w);

    const a = mul(u, half), b = mul(v, half), c = mul(w, half);
    const d = sub(one, mul(add(add(mul(a, a), mul(b, b)), mul(c, c)), f32x4.splat(1.0 / 3)));
    const x0 = v128.load(qx + at), y0 = v128.load(qy + at);
    const z0 = v128.load(qz + at), w0 = v128.load(qw + at);
    const x1 = add(add(mul(d, x0), mul(a, w0)), sub(mul(b, z0), mul(c, y0)));
    const y1 = add(add(mul(d, y0), mul(b, w0)), sub(mul(c, x0), mul(a, z0)));
    const z1 = add(add(mul(d, z0), mul(c, w0)), sub(mul(a, y0), mul(b, x0)));
    const w1 = sub(sub(mul(d, w0), mul(a, x0)), add(mul(b, y0), mul(c, z0)));
    const squared = add(add(mul(x1, x1), mul(y1, y1)), add(mul(z1, z1), mul(w1, w1)));
    const shrink = divideOrZero(one, f32x4.sqrt(squared));
    v128.store(qx + at, mul(x1, shrink));
    v128.store(qy + at, mul(y1, shrink));
    v128.store(qz + at, mul(z1, shrink));
    v128.store(qw + at, mul(w1, shrink));
  }
}
