import { defer, finalize, map, type OperatorFunction, takeWhile } from 'rxjs';
import { fail } from '../../internal/validate';
import { kernelOn } from '../memory';
import type { PoseTable } from '../table';
import { composeRows } from './compose-scalar';
import { LastMove } from './last-move';
import kernel from './matrices.kernel';
import { POSE_BLEND_BYTES, PoseBlend, requirePoseTable } from './pose-blend';

const CALL = 'composeMatrices';
/** Two alphas that are this close differ only by rounding. */
const ALPHA_EPSILON = 1e-9;

/**
 * Turns frames into a table's matrices, for a renderer of your own. On each frame, the operator
 * blends every row from its previous pose by `alpha`, and emits 16 numbers per row, in row order.
 *
 *     alpha                     0     0.5   1       (x went from 10 to 20)
 *     composeMatrices(table)    m     m     m
 *       m[12]                   10    15    20
 *
 * The layout is that of WebGL, Babylon and three.js. The array is a view into the heap: the next
 * frame overwrites it, and its space is freed when the subscription ends.
 *
 * The output completes once the table is disposed. With a timeline's frames as the source, the
 * table is held still through ticks that do not step it.
 */
export function composeMatrices(
  table: PoseTable,
): OperatorFunction<{ readonly alpha: number; readonly delta?: number }, Float32Array> {
  const columnTable = requirePoseTable(CALL, table);
  const { heap, layout } = columnTable;

  return (frames) =>
    defer(() => {
      columnTable.requireLive(CALL);
      const simd = heap.memory && kernelOn(heap.memory, kernel);
      const block = heap.allocate(CALL, POSE_BLEND_BYTES + layout.rows * 64);
      const blend = new PoseBlend(columnTable, block.offset);
      const address = block.offset + POSE_BLEND_BYTES;
      let matrices = new Float32Array(heap.buffer, address, 0);
      const lastMove = new LastMove(columnTable);
      let lastAlpha = 0;

      return frames.pipe(
        takeWhile(() => !columnTable.disposed),
        map(({ alpha, delta }) => {
          if (!(alpha >= 0 && alpha <= 1)) fail(CALL, 'alpha', 'a number from 0 to 1', alpha);
          const { count } = columnTable;
          if (matrices.length !== count * 16) {
            matrices = new Float32Array(heap.buffer, address, count * 16);
          }
          // Between two ticks, alpha rises whenever time passes.
          const hasTicked =
            delta !== undefined && alpha < lastAlpha + (delta > 0 ? ALPHA_EPSILON : -ALPHA_EPSILON);
          lastAlpha = alpha;
          blend.setAlpha(lastMove.alphaFor(alpha, hasTicked));
          if (simd) simd.composeRows(blend.address, count, address);
          else composeRows(blend, count, matrices);
          return matrices;
        }),
        finalize(() => block.release()),
      );
    });
}
