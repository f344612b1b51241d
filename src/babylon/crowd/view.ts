import type { BatchView } from '../../columns/instancing';
import type { Vec3 } from '../../math/geometry';
import { sceneCameras } from '../engine';
import type { CrowdConfig } from './config';
import { containsEdges, writePlanes } from './frustum';
import type { CrowdCameraLike, CrowdMesh, CrowdScene, ObjectRenderer } from './internals';

const ORIGIN = { x: 0, y: 0, z: 0 };

/** How much wider and taller than the picture the culled view is: about 2° on each side. */
const OVERSCAN_FACTOR = 1.1;
/** The culling margin, as a multiple of the camera's last move inside `scene.render()`. */
const MARGIN_PER_MOVE = 2;

/**
 * The part of the world that a crowd is culled to.
 *
 * Babylon's controls and animations move the camera inside `scene.render()`, after culling. So the
 * view has margins for a turn and a move, and `isStale` says when the camera has gone past them.
 */
export class CrowdView {
  readonly #config: CrowdConfig;
  readonly #planes = new Float32Array(6 * 4);
  readonly #latestPlanes = new Float32Array(6 * 4);
  /** The camera that the planes were made for, and where it was. Unset while nothing is culled. */
  #culledFor: { readonly camera: CrowdCameraLike; readonly eye: Vec3 } | undefined;
  /** How far the planes stand back from the camera's own, in world units. */
  #margin = 0;
  #lastMoveDistance = 0;

  constructor(config: CrowdConfig) {
    this.#config = config;
  }

  /**
   * Returns the camera's current position and culling planes. Nothing is culled unless that camera
   * is the only viewpoint: not on a split screen, in a headset, or for a mesh that casts shadows.
   */
  update(): Pick<BatchView, 'eye' | 'planes'> {
    const { scene, meshes, cull } = this.#config;
    const cameras = this.#cameras();
    const camera = cameras[0];
    this.#culledFor = undefined;
    if (!camera) return { eye: ORIGIN, planes: undefined };

    refreshMatrices(camera);
    const { x, y, z } = camera.globalPosition;
    const eye = { x, y, z };
    const canCull =
      cull &&
      cameras.length === 1 &&
      !camera.rigCameras.length &&
      !meshes.some((mesh) => mesh && isDrawnInOtherPass(scene, mesh, camera));
    if (!canCull) return { eye, planes: undefined };

    this.#culledFor = { camera, eye };
    this.#margin = this.#lastMoveDistance * MARGIN_PER_MOVE;
    writePlanes(camera.getTransformationMatrix().m, OVERSCAN_FACTOR, this.#margin, this.#planes);
    return { eye, planes: this.#planes };
  }

  /** Whether the camera may see something that the latest `update` has culled. */
  isStale(): boolean {
    if (!this.#culledFor) return false;
    const { camera, eye } = this.#culledFor;
    if (this.#cameras().some((other) => other !== camera)) return true;

    refreshMatrices(camera);
    const { x, y, z } = camera.globalPosition;
    this.#lastMoveDistance = Math.hypot(x - eye.x, y - eye.y, z - eye.z);
    if (this.#lastMoveDistance > this.#margin) return true;
    writePlanes(camera.getTransformationMatrix().m, 1, 0, this.#latestPlanes);
    return !containsEdges(this.#planes, this.#latestPlanes);
  }

  #cameras(): readonly CrowdCameraLike[] {
    const { scene, camera } = this.#config;
    return camera ? [camera] : sceneCameras(scene);
  }
}

/** Until it renders again, Babylon would answer with the last frame's view. */
function refreshMatrices(camera: CrowdCameraLike): void {
  camera.parent?.computeWorldMatrix(true);
  camera.getViewMatrix();
  camera.getProjectionMatrix();
}

/**
 * Whether `mesh` is also drawn from a viewpoint other than `camera`: into a shadow map, a mirror, a
 * reflection probe or another camera's texture. Such a pass needs rows that the camera cannot see.
 *
 * Babylon has an object renderer for each render target, and for each task of a frame graph that
 * draws meshes. In doubt the answer is yes, which costs time but loses no row.
 */
function isDrawnInOtherPass(scene: CrowdScene, mesh: CrowdMesh, camera: CrowdCameraLike): boolean {
  return scene.objectRenderers.some((renderer) => {
    if (!scene.frameGraph) return listsMesh(renderer, mesh) ?? false;
    return renderer.activeCamera !== camera && (listsMesh(renderer, mesh) ?? true);
  });
}

/**
 * Whether the renderer's list has the mesh, or `undefined` if it has no list. Such a renderer draws
 * the meshes in the camera's view, or under a frame graph all meshes.
 */
function listsMesh(renderer: ObjectRenderer, mesh: CrowdMesh): boolean | undefined {
  if (renderer.getCustomRenderList) return true;
  return renderer.renderListPredicate?.(mesh) ?? renderer.renderList?.includes(mesh);
}
