import type { ListingScene } from './mesh-lists';

/** How a mesh is drawn, beside its material: equal within a batch, and copied to it. */
export const SETTINGS = [
  'sideOrientation',
  'layerMask',
  'renderingGroupId',
  'receiveShadows',
  'applyFog',
  'useVertexColors',
  'isPickable',
  'alwaysSelectAsActiveMesh',
] as const;

/** Any of these makes a mesh more than triangles that stand still. */
const FEATURES = [
  'hasThinInstances',
  'hasLODLevels',
  'skeleton',
  'morphTargetManager',
  'bakedVertexAnimationManager',
  'billboardMode',
  'infiniteDistance',
  'actionManager',
  'edgesRenderer',
  'renderOutline',
  'renderOverlay',
  'hasVertexAlpha',
  'isUnIndexed',
  'isBlocked',
] as const;

/** The vertex attributes that Babylon's merge keeps. */
const MERGED_KINDS = /^(position|normal|tangent|color|uv[2-6]?)$/;

type Keys = (typeof SETTINGS)[number] | (typeof FEATURES)[number];

export interface WorldMatrix {
  readonly m: ArrayLike<number>;
  determinant(): number;
  clone(): { invert(): WorldMatrix };
}

/** Babylon's `PhysicsMotionType.STATIC`. */
const STATIC_BODY = 0;

/** A mesh or one of its ancestors, with what may move it. */
interface MovableNode {
  readonly parent: MovableNode | null;
  readonly animations: readonly unknown[];
  readonly physicsBody?: { getMotionType(): number } | null;
}

/** A `Mesh` as static batching uses it. */
export interface StaticMesh extends Record<Keys, unknown>, MovableNode {
  name: string;
  isVisible: boolean;
  checkCollisions: boolean;
  doNotSyncBoundingInfo: boolean;
  readonly uniqueId: number;
  readonly visibility: number;
  readonly inheritVisibility: boolean;
  readonly instances: readonly unknown[];
  readonly subMeshes: readonly { readonly indexCount: number }[] | undefined;
  readonly material: {
    readonly uniqueId: number;
    readonly fillMode: number;
    readonly subMaterials?: unknown;
    needAlphaBlendingForMesh(mesh: unknown): boolean;
  } | null;
  getClassName(): string;
  getScene(): ListingScene & {
    readonly uid: string;
    readonly animatables?: readonly { readonly target: unknown }[];
    readonly animationGroups: readonly {
      readonly targetedAnimations: readonly { readonly target: unknown }[];
    }[];
    getEngine(): { getCaps(): { readonly uintIndices: boolean } };
  };
  getChildren(): readonly StaticMesh[];
  isEnabled(): boolean;
  isDisposed(): boolean;
  getTotalVertices(): number;
  getTotalIndices(): number;
  getVerticesDataKinds(): string[];
  getVerticesData(kind: string, copyWhenShared: true, forceCopy: true): Float32Array | null;
  setVerticesData(kind: string, data: Float32Array): unknown;
  computeWorldMatrix(force: boolean): WorldMatrix;
  freezeWorldMatrix(): unknown;
  dispose(): void;
}

/** The nodes that a scene's animation groups and running animations act on. */
export function animatedNodes(scene: ReturnType<StaticMesh['getScene']>): unknown[] {
  const grouped = scene.animationGroups.flatMap((group) => group.targetedAnimations);
  return [...grouped, ...(scene.animatables ?? [])].flatMap(({ target }) => target);
}

/** Whether an animation or a physics body can move the node, by itself or through an ancestor. */
export function canMove(node: MovableNode, animated: ReadonlySet<unknown>): boolean {
  const motionType = node.physicsBody?.getMotionType() ?? STATIC_BODY;
  if (node.animations.length || animated.has(node) || motionType !== STATIC_BODY) return true;
  return node.parent ? canMove(node.parent, animated) : false;
}

/** Whether the mesh would look and act the same as a part of a larger one. */
export function canMerge(mesh: StaticMesh): boolean {
  if (!['Mesh', 'GroundMesh'].includes(mesh.getClassName()) || mesh.isDisposed()) return false;
  const { material, subMeshes } = mesh;
  const isShown = mesh.isEnabled() && mesh.isVisible && mesh.visibility === 1;
  const isWhole = subMeshes?.length === 1 && subMeshes[0]!.indexCount === mesh.getTotalIndices();
  // Transparent meshes are sorted one by one. Fill modes past 2 are strips, fans and lines.
  const isPlain =
    !material ||
    !(material.subMaterials || material.fillMode > 2 || material.needAlphaBlendingForMesh(mesh));
  return (
    isShown &&
    isWhole &&
    isPlain &&
    mesh.getTotalIndices() > 0 &&
    !mesh.instances.length &&
    !FEATURES.some((feature) => mesh[feature]) &&
    !mesh.getChildren().some((child) => child.inheritVisibility) &&
    mesh.getVerticesDataKinds().every((kind) => MERGED_KINDS.test(kind)) &&
    mesh.computeWorldMatrix(true).determinant() !== 0
  );
}
