import { concatWith, defer, EMPTY, filter, map, merge, NEVER, Observable } from 'rxjs';
import { type OperatorFunction, takeUntil, takeWhile, tap } from 'rxjs';
import { isBackgroundFrame } from '../../internal/util';
import { fail } from '../../internal/validate';
import { ColumnTable, type PoseTable } from '../../columns/table';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { interpolate } from '../../loop/operators';
import { disposed } from '../observables';
import { type CrowdOptions, readCrowdOptions, requireNoSnapshot } from './config';
import { Crowd, type CrowdFrame } from './crowd';

/** A table, and how far to go from its previous poses to its current ones. */
interface TableBlend {
  readonly table: ColumnTable;
  readonly alpha: number;
}

/**
 * Draws a table as thin instances, and emits a report on each frame. The source emits the table on
 * ticks. In the slot 'drawCrowd', just before 'render', the operator blends the poses, culls the
 * rows that the camera cannot see, and sorts the rest by distance into one draw call for each
 * level.
 *
 *     the row's x, on ticks        0       10      20
 *     frames                       |   |   |   |   |   |   |
 *     drawCrowd(world, { mesh })   0   0   0   5   10  15  20
 *
 * The operator takes over the meshes while subscribed, and restores them afterwards. The last table
 * stays on screen after its source completes, so `of(trees)` is a crowd that never moves. The
 * stream completes when the table, one of the meshes or the time source is disposed.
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
  const node = requireTimeSource('drawCrowd', time);
  const config = readCrowdOptions(options);
  requireNoSnapshot(config);
  const meshes = config.meshes.filter((mesh) => mesh !== null);

  // The kernel does the blending, so all that is left to interpolate is the blend factor.
  const onFrames = interpolate<TableBlend>(time, (_, { table }, alpha) => ({ table, alpha }), {
    name: 'drawCrowd',
    phase: 'draw',
    before: 'render',
    teleport: (from, to) => from.table !== to.table,
  });

  return (tables) =>
    new Observable((subscriber) => {
      if (meshes.some((mesh) => mesh.isDisposed())) return subscriber.complete();
      const crowd = new Crowd(config, subscriber);
      let hasTable = false;
      return tables
        .pipe(
          map((table) => ({ table: readTable(table), alpha: 1 })),
          tap(() => (hasTable = true)),
          concatWith(defer(() => (hasTable ? NEVER : EMPTY))),
          onFrames,
          takeWhile(({ table }) => !table.disposed),
          filter(() => !isBackgroundFrame()),
          map(({ table, alpha }) => crowd.draw(table, alpha, node.counter.index)),
          takeUntil(merge(...meshes.map(disposed))),
        )
        .subscribe(subscriber);
    });
}

/** A disposed table is not an error: it ends the crowd on the next frame. */
function readTable(value: unknown): ColumnTable {
  if (value instanceof ColumnTable) return value;
  return fail('drawCrowd', 'table', 'a table from createTable', value);
}
