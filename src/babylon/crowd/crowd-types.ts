import type { LevelOptions } from '../../columns/instancing';
import type { RowId } from '../../columns/table';
import type { Vec3 } from '../../math/geometry';
import type { CameraScene } from '../engine';
import type { DisposableLike } from '../observables';
import type { ViewpointLike } from '../rendering';

/** What we need of a `Mesh`, to draw a crowd with it. */
export interface CrowdMeshLike extends DisposableLike {
  readonly name: string;
  readonly instances: readonly unknown[];
  readonly hasLODLevels: boolean;
  readonly hasThinInstances: boolean;
  getScene(): unknown;
}

/** What we need of the camera that a crowd is culled for. */
export interface CrowdCameraLike extends ViewpointLike {
  readonly rigCameras: readonly unknown[];
  getProjectionMatrix(): unknown;
  getTransformationMatrix(): { readonly m: ArrayLike<number> };
}

/** What we need of a `PickingInfo`. */
export interface PickLike {
  readonly pickedMesh: unknown;
  readonly thinInstanceIndex: number;
}

/** @inline */
interface CrowdSettings extends LevelOptions {
  /**
   * Gives each instance a colour, from `f32` columns (0 to 1) or `u8` ones (0 to 255). Name three or
   * four; `true` means `r`, `g`, `b`, and `a` if the table has it.
   */
  color?: boolean | readonly string[];
  /**
   * Whether to leave out instances that the camera cannot see. True by default. None is left out
   * while a mesh is also drawn from elsewhere, as for a shadow or a mirror.
   */
  cull?: boolean;
  /** `false` forces the JavaScript kernels. Otherwise SIMD is used if the heap has it. */
  simd?: boolean;
  /** By default the scene's active camera, or that of its frame graph. */
  camera?: CrowdCameraLike;
}

/**
 * One `mesh` for the whole crowd, or one for each of its `levels` of detail, the nearest first. A
 * level that is `null` draws nothing, and the last serves all farther ones.
 */
export type CrowdOptions = CrowdSettings &
  (
    | { mesh: CrowdMeshLike; levels?: undefined }
    | { levels: readonly (CrowdMeshLike | null)[]; mesh?: undefined }
  );

/** What one frame drew of a crowd. */
export interface CrowdFrame {
  /** The instances that were handed to Babylon. Occlusion may yet skip a whole level. */
  readonly drawn: number;
  /** The same for each level. */
  readonly levels: readonly number[];
  /** Whether WebAssembly SIMD did the work. */
  readonly simd: boolean;
  /**
   * The id of the row that `scene.pick` has just hit, or `undefined` if it hit something else or
   * the row has been removed. Every frame's `idOf` answers for the latest frame.
   */
  readonly idOf: (pick: PickLike | null | undefined) => RowId | undefined;
}

// The rest is how Babylon's objects look from inside.

export interface CrowdMesh extends CrowdMeshLike {
  isVisible: boolean;
  doNotSyncBoundingInfo: boolean;
  thinInstanceEnablePicking: boolean;
  thinInstanceCount: number;
  forcedInstanceCount: number;
  readonly isUnIndexed: boolean;
  readonly geometry: { getVertexBuffers(): object | null; getIndexBuffer(): unknown } | null;
  rawBoundingInfo: Bounds | null;
  readonly isDisposed: () => boolean;
  getScene(): CrowdScene;
  computeWorldMatrix(force: boolean): { isIdentity(): boolean };
  makeGeometryUnique(): unknown;
  getBoundingInfo(): Bounds;
  setBoundingInfo(bounds: Bounds): unknown;
  buildBoundingInfo(minimum: Corner, maximum: Corner): Bounds;
  thinInstanceSetBuffer?(
    kind: string,
    data: Float32Array | null,
    stride?: number,
    isStatic?: boolean,
  ): void;
  thinInstanceBufferUpdated(kind: 'matrix'): void;
  getVertexBuffer(kind: string): { getWrapperBuffer(): GpuBuffer } | null | undefined;
  removeVerticesData(kind: string): void;
  _renderWithThinInstances(
    subMesh: unknown,
    fillMode: number,
    effect: unknown,
    engine: CrowdEngine,
  ): void;
  _draw(subMesh: unknown, fillMode: number, instances: number): unknown;
}

export interface CrowdScene extends CameraScene<CrowdCameraLike> {
  readonly objectRenderers: readonly ObjectRenderer[];
  readonly onBeforeRenderObservable: {
    add(callback: () => void): object;
    remove(observer: object): unknown;
    makeObserverBottomPriority(observer: object): void;
  };
  getEngine(): CrowdEngine;
}

export interface ObjectRenderer {
  readonly activeCamera?: unknown;
  readonly renderList?: readonly unknown[] | null;
  readonly renderListPredicate?: ((mesh: CrowdMesh) => boolean) | null;
  readonly getCustomRenderList?: unknown;
}

export interface CrowdEngine {
  readonly snapshotRendering?: boolean;
  readonly depthCullingState: { frontFace: number | null };
  /** Only WebGPU has one. */
  readonly _currentDrawContext?: { fastBundle?: unknown; indirectDrawBuffer?: unknown };
  snapshotRenderingReset(): void;
  bindBuffers(vertexBuffers: object, indexBuffer: unknown, effect: unknown): void;
  unbindInstanceAttributes(): void;
}

export interface Bounds {
  readonly minimum: Corner;
  readonly maximum: Corner;
  reConstruct(minimum: Corner, maximum: Corner): void;
}

export interface Corner extends Vec3 {
  clone(): Corner;
  fromArray(array: Float32Array, offset: number): Corner;
}

export interface GpuBuffer {
  createVertexBuffer(kind: string, offset: number, size: number): unknown;
  updateDirectly(data: Float32Array, offset: number, instances: number): void;
}
