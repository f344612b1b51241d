import type { BatchView } from '../columns/batcher';
import type { CrowdPlan } from './crowd-options';

const ORIGIN = { x: 0, y: 0, z: 0 };

/**
 * How much wider and taller than the picture the culled view is. Babylon's controls and animations
 * move the camera inside `scene.render()`, after culling, and rows at the edge would come late.
 */
const OVERSCAN = 1.1;

/**
 * Where the camera is now, and what it sees. `planes` is the array to fill. Without one camera to
 * cull for, as on a split screen or in a headset, nothing is culled.
 */
export function lookAtCrowd(
  { scene, camera: chosen, cull }: CrowdPlan,
  planes: Float32Array,
): Pick<BatchView, 'eye' | 'planes'> {
  const camera = chosen ?? scene.activeCameras?.[0] ?? scene.activeCamera;
  if (!camera) return { eye: ORIGIN, planes: undefined };

  // Until it renders again, Babylon would answer with the last frame's view.
  camera.parent?.computeWorldMatrix(true);
  camera.getViewMatrix();
  camera.getProjectionMatrix();

  const eye = camera.globalPosition;
  const isSplit = !chosen && (scene.activeCameras?.length ?? 0) > 1;
  if (!cull || isSplit || camera.rigCameras.length) return { eye, planes: undefined };
  writePlanes(camera.getTransformationMatrix().m, planes);
  return { eye, planes };
}

/** A point is in view while -w ≤ x, y, z ≤ w in clip space. Each of those six is a plane. */
function writePlanes(m: ArrayLike<number>, planes: Float32Array): void {
  for (let plane = 0; plane < 6; plane++) {
    const axis = plane >> 1;
    const sign = plane & 1 ? -1 : 1;
    const reach = axis < 2 ? OVERSCAN : 1;
    const part = (at: number): number => reach * m[at + 3]! + sign * m[at + axis]!;
    const length = Math.hypot(part(0), part(4), part(8));
    // A far plane at infinity has no normal, and all zeros keep everything.
    for (let i = 0; i < 4; i++) planes[4 * plane + i] = length && part(4 * i) / length;
  }
}
