import type { CrowdCameraLike, CrowdMesh, CrowdScene, ObjectRenderer } from './crowd-types';

/**
 * Whether `mesh` is also drawn from a viewpoint other than `camera`: into a shadow map, a mirror, a
 * reflection probe or another camera's texture. Such a pass needs rows that the camera cannot see.
 *
 * Babylon has an object renderer for each render target, and for each task of a frame graph that
 * draws meshes. In doubt the answer is yes, which costs time but loses no row.
 */
export function isSeenElsewhere(
  scene: CrowdScene,
  mesh: CrowdMesh,
  camera: CrowdCameraLike,
): boolean {
  return scene.objectRenderers.some((renderer) => {
    if (!scene.frameGraph) return listsMesh(renderer, mesh) ?? false;
    return renderer.activeCamera !== camera && (listsMesh(renderer, mesh) ?? true);
  });
}

/**
 * `undefined` for a renderer without a list. That one draws the meshes in the camera's view, or
 * under a frame graph all meshes.
 */
function listsMesh(renderer: ObjectRenderer, mesh: CrowdMesh): boolean | undefined {
  if (renderer.getCustomRenderList) return true;
  return renderer.renderListPredicate?.(mesh) ?? renderer.renderList?.includes(mesh);
}
