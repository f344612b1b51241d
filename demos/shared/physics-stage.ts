import HavokPhysics from '@babylonjs/havok';
import { HavokPlugin, Vector3, type Scene } from 'babylonjs';
import { showNotice, withStage } from './stage';

/** As `withStage`, with Havok enabled. */
export function withPhysicsStage(play: (scene: Scene) => void): void {
  withStage((scene) => {
    void HavokPhysics().then(
      (havok) => {
        scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
        play(scene);
      },
      (cause: unknown) => showNotice(`This demo needs Havok, which did not load: ${String(cause)}`),
    );
  });
}
