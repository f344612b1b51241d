import type { Vec3 } from '../../math/geometry';
import type { BabylonObservable, DisposableLike } from '../observables';

/** The part of a `Mesh` that `occlusion` uses. */
export interface OccludableLike extends DisposableLike {
  readonly name: string;
  readonly instances: readonly unknown[];
  readonly hasLODLevels: boolean;
  readonly renderingGroupId: number;
  getScene(): unknown;
}

// The types below describe Babylon's objects from inside, private members included.

export interface QueriedMesh extends OccludableLike {
  occlusionType: number | undefined;
  occlusionRetryCount: number;
  isOccluded: boolean;
  isOcclusionQueryInProgress: boolean;
  _occlusionQuery: unknown;
  /**
   * Called before each draw: reads the last result, may start a query, and returns whether to skip
   * the mesh.
   */
  _checkOcclusionQuery: (readOnly: boolean) => boolean;
  readonly isDisposed: () => boolean;
  getScene(): QueriedScene;
  readonly alwaysSelectAsActiveMesh: boolean;
  isInFrustum(planes: unknown): boolean;
  getWorldMatrix(): { determinant(): number };
  getBoundingInfo(): { boundingBox: { minimumWorld: Vec3; maximumWorld: Vec3 } };
}

export interface QueriedScene {
  readonly activeCamera: QueryCamera;
  readonly useRightHandedSystem: boolean;
  readonly activeCameras: readonly QueryCamera[] | null;
  readonly frustumPlanes: unknown;
  readonly frameGraph: {
    findMainObjectRenderer(): { readonly objectRenderer: ObjectRenderer } | null;
  } | null;
  readonly renderingManager: RenderingManager;
  readonly onBeforeRenderObservable: BabylonObservable<unknown>;
  readonly onBeforeDrawPhaseObservable: BabylonObservable<unknown>;
  readonly onAfterDrawPhaseObservable: BabylonObservable<unknown>;
  readonly onAfterRenderObservable: BabylonObservable<unknown>;
  isActiveMesh(mesh: QueriedMesh): boolean;
  getBoundingBoxRenderer?(): BoxRenderer | undefined;
  getEngine(): QueryEngine;
}

/** The renderer that draws a scene's meshes under a frame graph. */
export interface ObjectRenderer {
  readonly renderingManager: RenderingManager;
  readonly onBeforeRenderingManagerRenderObservable: BabylonObservable<unknown>;
  readonly onAfterRenderingManagerRenderObservable: BabylonObservable<unknown>;
}

export interface RenderingManager {
  getRenderingGroup(id: number): RenderingGroup;
}

/** The renderer that draws the queries' bounding boxes. */
export interface BoxRenderer {
  /** Made on first use. */
  _fillIndexBuffer: unknown;
  /** Made by `_prepareResources`. */
  readonly _colorShaderForOcclusionQuery: DepthBias;
  _prepareResources(): void;
}

export interface DepthBias {
  zOffset: number;
  zOffsetUnits: number;
}

export interface QueryCamera {
  readonly globalPosition: Vec3;
  readonly minZ: number;
  readonly isRigCamera: boolean;
  getProjectionMatrix(): { readonly m: ArrayLike<number> };
}

export interface QueryEngine {
  cullBackFaces: boolean | null;
  readonly activeView?: unknown;
  readonly onEndFrameObservable: BabylonObservable<unknown>;
  readonly onContextRestoredObservable: BabylonObservable<unknown>;
  readonly _contextWasLost: boolean;
  _releaseBuffer(buffer: unknown): unknown;
  readonly _drawCalls: { readonly current: number };
  getCaps(): { readonly supportOcclusionQuery: boolean };
  createQuery?(): unknown;
  deleteQuery(query: unknown): unknown;
}

export type DrawOrder = (a: { getMesh(): QueriedMesh }, b: { getMesh(): QueriedMesh }) => number;

export interface RenderingGroup {
  opaqueSortCompareFn: DrawOrder;
  alphaTestSortCompareFn: DrawOrder;
  readonly _opaqueSortCompareFn: DrawOrder;
  readonly _alphaTestSortCompareFn: DrawOrder;
}
