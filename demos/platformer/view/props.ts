// The models of the things that move. Each is made around its own middle.
import type { Mesh } from 'babylonjs';
import { BALL_RADIUS_M, FERRY, SLAB, SLOW_ZONE, TURNTABLE } from '../rules/layout';
import type { Materials } from './materials';
import { COLORS } from './palette';
import { around, ball, box, drum, model, ring } from './shapes';

const { sin, cos, PI } = Math;
const { stone, clay, wood, brass, bronze, ink } = COLORS;
const SIDES = [-1, 1];

export function buildCrate({ lit }: Materials, size: number): Mesh {
  const [edge, out, inner] = [0.16 * size, 0.42 * size, 0.92 * size];
  const beams = SIDES.flatMap((a) =>
    SIDES.flatMap((b) => [
      box('#8f5a3a', [size, edge, edge], [0, a * out, b * out]),
      box('#8f5a3a', [edge, size, edge], [a * out, 0, b * out]),
      box('#8f5a3a', [edge, edge, size], [a * out, b * out, 0]),
    ]),
  );
  return model('crate', lit, [
    box(wood, [inner, inner, inner]),
    box(COLORS.rewind, [0.26 * size, 0.26 * size, 0.96 * size], [0, 0, 0], [0, 0, PI / 4]),
    box(COLORS.rewind, [0.96 * size, 0.26 * size, 0.26 * size], [0, 0, 0], [PI / 4, 0, 0]),
    ...beams,
  ]);
}

export function buildFerry({ lit }: Materials): Mesh {
  const { size, height } = FERRY;
  return model('ferry', lit, [
    box(brass, [size, height - 0.1, size], [0, -0.05, 0]),
    ...[-2, -1, 0, 1, 2].map((plank) =>
      box(plank % 2 ? stone : wood, [size - 0.4, 0.1, 0.7], [0, height / 2 - 0.05, 0.72 * plank]),
    ),
    drum(bronze, [size - 0.6, 0.4, 1.2, 8], [0, -0.9, 0]),
  ]);
}

/** The turntable is a cogwheel with a clock's face. */
export function buildTurntable({ lit }: Materials): Mesh {
  const { radius, height } = TURNTABLE;
  const top = height / 2;
  return model('turntable', lit, [
    drum(brass, [2 * radius, 2 * radius, height - 0.04, 24], [0, -0.02, 0]),
    drum(stone, [2 * radius - 0.8, 2 * radius - 0.8, 0.04, 24], [0, top - 0.02, 0]),
    drum(bronze, [4, 0.5, 2.5, 8], [0, -1.5, 0]),
    box(ink, [0.22, 0.02, 2.8], [0, top, 1.2]),
    box(ink, [2, 0.02, 0.3], [0.8, top, 0]),
    ...around(12, (angle) => {
      const [x, z] = [sin(angle), cos(angle)];
      return [
        box(bronze, [1, 0.4, 0.6], [radius * x, -0.08, radius * z], [0, angle, 0]),
        box(clay, [0.2, 0.02, 0.7], [3.5 * x, top, 3.5 * z], [0, angle, 0]),
      ];
    }).flat(),
  ]);
}

export function buildBall({ lit }: Materials): Mesh {
  const size = 2 * BALL_RADIUS_M;
  return model('ball', lit, [
    ball(ink, [size, size, size]),
    ring(COLORS.danger, [size - 0.1, 0.25]),
  ]);
}

/** The slab has the colour of the rewind, and two arrowheads that point back. */
export function buildSlab({ lit }: Materials): Mesh {
  const { size, height } = SLAB;
  return model('slab', lit, [
    box(COLORS.rewind, [size, height, size]),
    drum(ink, [size, 1, 0.7, 4], [0, -0.65, 0], [0, PI / 4, 0]),
    ...SIDES.map((side) =>
      drum(stone, [1.6, 1.6, 0.02, 3], [0.15 + 0.6 * side, height / 2, 0], [0, PI, 0]),
    ),
  ]);
}

export function buildLamp({ unlit }: Materials, color: string): Mesh {
  return model('lamp', unlit, [drum(color, [0.55, 0.35, 0.55, 6])]);
}

/** The slow zone is a bubble, in a cage of rings. */
export function buildBubble({ glass, unlit }: Materials): Mesh {
  const size = 2 * SLOW_ZONE.radius;
  const bubble = model('bubble', glass, [ball(COLORS.slow, [size, size, size])]);
  const rings = around(3, (angle) => ring(COLORS.slow, [size, 0.1, 28], [0, 0, 0], [1, angle, 0]));
  model('cage', unlit, rings).parent = bubble;
  return bubble;
}

/** A flat disc with a radius of 1: a shadow, or a warning on the floor. */
export function buildSpot({ shadow }: Materials, color: string): Mesh {
  return model('spot', shadow, [drum(color, [2, 2, 0.01, 24])]);
}
