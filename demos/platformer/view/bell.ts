// The boss is the Noon Bell. It faces +z, and the middle of its mouth is at the origin.
import type { Mesh } from 'babylonjs';
import type { Materials } from './materials';
import { COLORS } from './palette';
import { around, ball, box, drum, model, pebble, ring } from './shapes';

export interface Bell {
  readonly root: Mesh;
  /** The face while the bell is dangerous, and while it can be hit. */
  readonly glare: Mesh;
  readonly daze: Mesh;
}

const { sin, cos, PI } = Math;
const { brass, bronze, ink, danger, white } = COLORS;
const PATINA = '#2f9e93';

export function buildBell({ lit, unlit }: Materials): Bell {
  const root = model('bell', lit, [
    drum(bronze, [3.5, 4, 0.35, 14], [0, 0.18, 0]),
    drum(ink, [3.4, 3.4, 0.1, 14], [0, 0.03, 0]),
    drum(brass, [2.7, 3.5, 0.7, 14], [0, 0.7, 0]),
    drum(PATINA, [2.3, 2.7, 1.5, 14], [0, 1.8, 0]),
    ball(brass, [2.35, 1.5, 2.35], [0, 2.55, 0]),
    ring(bronze, [2.35, 0.18, 14], [0, 2.55, 0]),
    ring(bronze, [0.9, 0.24], [0, 3.55, 0], [PI / 2, 0, 0]),
    ball(ink, [0.9, 0.9, 0.9], [0, 0.1, 0]),
    // A halo of sun's rays stands behind its crown.
    ...[-3, -2, -1, 0, 1, 2, 3].map((ray) => {
      const angle = 0.45 * ray;
      return drum(
        danger,
        [0, 0.5, 0.9, 4],
        [2 * sin(angle), 2.5 + 2 * cos(angle), -0.3],
        [0, 0, -angle],
      );
    }),
    ...around(14, (angle) =>
      pebble(bronze, [0.2, 0.2, 0.2], [1.55 * sin(angle), 0.72, 1.55 * cos(angle)]),
    ),
  ]);
  const glare = model(
    'glare',
    unlit,
    [-1, 1].flatMap((side) => [
      ball(white, [0.66, 0.56, 0.3], [0.5 * side, 1.8, 1.14], [0, 0.4 * side, 0]),
      ball(danger, [0.3, 0.34, 0.2], [0.47 * side, 1.76, 1.26]),
      box(ink, [0.85, 0.24, 0.3], [0.5 * side, 2.1, 1.18], [0, 0.4 * side, 0.4 * side]),
    ]),
  );
  const daze = model(
    'daze',
    unlit,
    [-1, 1].flatMap((side) =>
      [-1, 1].map((stroke) =>
        box(white, [0.7, 0.14, 0.12], [0.5 * side, 1.8, 1.2], [0, 0.4 * side, 0.75 * stroke]),
      ),
    ),
  );
  glare.parent = daze.parent = root;
  return { root, glare, daze };
}

/** A low wall of sound, with a radius of 1. */
export function buildWave({ unlit }: Materials): Mesh {
  return model('wave', unlit, [ring(danger, [2, 0.05, 32])]);
}

/** One of the chimes that the bell drops. Its tip is at the origin. */
export function buildChime({ lit }: Materials): Mesh {
  return model('chime', lit, [
    drum(danger, [0.9, 0, 0.8, 6], [0, 0.4, 0]),
    drum(brass, [0.6, 0.9, 1.4, 6], [0, 1.5, 0]),
  ]);
}
