import type { PhysicsEngineV2, PhysicsRaycastResult, Scene, Vector3 } from 'babylonjs';
import { HERO_GROUP } from '../rules/hero';

/** Finds the first body on a line. Heroes do not count. */
export function castRay(scene: Scene, from: Vector3, to: Vector3): PhysicsRaycastResult {
  const engine = scene.getPhysicsEngine() as PhysicsEngineV2;
  return engine.raycast(from, to, { collideWith: ~HERO_GROUP });
}
