import HavokPhysics from '@babylonjs/havok';
import { HavokPlugin, Vector3, type Scene } from 'babylonjs';
import { showNotice, withStage } from './stage';

/** As `withStage`, with Havok enabled. If the set-up fails, the page says why. */
export function withPhysicsStage(play: (scene: Scene) => Promise<void>): void {
  withStage((scene) => {
    HavokPhysics()
      .then(
        (havok) => {
          scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
          return play(scene);
        },
        (cause: unknown) =>
          showNotice(`This demo needs Havok, which did not load: ${String(cause)}`),
      )
      .catch((error: unknown) => showNotice(String(error)));
  });
}
