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

/** A `Mesh` as static batching uses it. */
export interface StaticMesh extends Record<Keys, unknown> {
  name: string;
  isVisible: boolean;
  checkCollisions: boolean;
  doNotSyncBoundingInfo: boolean;
  readonly uniqueId: number;
  readonly visibility: number;
  readonly inheritVisibility: boolean;
  readonly instances: readonly unknown[];
  readonly animations: readonly unknown[];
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
    !mesh.animations.length &&
    !FEATURES.some((feature) => mesh[feature]) &&
    !mesh.getChildren().some((child) => child.inheritVisibility) &&
    mesh.getVerticesDataKinds().every((kind) => MERGED_KINDS.test(kind)) &&
    mesh.computeWorldMatrix(true).determinant() !== 0
  );
}
