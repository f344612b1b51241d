import {
  Animation,
  AnimationGroup,
  Bone,
  Color4,
  Matrix,
  Mesh,
  MeshBuilder,
  Skeleton,
  TransformNode,
  Vector3,
  VertexBuffer,
  type Scene,
} from 'babylonjs';
import { matte, spot } from './materials';

type Triple = [x: number, y: number, z: number];
export type Joint =
  | 'hips'
  | 'chest'
  | 'head'
  | `${'arm' | 'forearm' | 'thigh' | 'shin'}${'L' | 'R'}`;
export type Colors = Record<'armor' | 'suit' | 'light', string>;
/** A box that moves with a joint: its size, and its middle as seen from the joint. */
export type Part = [joint: Joint, color: keyof Colors, size: Triple, at: Triple];
/** A joint's property over one cycle, given the cycle's angle. */
export type Track = [joint: Joint, property: string, value: (angle: number) => number];

export interface Figure {
  readonly root: TransformNode;
  readonly joints: Record<Joint, TransformNode>;
  /** Starts a looping animation group. */
  animate(name: string, seconds: number, tracks: readonly Track[]): AnimationGroup;
}

const SIDES = [
  ['L', -1],
  ['R', 1],
] as const;

/** Each joint with its parent and its offset from it, parents first. The figure faces +z. */
const JOINTS: [Joint, Joint | null, Triple][] = [
  ['hips', null, [0, 1.05, 0]],
  ['chest', 'hips', [0, 0.12, 0]],
  ['head', 'chest', [0, 0.66, 0]],
  ...SIDES.flatMap(([side, x]): typeof JOINTS => [
    [`arm${side}`, 'chest', [0.42 * x, 0.52, 0]],
    [`forearm${side}`, `arm${side}`, [0, -0.38, 0]],
    [`thigh${side}`, 'hips', [0.17 * x, -0.05, 0]],
    [`shin${side}`, `thigh${side}`, [0, -0.48, 0]],
  ]),
];

const BODY: Part[] = [
  ['hips', 'suit', [0.48, 0.22, 0.3], [0, 0, 0]],
  ['chest', 'suit', [0.38, 0.26, 0.26], [0, 0.1, 0]],
  ['chest', 'armor', [0.62, 0.42, 0.38], [0, 0.4, 0]],
  ['chest', 'light', [0.18, 0.14, 0.42], [0, 0.42, 0]],
  ['head', 'armor', [0.36, 0.36, 0.38], [0, 0.2, 0]],
  ['head', 'light', [0.38, 0.11, 0.2], [0, 0.22, 0.12]],
  ...SIDES.flatMap(([side]): Part[] => [
    [`arm${side}`, 'armor', [0.26, 0.2, 0.3], [0, 0.02, 0]],
    [`arm${side}`, 'suit', [0.15, 0.36, 0.16], [0, -0.2, 0]],
    [`forearm${side}`, 'armor', [0.18, 0.4, 0.19], [0, -0.19, 0]],
    [`thigh${side}`, 'suit', [0.21, 0.48, 0.23], [0, -0.24, 0]],
    [`shin${side}`, 'armor', [0.21, 0.42, 0.23], [0, -0.21, 0]],
    [`shin${side}`, 'suit', [0.22, 0.12, 0.38], [0, -0.46, 0.07]],
  ]),
];

const KEYS = 16;
const FPS = 60;

/** One skinned mesh, whose bones follow a tree of nodes as those of a glTF model do. */
export function buildFigure(
  scene: Scene,
  name: string,
  colors: Colors,
  extras: readonly Part[] = [],
): Figure {
  const root = new TransformNode(name, scene);
  const skeleton = new Skeleton(name, name, scene);
  const joints = {} as Figure['joints'];
  const indexOf = (joint: Joint): number => skeleton.getBoneIndexByName(joint);

  for (const [joint, parent, offset] of JOINTS) {
    const node = (joints[joint] = new TransformNode(`${name} ${joint}`, scene));
    node.position.set(...offset);
    node.parent = parent ? joints[parent] : root;
    const above = parent && skeleton.bones[indexOf(parent)];
    new Bone(joint, skeleton, above, Matrix.Translation(...offset)).linkTransformNode(node);
  }

  const boxes = [...BODY, ...extras].map(([joint, color, [width, height, depth], at]) => {
    const faceColors = Array<Color4>(6).fill(Color4.FromHexString(colors[color]));
    const box = MeshBuilder.CreateBox(joint, { width, height, depth, faceColors }, scene);
    box.position = joints[joint]
      .computeWorldMatrix(true)
      .getTranslation()
      .add(new Vector3(...at));
    const perVertex = (first: number): number[] =>
      Array.from({ length: box.getTotalVertices() }, () => [first, 0, 0, 0]).flat();
    box.setVerticesData(VertexBuffer.MatricesIndicesKind, perVertex(indexOf(joint)));
    box.setVerticesData(VertexBuffer.MatricesWeightsKind, perVertex(1));
    return box;
  });
  const skin = Mesh.MergeMeshes(boxes)!;
  skin.skeleton = skeleton;
  skin.numBoneInfluencers = 1;
  skin.material = matte(scene, '#ffffff');
  skin.parent = root;
  spot(scene, 0.6, colors.armor, 0.22).parent = root;
  root.scaling.setAll(1.1);

  function animate(title: string, seconds: number, tracks: readonly Track[]): AnimationGroup {
    const group = new AnimationGroup(`${name} ${title}`, scene);
    for (const [joint, property, value] of tracks) {
      const animation = new Animation(joint, property, FPS, Animation.ANIMATIONTYPE_FLOAT);
      animation.setKeys(
        Array.from({ length: KEYS + 1 }, (_, key) => ({
          frame: (key / KEYS) * seconds * FPS,
          value: value((key / KEYS) * 2 * Math.PI),
        })),
      );
      group.addTargetedAnimation(animation, joints[joint]);
    }
    return group.play(true);
  }

  return { root, joints, animate };
}
