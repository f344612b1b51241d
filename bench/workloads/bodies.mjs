import { createHeap, createTable } from 'tickstream/columns';
import { bodyColumns } from 'tickstream/jobs';
import { randomIntegers } from './random.mjs';

export const STEPS = 10;
const deltaSeconds = 1 / 60;

/** Columns of bodies that start within two metres of the ground, each with a push. */
export function createBodies(count) {
  const ranges = { x: [0, 100], y: [0.5, 2], z: [0, 100], mass: [1, 5], radius: [0.1, 0.5] };
  for (const axis of 'xyz') Object.assign(ranges, { [`v${axis}`]: [-6, 6], [`f${axis}`]: [-9, 9] });
  const names = Object.keys(ranges);
  const numbers = randomIntegers(count * names.length, 10_000);
  const column = (name, index) => {
    const [low, high] = ranges[name];
    const value = (_, row) => low + ((high - low) * numbers[index * count + row]) / 10_000;
    return [name, Float32Array.from({ length: count }, value)];
  };
  return Object.fromEntries(names.map(column));
}

// Each side has columns of its own, and a function that moves them by one step.

/** `moveBodies`, on the calling thread alone. */
export function simdBodies(pool, start) {
  const count = start.x.length;
  const heap = createHeap({ megabytes: Math.ceil(count / 7000) });
  const table = createTable(heap, { capacity: count, pose: true, columns: bodyColumns });
  for (let row = 0; row < count; row++) table.add();
  return {
    columns: table.columns,
    step: () => pool.schedule('moveBodies', table, { deltaSeconds }, { inline: count }).complete(),
  };
}

/** The loop that one would write by hand. */
export function plainBodies(start) {
  const columns = structuredClone(start);
  return { columns, step: () => movePlainly(columns, deltaSeconds) };
}

function movePlainly({ x, y, z, vx, vy, vz, fx, fy, fz, mass, radius }, dt) {
  for (let row = 0; row < x.length; row++) {
    const give = dt / mass[row];
    vx[row] += fx[row] * give;
    vy[row] += fy[row] * give - 9.81 * dt;
    vz[row] += fz[row] * give;
    fx[row] = fy[row] = fz[row] = 0;
    x[row] += vx[row] * dt;
    y[row] += vy[row] * dt;
    z[row] += vz[row] * dt;
    if (y[row] < radius[row]) {
      y[row] = radius[row];
      if (vy[row] < 0) vy[row] *= -0.8;
    }
  }
}
