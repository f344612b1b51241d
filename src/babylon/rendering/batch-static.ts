import { fail } from '../../internal/validate';
import { type DisposableLike, isDisposable } from '../observables';
import { addToSameLists, type ListingScene, meshLists } from './mesh-lists';
import type { OccludableLike } from './occlusion-internals';

/** The part of a mesh of any kind, instances included, that `batchStatic` checks for. */
export interface SceneryLike extends DisposableLike {
  getTotalVertices(): number;
}

/** The scenery that {@link batchStatic} has merged, and a way to undo the merge. */
export interface StaticBatch<M extends SceneryLike = SceneryLike> {
  /** The merged meshes, one draw call each. They are Babylon `Mesh`es. */
  readonly meshes: readonly (M & OccludableLike)[];
  /** The meshes that were left as they are. */
  readonly skipped: readonly M[];
  /** Disposes the merged meshes and shows the originals again. */
  dispose(): void;
}

/** The most vertices in a mesh on an engine with 16-bit indices only. */
const MAX_16_BIT_VERTICES = 65_535;

/**
 * Merges meshes that share a material and are drawn alike, and freezes the result. The originals
 * are hidden but stay in the scene, with their children, collisions and physics. A mesh that would
 * look or act differently when merged, or has nothing to merge with, is left as it is.
 *
 *     const town = batchStatic(root.getChildMeshes());
 *     occlusion(town.meshes).subscribe();
 */
export function batchStatic<M extends SceneryLike>(meshes: readonly M[]): StaticBatch<M> {
  const given = readMeshes(meshes);
  const scenes = new Set(given.map((mesh) => mesh.getScene()));
  const animated = new Set([...scenes].flatMap(animatedNodes));
  const groups = groupByDrawState(
    given.filter((mesh) => canMerge(mesh) && !canMove(mesh, animated)),
  )
    .flatMap(splitByVertexLimit)
    .filter((parts) => parts.length > 1);

  const restorers: (() => void)[] = [];
  const dispose = (): void => restorers.splice(0).forEach((restore) => restore());
  const replace = (parts: StaticMesh[]): StaticMesh => {
    const merged = mergeStatic(parts);
    restorers.push(addToSameLists(merged.getScene(), parts[0], merged), () => {
      merged.dispose();
      for (const part of parts) part.isVisible = true;
    });
    for (const part of parts) part.isVisible = false;
    return merged;
  };

  try {
    const taken = new Set(groups.flat());
    const skipped = given.filter((mesh) => !taken.has(mesh));
    return { meshes: groups.map(replace), skipped, dispose } as unknown as StaticBatch<M>;
  } catch (cause) {
    dispose();
    throw new Error(`batchStatic: Babylon could not merge the meshes (${String(cause)})`, {
      cause,
    });
  }
}

function readMeshes(meshes: readonly SceneryLike[]): StaticMesh[] {
  if (!Array.isArray(meshes)) fail('batchStatic', 'meshes', 'an array', meshes);
  for (const [index, mesh] of (meshes as readonly SceneryLike[]).entries()) {
    if (!isDisposable(mesh) || typeof mesh.getTotalVertices !== 'function') {
      fail('batchStatic', `meshes[${index}]`, 'a Babylon mesh', mesh);
    }
  }
  return [...new Set(meshes as readonly StaticMesh[])];
}

function groupByDrawState(meshes: StaticMesh[]): StaticMesh[][] {
  const scenes = new Set(meshes.map((mesh) => mesh.getScene()));
  const lists = [...scenes].flatMap(meshLists).map((list) => new Set(list));
  const groups = new Map<string, StaticMesh[]>();
  for (const mesh of meshes) {
    const key = JSON.stringify([
      mesh.getScene().uid,
      mesh.material?.uniqueId,
      [...mesh.getVerticesDataKinds()].sort(),
      DRAW_SETTINGS.map((setting) => mesh[setting]),
      lists.map((list) => list.has(mesh)),
    ]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(mesh);
  }
  return [...groups.values()];
}

function splitByVertexLimit(meshes: StaticMesh[]): StaticMesh[][] {
  if (meshes[0]!.getScene().getEngine().getCaps().uintIndices) return [meshes];
  const runs: StaticMesh[][] = [];
  let verticesLeft = -1;
  for (const mesh of meshes) {
    if (mesh.getTotalVertices() > verticesLeft) {
      runs.push([]);
      verticesLeft = MAX_16_BIT_VERTICES;
    }
    runs.at(-1)!.push(mesh);
    verticesLeft -= mesh.getTotalVertices();
  }
  return runs;
}

/**
 * The settings, besides the material, that must be equal within a batch. The merged mesh gets a
 * copy.
 */
const DRAW_SETTINGS = [
  'sideOrientation',
  'layerMask',
  'renderingGroupId',
  'receiveShadows',
  'applyFog',
  'useVertexColors',
  'isPickable',
  'alwaysSelectAsActiveMesh',
] as const;

/** A mesh with any of these features is more than static triangles, and is not merged. */
const UNMERGEABLE_FEATURES = [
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

type CheckedKey = (typeof DRAW_SETTINGS)[number] | (typeof UNMERGEABLE_FEATURES)[number];

interface WorldMatrix {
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
interface StaticMesh extends Record<CheckedKey, unknown>, MovableNode {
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
function animatedNodes(scene: ReturnType<StaticMesh['getScene']>): unknown[] {
  const grouped = scene.animationGroups.flatMap((group) => group.targetedAnimations);
  return [...grouped, ...(scene.animatables ?? [])].flatMap(({ target }) => target);
}

/** Whether an animation or a physics body can move the node, by itself or through an ancestor. */
function canMove(node: MovableNode, animated: ReadonlySet<unknown>): boolean {
  const motionType = node.physicsBody?.getMotionType() ?? STATIC_BODY;
  if (node.animations.length || animated.has(node) || motionType !== STATIC_BODY) return true;
  return node.parent ? canMove(node.parent, animated) : false;
}

/** Whether the mesh would look and act the same as a part of a larger one. */
function canMerge(mesh: StaticMesh): boolean {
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
    !UNMERGEABLE_FEATURES.some((feature) => mesh[feature]) &&
    !mesh.getChildren().some((child) => child.inheritVisibility) &&
    mesh.getVerticesDataKinds().every((kind) => MERGED_KINDS.test(kind)) &&
    mesh.computeWorldMatrix(true).determinant() !== 0
  );
}

interface MeshClass {
  MergeMeshes(meshes: StaticMesh[], disposeSource: false, allow32Bits: true): StaticMesh;
}

/**
 * Returns one frozen mesh that looks like `parts` in their current poses. The parts are not
 * changed.
 */
function mergeStatic(parts: StaticMesh[]): StaticMesh {
  const first = parts[0]!;
  const merged = (first.constructor as unknown as MeshClass).MergeMeshes(parts, false, true);
  for (const setting of DRAW_SETTINGS) merged[setting] = first[setting];
  // The hidden parts go on colliding.
  merged.checkCollisions = false;
  correctNormals(merged, parts);
  correctTangents(merged, parts);
  merged.freezeWorldMatrix();
  merged.doNotSyncBoundingInfo = true;
  return merged;
}

/** Babylon's merge stretches normals along with the mesh, which tilts them the wrong way. */
function correctNormals(merged: StaticMesh, parts: StaticMesh[]): void {
  const normals = merged.getVerticesData('normal', true, true);
  if (!normals) return;
  let at = 0;
  for (const part of parts) {
    const own = part.getVerticesData('normal', true, true)!;
    const { m } = part.computeWorldMatrix(true).clone().invert();
    for (let i = 0; i < own.length; i += 3) {
      const along = (row: number): number =>
        own[i]! * m[row]! + own[i + 1]! * m[row + 1]! + own[i + 2]! * m[row + 2]!;
      const [x, y, z] = [along(0), along(4), along(8)];
      const length = Math.hypot(x, y, z) || 1;
      normals[at++] = x / length;
      normals[at++] = y / length;
      normals[at++] = z / length;
    }
  }
  merged.setVerticesData('normal', normals);
}

/** A tangent's fourth number is its handedness, which a mirror reverses. */
function correctTangents(merged: StaticMesh, parts: StaticMesh[]): void {
  const tangents = merged.getVerticesData('tangent', true, true);
  if (!tangents) return;
  let at = 3;
  for (const part of parts) {
    const sign = Math.sign(part.computeWorldMatrix(true).determinant());
    for (let left = part.getTotalVertices(); left > 0; left--, at += 4) tangents[at]! *= sign;
  }
  merged.setVerticesData('tangent', tangents);
}
