// The hero is Tock, a wind-up tin bird with a mallet. It faces +z, and its feet are at the origin.
import { type Mesh, TransformNode } from 'babylonjs';
import type { Materials } from './materials';
import { COLORS } from './palette';
import { ball, box, drum, model, pebble, ring, type Solid, type Triple } from './shapes';

export type Joint = 'body' | 'head' | 'key' | 'wing' | 'mallet' | 'legL' | 'legR';

export interface Bird {
  readonly root: TransformNode;
  readonly joints: Record<Joint, Mesh>;
}

const { PI } = Math;
const { stone, brass, bronze, ink, white, teal } = COLORS;
export const HIP_HEIGHT_M = 0.72;

export function buildBird({ lit }: Materials, name: string, plumage: string): Bird {
  const root = new TransformNode(name, lit.getScene());
  const joint = (parent: TransformNode, at: Triple, solids: Solid[]): Mesh => {
    const mesh = model(`${name} part`, lit, solids);
    mesh.parent = parent;
    mesh.position.set(...at);
    return mesh;
  };

  const body = joint(
    root,
    [0, HIP_HEIGHT_M, 0],
    [
      ball(plumage, [0.82, 0.8, 0.9]),
      ball(stone, [0.62, 0.6, 0.55], [0, -0.04, 0.22]),
      ring(teal, [0.46, 0.16], [0, 0.36, 0.05]),
      ...[-1, 0, 1].map((side) =>
        drum(
          side ? plumage : white,
          [0.24, 0.08, 0.5, 4],
          [0.17 * side, -0.14, -0.56],
          [-1.5, -0.5 * side, 0],
        ),
      ),
    ],
  );
  const head = joint(
    body,
    [0, 0.4, 0.06],
    [
      ball(plumage, [0.62, 0.58, 0.62], [0, 0.24, 0]),
      drum(brass, [0, 0.24, 0.55, 4], [0, 0.18, 0.52], [PI / 2, 0, 0]),
      ...[-1, 1].flatMap((side) => [
        ball(white, [0.2, 0.26, 0.2], [0.18 * side, 0.3, 0.19]),
        pebble(ink, [0.11, 0.16, 0.11], [0.205 * side, 0.3, 0.255]),
      ]),
      ...[0, 1, 2].map((index) =>
        drum(
          white,
          [0.15, 0.03, 0.4, 4],
          [0, 0.66 - 0.07 * index, -0.02 - 0.15 * index],
          [-0.5 * index, 0, 0],
        ),
      ),
    ],
  );
  const key = joint(
    body,
    [0, 0.16, -0.42],
    [
      drum(bronze, [0.08, 0.08, 0.3, 6], [0, 0, -0.08], [PI / 2, 0, 0]),
      ...[-1, 1].map((side) =>
        ring(brass, [0.24, 0.08, 8], [0.15 * side, 0, -0.24], [PI / 2, 0, 0]),
      ),
    ],
  );
  const feathers = (): Solid => ball(white, [0.14, 0.52, 0.36], [0, -0.2, 0]);
  const wing = joint(body, [-0.42, 0.2, 0], [feathers()]);
  // The mallet is an extension of the right wing, and hangs straight down from the shoulder.
  const mallet = joint(
    body,
    [0.44, 0.2, 0],
    [
      feathers(),
      drum(bronze, [0.08, 0.08, 0.9, 6], [0, -0.7, 0]),
      drum(teal, [0.42, 0.42, 0.56, 8], [0, -1.2, 0], [PI / 2, 0, 0]),
      drum(stone, [0.34, 0.34, 0.68, 8], [0, -1.2, 0], [PI / 2, 0, 0]),
    ],
  );
  const leg = (side: number): Mesh =>
    joint(
      root,
      [0.18 * side, 0.46, 0],
      [
        drum(bronze, [0.08, 0.07, 0.44, 5], [0, -0.2, 0]),
        box(brass, [0.22, 0.08, 0.34], [0, -0.42, 0.08]),
      ],
    );
  return { root, joints: { body, head, key, wing, mallet, legL: leg(-1), legR: leg(1) } };
}
