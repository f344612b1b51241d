import type { RowId } from '../columns';
import type { LevelOptions } from '../columns/levels';
import type { Vec3 } from '../math';
import type { DisposableLike } from './disposed';
import type { ViewpointLike } from './level-of-detail';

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
  /** Whether to leave out instances that the camera cannot see. True by default. */
  cull?: boolean;
  /** `false` forces the JavaScript kernels. Otherwise SIMD is used if the heap has it. */
  simd?: boolean;
  /** The scene's active camera by default. */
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
  rawBoundingInfo: Bounds | null;
  readonly isDisposed: () => boolean;
  getScene(): CrowdScene;
  computeWorldMatrix(force: boolean): { isIdentity(): boolean };
  makeGeometryUnique(): unknown;
  getBoundingInfo(): Bounds;
  setBoundingInfo(bounds: Bounds): unknown;
  buildBoundingInfo(minimum: Corner, maximum: Corner): Bounds;
  thinInstanceSetBuffer?(
    kind: 'matrix' | 'color',
    data: Float32Array | null,
    stride?: number,
    isStatic?: boolean,
  ): void;
  thinInstanceBufferUpdated(kind: 'matrix'): void;
  getVertexBuffer(kind: string): { getWrapperBuffer(): GpuBuffer } | null | undefined;
  removeVerticesData(kind: string): void;
}

export interface CrowdScene {
  readonly activeCamera: CrowdCameraLike | null;
  readonly activeCameras: readonly CrowdCameraLike[] | null;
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

interface GpuBuffer {
  updateDirectly(data: Float32Array, offset: number, instances: number): void;
}
