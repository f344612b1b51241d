import { intercept } from '../../internal/util';
import type { DepthBias, QueriedMesh, QueriedScene, QueryCamera } from './occlusion-internals';

/** Babylon's `OCCLUSION_TYPE_STRICT`: the last answer stands until the next one comes. */
const OCCLUSION_TYPE_STRICT = 2;

// The fewest renders from one query to the next. Each query is a draw call, so a query in every
// render would save none. Hiding a mesh late does no harm, but showing it late does.
const HIDDEN_INTERVAL_RENDERS = 2;
const VISIBLE_INTERVAL_RENDERS = 4;

/**
 * Pulls a query's box towards the camera. An earlier task of a frame graph may have put the mesh in
 * the depth buffer, and a mesh that fills its box would then hide itself.
 */
const BOX_BIAS: DepthBias = { zOffset: -1, zOffsetUnits: -4 };

/**
 * Babylon's occlusion query on one mesh, guarded against the cases in which it hides a visible
 * mesh.
 */
export class OcclusionQuery {
  /** Whether the latest frame drew the mesh, through any camera. */
  visible = false;
  /** Whether the main pass of the frame under way has come to the mesh. */
  #reached = false;
  /** Whether the frame under way has drawn the mesh. */
  #drawn = false;
  /** Renders since the last query. */
  #rendersSinceQuery = Infinity;
  readonly #mesh: QueriedMesh;
  readonly #restorers: (() => void)[] = [];

  /** @param isMainPass - False while Babylon draws a render target, or through a further camera. */
  constructor(mesh: QueriedMesh, isMainPass: () => boolean) {
    this.#mesh = mesh;
    const supported = mesh.getScene().getEngine().getCaps().supportOcclusionQuery;
    if (supported) this.#enableQueries();

    const restore = intercept(mesh, '_checkOcclusionQuery', (check): boolean => {
      if (!isMainPass()) return false;
      if (isMissedByCulling(mesh)) return true;
      const hidden = supported && this.#poll(check);
      this.#drawn ||= !hidden;
      this.#reached = true;
      return hidden;
    });
    this.#restorers.push(restore);
  }

  /** Notes that a camera other than the main one draws the mesh. */
  markDrawn(): void {
    this.#drawn = true;
  }

  /** Ends a frame. A mesh that was out of view starts afresh, so that it comes back at once. */
  endFrame(): void {
    if (!this.#reached) this.reset();
    this.visible = this.#drawn;
    this.#reached = this.#drawn = false;
    this.#rendersSinceQuery++;
  }

  dispose(): void {
    this.reset();
    for (const restore of this.#restorers) restore();
  }

  #enableQueries(): void {
    const mesh = this.#mesh;
    requireQueries(mesh);
    const { occlusionType, occlusionRetryCount } = mesh;
    Object.assign(mesh, { occlusionType: OCCLUSION_TYPE_STRICT, occlusionRetryCount: -1 });
    this.#restorers.push(() => {
      Object.assign(mesh, { occlusionType, occlusionRetryCount });
      if (mesh._occlusionQuery) mesh.getScene().getEngine().deleteQuery(mesh._occlusionQuery);
      mesh._occlusionQuery = null;
    });
  }

  #poll(check: QueriedMesh['_checkOcclusionQuery']): boolean {
    const mesh = this.#mesh;
    const scene = mesh.getScene();
    const camera = scene.activeCamera;
    // One answer cannot serve two eyes, nor instances that are elsewhere.
    if (camera.isRigCamera || mesh.instances.length || isAtBox(camera, mesh)) return this.reset();

    const hidden = check(true);
    const isDue =
      this.#rendersSinceQuery >= (hidden ? HIDDEN_INTERVAL_RENDERS : VISIBLE_INTERVAL_RENDERS);
    if (mesh.isOcclusionQueryInProgress || !isDue) return hidden;

    const engine = scene.getEngine();
    const { cullBackFaces } = engine;
    const drawCalls = engine._drawCalls.current;
    // Babylon would test the far sides of a mirrored box.
    engine.cullBackFaces = mesh.getWorldMatrix().determinant() < 0 === scene.useRightHandedSystem;
    const removeBias = scene.frameGraph ? biasBoxes(scene) : undefined;
    check(false);
    removeBias?.();
    engine.cullBackFaces = cullBackFaces;
    this.#rendersSinceQuery = 0;
    // Until its shader has compiled, Babylon draws no box, and so the answer would be "hidden".
    return engine._drawCalls.current === drawCalls ? this.reset() : hidden;
  }

  /** Drops the last answer and any that is awaited, so that the mesh counts as not hidden. */
  reset(): false {
    const mesh = this.#mesh;
    if (mesh.occlusionType) mesh.isOccluded = mesh.isOcclusionQueryInProgress = false;
    this.#rendersSinceQuery = Infinity;
    return false;
  }
}

/** Without a culling task, a frame graph draws what is outside the frustum too. */
function isMissedByCulling(mesh: QueriedMesh): boolean {
  const scene = mesh.getScene();
  if (!scene.frameGraph || mesh.alwaysSelectAsActiveMesh || mesh.instances.length) return false;
  return !mesh.isInFrustum(scene.frustumPlanes);
}

/** Applies `BOX_BIAS` to the scene's queries, and returns a function that removes the bias. */
function biasBoxes(scene: QueriedScene): () => void {
  const renderer = scene.getBoundingBoxRenderer!()!;
  renderer._prepareResources();
  const material = renderer._colorShaderForOcclusionQuery;
  const { zOffset, zOffsetUnits } = material;
  Object.assign(material, BOX_BIAS);
  return () => Object.assign(material, { zOffset, zOffsetUnits });
}

/** The distance from the camera to the nearest point of the mesh's bounding box. */
export function distanceToBox(camera: QueryCamera, mesh: QueriedMesh): number {
  const { x, y, z } = camera.globalPosition;
  const { minimumWorld: min, maximumWorld: max } = mesh.getBoundingInfo().boundingBox;
  return Math.hypot(
    Math.max(min.x - x, 0, x - max.x),
    Math.max(min.y - y, 0, y - max.y),
    Math.max(min.z - z, 0, z - max.z),
  );
}

/** Whether the camera is in the box, or so close that its near plane may cut the box open. */
function isAtBox(camera: QueryCamera, mesh: QueriedMesh): boolean {
  const { m } = camera.getProjectionMatrix();
  const spread = m[15] === 0 ? camera.minZ : 1;
  const halfWidth = (1 + Math.abs(m[12]!)) / m[0]!;
  const halfHeight = (1 + Math.abs(m[13]!)) / m[5]!;
  const toCorner = Math.hypot(camera.minZ, spread * halfWidth, spread * halfHeight);
  return distanceToBox(camera, mesh) <= toCorner;
}

function requireQueries(mesh: QueriedMesh): void {
  const scene = mesh.getScene();
  const missing = [
    mesh.occlusionType === undefined && 'Engines/AbstractEngine/abstractEngine.query',
    !canCreateQuery(scene) && 'Engines/Extensions/engine.query',
    !scene.getBoundingBoxRenderer?.() && 'Rendering/boundingBoxRenderer',
  ].filter((path) => path !== false);
  if (!missing.length) return;
  const imports = missing.map((path) => `import '@babylonjs/core/${path}';`).join(' ');
  throw new Error(`occlusion: Babylon's occlusion queries are not loaded; add ${imports}`);
}

function canCreateQuery(scene: QueriedScene): boolean {
  const engine = scene.getEngine();
  if (engine._contextWasLost) return engine.createQuery !== undefined;
  const query = engine.createQuery?.() ?? null;
  if (query !== null) engine.deleteQuery(query);
  return query !== null;
}
