import type { CrowdPlan } from './crowd-options';

/**
 * Refuses a crowd that WebGPU's snapshot rendering cannot show. A snapshot replays recorded draw
 * calls with their instance counts, and culling and levels of detail change those in every frame.
 */
export function requireNoSnapshot({ scene, cull, meshes }: CrowdPlan): void {
  if (!scene.getEngine().snapshotRendering || (!cull && meshes.length === 1)) return;
  throw new Error(
    'drawCrowd: engine.snapshotRendering replays a fixed number of instances, so it cannot show a ' +
      'crowd that is culled or has levels. Turn it off, or give drawCrowd one mesh and cull: false',
  );
}
