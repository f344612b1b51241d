import { Plane, TargetCamera, type TransformNode, Vector3 } from 'babylonjs';
import type { Vec3 } from 'tickstream/math';
import { GUN_HEIGHT } from '../rules/combat';

/** In CSS pixels from the canvas's top left corner. */
export interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

const TARGET = new Vector3(0, 0, -0.6);
/** Where it stands, from the target, to see all of the arena on a wide canvas. */
const OFFSET = new Vector3(0, 33, -22);
/** On a canvas narrower than this it steps back. */
const ASPECT = 1.18;

/** Looks down on the whole arena. The result finds the spot, at a gun's height, under a point. */
export function buildCamera(root: TransformNode): (point: ScreenPoint) => Vec3 | undefined {
  const scene = root.getScene();
  const camera = new TargetCamera('camera', TARGET.add(OFFSET), scene);
  camera.setTarget(TARGET);
  camera.fov = 0.54;
  camera.minZ = 10;
  camera.maxZ = 300;

  const fit = scene.onBeforeRenderObservable.add(() => {
    const distance = Math.max(1, ASPECT / scene.getEngine().getAspectRatio(camera) || 1);
    camera.position.copyFrom(OFFSET).scaleInPlace(distance).addInPlace(TARGET);
  });
  root.onDisposeObservable.add(() => {
    fit.remove();
    camera.dispose();
  });

  const level = new Plane(0, 1, 0, -GUN_HEIGHT);
  return ({ x, y }) => {
    const ray = scene.createPickingRay(x, y, null, camera);
    const distance = ray.intersectsPlane(level);
    return distance === null ? undefined : ray.origin.add(ray.direction.scale(distance));
  };
}
