import { Plane, TargetCamera, type TransformNode, Vector3 } from 'babylonjs';
import { lerp, type Vec3 } from 'tickstream/math';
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

/** A close-up is taken from this share of the distance. */
const CLOSE_UP = 0.7;
/** A close-up aims this share of the way to its subject, so that the floor still fills it. */
const LEAN = 0.5;
/** The time in which the camera goes half of the way to a new subject. */
const HALF_LIFE_MS = 120;

/**
 * Looks down on the whole arena, or closely at the spot that `subject` gives. The result finds the
 * spot, at a gun's height, under a point.
 */
export function buildCamera(
  root: TransformNode,
  subject: () => Vec3 | undefined = () => undefined,
): (point: ScreenPoint) => Vec3 | undefined {
  const scene = root.getScene();
  const camera = new TargetCamera('camera', TARGET.add(OFFSET), scene);
  camera.setTarget(TARGET);
  camera.fov = 0.54;
  camera.minZ = 10;
  camera.maxZ = 300;

  const target = TARGET.clone();
  let zoom = 1;
  const fit = scene.onBeforeRenderObservable.add(() => {
    const engine = scene.getEngine();
    const spot = subject();
    const share = 1 - 0.5 ** (engine.getDeltaTime() / HALF_LIFE_MS);
    target.x = lerp(target.x, spot ? LEAN * spot.x : TARGET.x, share);
    target.z = lerp(target.z, spot ? LEAN * spot.z : TARGET.z, share);
    zoom = lerp(zoom, spot ? CLOSE_UP : 1, share);
    const distance = zoom * Math.max(1, ASPECT / engine.getAspectRatio(camera) || 1);
    camera.position.copyFrom(OFFSET).scaleInPlace(distance).addInPlace(target);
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
