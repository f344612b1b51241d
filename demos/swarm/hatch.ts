import { Color3 } from 'babylonjs';
import type { Random } from 'tickstream/math';
import type { Birds, Flock } from './rules';

const RIBBONS = 7;

/** Adds or removes last rows until the flock has its share of `total`. */
export function resize(birds: Birds, flock: Flock, total: number, random: Random): void {
  const count = Math.round(total * flock.share);
  while (birds.count > count) birds.remove(birds.idAt(birds.count - 1));
  while (birds.count < count) hatch(birds, flock, random);
}

/** A bird joins one of a few ribbons, each of its own colour and height. */
function hatch(birds: Birds, { inner, outer, height }: Flock, random: Random): void {
  /** From -1 to 1, and mostly near 0. */
  const scatter = (): number => random.float() - random.float();
  const ribbon = birds.count % RIBBONS;
  const across = (ribbon + 0.5 + scatter() * 0.7) / RIBBONS;
  const lane = inner + (outer - inner) * across;
  const half = random.float() * Math.PI;
  const size = 0.7 + random.float() * 0.6;
  const { r, g, b } = Color3.FromHSV((410 - across * 260) % 360, 0.5 + random.float() * 0.3, 1);
  birds.add({
    lane,
    speed: 1.1 * Math.sqrt(lane) * (1 + scatter() * 0.2),
    level: height * (Math.cos(ribbon * 2.4) * 0.4 + scatter() * 0.15),
    qy: Math.sin(half),
    qw: Math.cos(half),
    sx: size,
    sy: size,
    sz: size,
    r,
    g,
    b,
  });
}
