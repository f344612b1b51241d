import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import type { BodyNode, HavokScene } from '../havok';
import { disposed } from '../observables';
import type { Controller } from './controller';

/** For each controller that has been a character, the wait for the disposal of its latest node. */
const ties = new WeakMap<Controller, Subscription>();

/**
 * Disposes the controller with its node, as Babylon does with a body. The tie outlasts the physics,
 * so a level that disposes its timeline before its meshes leaves no invisible capsule behind.
 */
export function tieToNode(controller: Controller, node: BodyNode, scene: HavokScene): void {
  if (!ties.has(controller)) guardDispose(controller, scene);
  ties.get(controller)?.unsubscribe();
  ties.set(
    controller,
    disposed(node).subscribe(() => controller.dispose()),
  );
}

/**
 * Babylon's `dispose` frees Havok's memory a second time if it is called again, and throws once the
 * scene has no physics engine. With this guard, a game may dispose its things in any order.
 */
function guardDispose(controller: Controller, scene: HavokScene): void {
  let isDisposed = false;
  intercept(controller, 'dispose', (dispose) => {
    if (isDisposed) return;
    isDisposed = true;
    ties.get(controller)?.unsubscribe();
    if (scene.getPhysicsEngine()) dispose();
  });
}
