import type { Mesh } from '@babylonjs/core';
import { type CrowdOptions, drawCrowd, renderScene } from 'tickstream/babylon';
import { createHeap, createTable, stepTable } from 'tickstream/columns';
import { record, startLoop } from '../../support/loops';
import { type Babylon, createStage } from '../packages';

/** A rendered stage with two meshes and an empty table. The camera is at z = -10. */
export function createCrowdStage(babylon: Babylon) {
  const stage = createStage(babylon);
  const { clock, loop, tick } = startLoop();
  const heap = createHeap({ megabytes: 1 });
  const columns = { r: 'f32', g: 'f32', b: 'f32' } as const;
  const table = createTable(heap, { capacity: 500, pose: true, columns });
  const far = stage.box.clone('far');
  renderScene(loop, stage.scene);

  const draw = (options: CrowdOptions = { mesh: stage.box }) =>
    record(loop.tick$.pipe(stepTable(table), drawCrowd(loop, options)));
  /** The names of the meshes in the latest render. */
  const rendered = () => {
    const { data, length } = stage.scene.getActiveMeshes();
    return data.slice(0, length).map(({ name }) => name);
  };
  /** Picks along z, at this x. */
  const pickAt = (x: number, predicate?: () => boolean) =>
    stage.scene.pickWithRay(
      new babylon.Ray(new babylon.Vector3(x, 0, -10), new babylon.Vector3(0, 0, 1)),
      predicate,
    );
  return { ...stage, far, clock, loop, tick, heap, table, draw, rendered, pickAt };
}

/** The x of each instance that Babylon has been given. */
export function xsOf(mesh: Mesh) {
  const { matrixData } = mesh._thinInstanceDataStorage;
  return Array.from({ length: mesh.thinInstanceCount }, (_, i) => matrixData![16 * i + 12]!);
}
