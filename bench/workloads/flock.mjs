// The game that the rollback suite plays: two players each steer half of a flock inside four walls.
// Its numbers are whole, so that objects and 32-bit floats give the same result.
import { randomIntegers } from './random.mjs';

export const FIELDS = ['x', 'y', 'vx', 'vy', 'bounces'];
const WALL = 10_000;

export function createBirds(count) {
  const numbers = randomIntegers(count * 4, 2 * WALL);
  const [place, speed] = [() => numbers.pop() - WALL, () => (numbers.pop() % 101) - 50];
  return Array.from({ length: count }, () => ({
    x: place(),
    y: place(),
    vx: speed(),
    vy: speed(),
    bounces: 0,
  }));
}

/** A seat's input in a tick, from -1 to 1. It changes every `hold` ticks, so the guess is wrong. */
export function steerAt(seat, tick, hold) {
  return ((Math.floor((tick + 2 * seat) / hold) + seat) % 3) - 1;
}

export function moveObjects(birds, steers) {
  for (let i = 0; i < birds.length; i++) {
    const bird = birds[i];
    bird.vx += steers[i & 1];
    bird.x += bird.vx;
    bird.y += bird.vy;
    if (Math.abs(bird.x) > WALL) {
      bird.vx = 0 - bird.vx;
      bird.bounces++;
    }
    if (Math.abs(bird.y) > WALL) bird.vy = 0 - bird.vy;
  }
}

export function moveColumns({ x, y, vx, vy, bounces }, count, steers) {
  for (let i = 0; i < count; i++) {
    vx[i] += steers[i & 1];
    x[i] += vx[i];
    y[i] += vy[i];
    if (Math.abs(x[i]) > WALL) {
      vx[i] = 0 - vx[i];
      bounces[i]++;
    }
    if (Math.abs(y[i]) > WALL) vy[i] = 0 - vy[i];
  }
}

/** One number for every field of every bird. */
export function digest(count, read) {
  let hash = 0;
  for (const name of FIELDS) {
    for (let i = 0; i < count; i++) hash = (Math.imul(hash, 31) + read(name, i)) | 0;
  }
  return hash;
}

/** What both peers must reach, worked out with no network and no library. */
export function playOffline({ count, ticks, hold }) {
  const birds = createBirds(count);
  for (let tick = 1; tick <= ticks; tick++) {
    moveObjects(birds, [steerAt(0, tick, hold), steerAt(1, tick, hold)]);
  }
  const last = digest(count, (name, i) => birds[i][name]);
  return [last, last];
}
