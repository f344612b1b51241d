import { distinctUntilChanged, filter, map, type Observable, scan, takeUntil } from 'rxjs';
import { fail, requireKnownOptions } from '../../internal/validate';
import { levelAt, type LevelOptions, readLevels } from '../../columns/instancing';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import type { Vec3 } from '../../math/geometry';
import { type CameraScene, sceneCameras } from '../engine';
import { type DisposableLike, disposed, isDisposable } from '../observables';

/** The part of a camera that distances are measured from. */
export interface ViewpointLike {
  readonly globalPosition: Vec3;
  readonly parent: { computeWorldMatrix(force: boolean): unknown } | null;
  getViewMatrix(): unknown;
}

/** The part of a mesh or transform node that `levelOfDetail` measures the distance to. */
export interface PlacedLike extends DisposableLike {
  readonly absolutePosition: Vec3;
  computeWorldMatrix(force: boolean): { readonly m: ArrayLike<number> };
  getScene(): { readonly activeCamera: ViewpointLike | null };
  getBoundingInfo?(): { readonly boundingSphere: { readonly center: Vec3 } };
}

export interface LevelOfDetailOptions extends LevelOptions {
  /**
   * The camera to measure from. By default the camera that the scene is drawn through, or the
   * nearest of several.
   */
  camera?: ViewpointLike;
}

const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

/**
 * Emits a mesh's level of detail in the first frame and on each change. Level 0 is the nearest, and
 * the level rises by one for each of `distances` that the mesh's centre is past. The level is
 * computed in the slot 'level-of-detail', before 'render'. The stream completes when the mesh is
 * disposed.
 *
 *     distance                    5  10.5  12  9.5  8  30
 *     levelOfDetail(world, tree)  0        1        0  2
 */
export function levelOfDetail(
  time: TimeSource,
  mesh: PlacedLike,
  options: LevelOfDetailOptions = {},
): Observable<number> {
  const call = 'levelOfDetail';
  requireTimeSource(call, time);
  if (!isDisposable(mesh) || !mesh.absolutePosition) {
    fail(call, 'mesh', 'a Babylon mesh or transform node', mesh);
  }
  requireKnownOptions(call, options, ['distances', 'hysteresis', 'camera']);
  const levels = readLevels(call, options);
  const { camera } = options;
  if (camera !== undefined && typeof camera?.getViewMatrix !== 'function') {
    fail(call, 'camera', 'a Babylon camera', camera);
  }

  const chosen = camera && [camera];
  return time.frames({ name: 'level-of-detail', phase: 'draw', before: 'render' }).pipe(
    map(() => chosen ?? sceneCameras(mesh.getScene() as CameraScene<ViewpointLike>)),
    filter((cameras) => cameras.length > 0),
    scan((level, cameras) => levelAt(levels, distanceToNearest(cameras, mesh), level), -1),
    distinctUntilChanged(),
    takeUntil(disposed(mesh)),
  );
}

/** A mesh has one level in all views, so it needs the detail that the nearest camera asks for. */
function distanceToNearest(cameras: readonly ViewpointLike[], mesh: PlacedLike): number {
  let nearest = Infinity;
  for (const camera of cameras) nearest = Math.min(nearest, distanceBetween(camera, mesh));
  return nearest;
}

function distanceBetween(camera: ViewpointLike, mesh: PlacedLike): number {
  // Until it renders again, Babylon would answer with the last frame's positions.
  camera.parent?.computeWorldMatrix(true);
  camera.getViewMatrix();
  const { m } = mesh.computeWorldMatrix(true);

  // The world bounds of a mesh with `doNotSyncBoundingInfo` stay behind, so start from its local
  // bounds.
  const { x, y, z } = mesh.getBoundingInfo?.().boundingSphere.center ?? ORIGIN;
  const along = (axis: number): number =>
    x * m[axis]! + y * m[axis + 4]! + z * m[axis + 8]! + m[axis + 12]!;
  const from = camera.globalPosition;
  return Math.hypot(along(0) - from.x, along(1) - from.y, along(2) - from.z);
}
