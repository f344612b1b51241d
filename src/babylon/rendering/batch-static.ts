import { fail } from '../../internal/validate';
import { type DisposableLike, isDisposable } from '../observables';
import { listAlongside, meshLists } from './mesh-lists';
import type { OccludableLike } from './occlusion-types';
import { mergeStatic } from './static-merge';
import { animatedNodes, canMerge, canMove, SETTINGS, type StaticMesh } from './static-mesh';

/** What we need of a mesh of any kind, instances included. */
export interface SceneryLike extends DisposableLike {
  getTotalVertices(): number;
}

/** The scenery that {@link batchStatic} has merged, and the way to undo that. */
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
 * are hidden but stay in the scene, with their children, collisions and physics. What would look or
 * act differently when merged, or has nothing to merge with, is left as it is.
 *
 *     const town = batchStatic(root.getChildMeshes());
 *     occlusion(town.meshes).subscribe();
 */
export function batchStatic<M extends SceneryLike>(meshes: readonly M[]): StaticBatch<M> {
  const given = readMeshes(meshes);
  const scenes = new Set(given.map((mesh) => mesh.getScene()));
  const animated = new Set([...scenes].flatMap(animatedNodes));
  const groups = groupAlike(given.filter((mesh) => canMerge(mesh) && !canMove(mesh, animated)))
    .flatMap(splitToFit)
    .filter((parts) => parts.length > 1);

  const undo: (() => void)[] = [];
  const dispose = (): void => undo.splice(0).forEach((step) => step());
  const replace = (parts: StaticMesh[]): StaticMesh => {
    const merged = mergeStatic(parts);
    undo.push(listAlongside(merged.getScene(), parts[0], merged), () => {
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

function groupAlike(meshes: StaticMesh[]): StaticMesh[][] {
  const scenes = new Set(meshes.map((mesh) => mesh.getScene()));
  const lists = [...scenes].flatMap(meshLists).map((list) => new Set(list));
  const groups = new Map<string, StaticMesh[]>();
  for (const mesh of meshes) {
    const key = JSON.stringify([
      mesh.getScene().uid,
      mesh.material?.uniqueId,
      [...mesh.getVerticesDataKinds()].sort(),
      SETTINGS.map((setting) => mesh[setting]),
      lists.map((list) => list.has(mesh)),
    ]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(mesh);
  }
  return [...groups.values()];
}

function splitToFit(meshes: StaticMesh[]): StaticMesh[][] {
  if (meshes[0]!.getScene().getEngine().getCaps().uintIndices) return [meshes];
  const runs: StaticMesh[][] = [];
  let room = -1;
  for (const mesh of meshes) {
    if (mesh.getTotalVertices() > room) {
      runs.push([]);
      room = MAX_16_BIT_VERTICES;
    }
    runs.at(-1)!.push(mesh);
    room -= mesh.getTotalVertices();
  }
  return runs;
}
