// The JavaScript version of assembly/bodies.ts. Rounding after each operation makes the two agree
// bit for bit.
import type { Columns } from '../../columns/table';
import type { Moving, Predicted, Turning } from './body-columns';
import type { KernelSettings } from './body-step';

const f = Math.fround;

function divideOrZero(dividend: number, divisor: number): number {
  return divisor > 0 ? f(dividend / divisor) : 0;
}

export function move(
  bodies: Columns<Moving>,
  from: number,
  to: number,
  settings: KernelSettings,
): void {
  const { x, y, z, vx, vy, vz, fx, fy, fz, mass, radius } = bodies;
  const [dt, gx, gy, gz, ground, bounce] = settings;
  for (let row = from; row < to; row++) {
    const hasMass = mass[row]! > 0;
    const dtOverMass = divideOrZero(dt, mass[row]!);
    vx[row]! += f(f(fx[row]! * dtOverMass) + (hasMass ? gx : 0));
    vy[row]! += f(f(fy[row]! * dtOverMass) + (hasMass ? gy : 0));
    vz[row]! += f(f(fz[row]! * dtOverMass) + (hasMass ? gz : 0));
    fx[row] = fy[row] = fz[row] = 0;
    x[row]! += f(vx[row]! * dt);
    y[row]! += f(vy[row]! * dt);
    z[row]! += f(vz[row]! * dt);

    const floor = f(ground + radius[row]!);
    if (!(hasMass && y[row]! < floor)) continue;
    y[row] = floor;
    if (vy[row]! < 0) vy[row]! *= -bounce;
  }
}

export function predict(
  bodies: Columns<Predicted>,
  from: number,
  to: number,
  settings: KernelSettings,
  ticks: number,
): void {
  const { x, y, z, vx, vy, vz, fx, fy, fz, mass, radius, aheadX, aheadY, aheadZ } = bodies;
  const [dt, gx, gy, gz, ground, bounce] = settings;

  /** Returns a body's final position along one axis. */
  const integrate = (
    at: number,
    speed: number,
    impulse: number,
    gravity: number,
    floor: number,
  ): number => {
    for (let tick = 0; tick < ticks; tick++, impulse = 0) {
      speed = f(speed + f(impulse + gravity));
      at = f(at + f(speed * dt));
      if (!(at < floor)) continue;
      at = floor;
      if (speed < 0) speed = f(-speed * bounce);
    }
    return at;
  };

  for (let row = from; row < to; row++) {
    const hasMass = mass[row]! > 0;
    const dtOverMass = divideOrZero(dt, mass[row]!);
    const floor = hasMass ? f(ground + radius[row]!) : -Infinity;
    aheadX[row] = integrate(
      x[row]!,
      vx[row]!,
      f(fx[row]! * dtOverMass),
      hasMass ? gx : 0,
      -Infinity,
    );
    aheadY[row] = integrate(y[row]!, vy[row]!, f(fy[row]! * dtOverMass), hasMass ? gy : 0, floor);
    aheadZ[row] = integrate(
      z[row]!,
      vz[row]!,
      f(fz[row]! * dtOverMass),
      hasMass ? gz : 0,
      -Infinity,
    );
  }
}

export function turn(bodies: Columns<Turning>, from: number, to: number, dt: number): void {
  const { qx, qy, qz, qw, wx, wy, wz, tx, ty, tz, inertia } = bodies;
  const half = f(dt * 0.5);
  for (let row = from; row < to; row++) {
    const dtOverInertia = divideOrZero(dt, inertia[row]!);
    wx[row]! += f(tx[row]! * dtOverInertia);
    wy[row]! += f(ty[row]! * dtOverInertia);
    wz[row]! += f(tz[row]! * dtOverInertia);
    tx[row] = ty[row] = tz[row] = 0;

    // For a half angle h, the turn is (h, h / tan h) before scaling, and h / tan h ≈ 1 - h² / 3.
    const a = f(wx[row]! * half);
    const b = f(wy[row]! * half);
    const c = f(wz[row]! * half);
    const d = f(1 - f(f(f(f(a * a) + f(b * b)) + f(c * c)) * f(1 / 3)));
    const x0 = qx[row]!;
    const y0 = qy[row]!;
    const z0 = qz[row]!;
    const w0 = qw[row]!;
    const x1 = f(f(f(d * x0) + f(a * w0)) + f(f(b * z0) - f(c * y0)));
    const y1 = f(f(f(d * y0) + f(b * w0)) + f(f(c * x0) - f(a * z0)));
    const z1 = f(f(f(d * z0) + f(c * w0)) + f(f(a * y0) - f(b * x0)));
    const w1 = f(f(f(d * w0) - f(a * x0)) - f(f(b * y0) + f(c * z0)));
    const squared = f(f(f(x1 * x1) + f(y1 * y1)) + f(f(z1 * z1) + f(w1 * w1)));
    const shrink = divideOrZero(1, f(Math.sqrt(squared)));
    qx[row] = x1 * shrink;
    qy[row] = y1 * shrink;
    qz[row] = z1 * shrink;
    qw[row] = w1 * shrink;
  }
}
