import { map, merge, Observable, type OperatorFunction, takeUntil, takeWhile } from 'rxjs';
import { type PoseTable, requireTable, type TableNode } from '../columns/table';
import { interpolate, requireTimeSource, type TimeSource } from '../loop';
import { Crowd } from './crowd';
import { readCrowdOptions } from './crowd-options';
import type { CrowdFrame, CrowdOptions } from './crowd-types';
import { disposed } from './disposed';

/** A table, and how far to go from its previous poses to its current ones. */
interface Moment {
  readonly table: TableNode;
  readonly alpha: number;
}

/**
 * A table on ticks in, thin instances on screen, and a report of each frame out. Just before
 * 'render' it blends the poses, leaves out rows that the camera cannot see, and sorts the rest by
 * distance into one draw call for each level.
 *
 *     the row's x, on ticks        0       10      20
 *     frames                       |   |   |   |   |   |   |
 *     drawCrowd(world, { mesh })   0   0   0   5   10  15  20
 *
 * It borrows the meshes while subscribed, and gives them back as they were. It completes with its
 * source, or when the table or one of the meshes is disposed.
 *
 * @example
 * world.tick$
 *   .pipe(stepTable(birds, fly), drawCrowd(world, { levels: [near, far], color: true }))
 *   .subscribe(({ drawn }) => show(drawn));
 */
export function drawCrowd(
  time: TimeSource,
  options: CrowdOptions,
): OperatorFunction<PoseTable, CrowdFrame> {
  requireTimeSource('drawCrowd', time);
  const plan = readCrowdOptions(options);
  const meshes = plan.meshes.filter((mesh) => mesh !== null);

  // The kernel does the blending, so all that is left to interpolate is how far.
  const onFrames = interpolate<Moment>(time, (_, { table }, alpha) => ({ table, alpha }), {
    phase: 'draw',
    before: 'render',
    teleport: (from, to) => from.table !== to.table,
  });

  return (tables) =>
    new Observable((subscriber) => {
      if (meshes.some((mesh) => mesh.isDisposed())) return subscriber.complete();
      const crowd = new Crowd(plan, subscriber);
      return tables
        .pipe(
          map((table) => ({ table: requireTable('drawCrowd', table), alpha: 1 })),
          onFrames,
          takeWhile(({ table }) => !table.disposed),
          map(({ table, alpha }) => crowd.draw(table, alpha)),
          takeUntil(merge(...meshes.map(disposed))),
        )
        .subscribe(subscriber);
    });
}
