import type { Vec3 } from '../../math/geometry';
import type { CameraScene } from '../engine';
import type { DisposableLike } from '../observables';
import type { ViewpointLike } from '../rendering';

/** The part of a `Mesh` that `drawCrowd` uses. */
export interface CrowdMeshLike extends DisposableLike {
  readonly name: string;
  readonly instances: readonly unknown[];
  readonly hasLODLevels: boolean;
  readonly hasThinInstances: boolean;
  getScene(): unknown;
}

/** The part of a camera that `drawCrowd` culls with. */
export interface CrowdCameraLike extends ViewpointLike {
  readonly rigCameras: readonly unknown[];
  getProjectionMatrix(): unknown;
  getTransformationMatrix(): { readonly m: ArrayLike<number> };
}

// The types below describe Babylon's objects from inside, private members included.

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
  /** Only the WebGPU engine has a draw context. */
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
