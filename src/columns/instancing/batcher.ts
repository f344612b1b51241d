import { fail, requireOneOf } from '../../internal/validate';
import type { Table } from '../table';
import type { BatchView } from './batch-kernel';
import { createScalarKernel } from './batch-scalar';
import { createSimdKernel } from './batch-simd';
import { BatchSpace } from './batch-space';
import { readColorChannels } from './color-channels';
import { MAX_DISTANCES } from './levels';
import { requirePoseTable } from './pose-blend';

/** Blends, culls and sorts a table's rows into a batch for each level of detail. */
export interface Batcher {
  /** Whether the batcher runs in WebAssembly SIMD. */
  readonly simd: boolean;
  /**
   * Fills the batches for one frame, and returns the same array of the same batches each time.
   * Throws once the batcher or its table is disposed.
   */
  run(view: BatchView): readonly Batch[];
  /** Returns the batcher's space to the heap. */
  dispose(): void;
}

export interface BatcherOptions {
  /**
   * How many levels of detail have a mesh, from 1 to 16. The last mesh also draws all further
   * levels.
   */
  readonly levels: number;
  /**
   * The columns of red, green, blue and, if there is a fourth, alpha: `f32` from 0 to 1, or `u8`
   * from 0 to 255. `true` means `r`, `g`, `b`, and `a` if the table has it.
   */
  readonly color: boolean | readonly string[];
  /** `false` forces the JavaScript kernels. `true` uses SIMD if the heap has it. */
  readonly simd: boolean;
}

/**
 * The instances of one level of detail: first the unmirrored, then the mirrored, each in row order.
 * The arrays are views into the heap that start at the batch's first instance. They may have room
 * for more than `count` instances, and always have room for one.
 *
 * The levels share one range of memory. When a level outgrows its part, `run` replaces the views of
 * every level. That is rare, and never happens with a single level. To detect it, compare
 * `matrices` by identity.
 */
export interface Batch {
  readonly count: number;
  /** How many of the instances have a scale that mirrors them. */
  readonly mirrored: number;
  /** The world matrices, 16 numbers per instance. */
  readonly matrices: Float32Array;
  /** Red, green, blue and alpha for each instance. */
  readonly colors: Float32Array | undefined;
  /** The id of each instance's row. */
  readonly ids: Float64Array;
  /**
   * The least x, y and z of the instances' bounding spheres, then the greatest. Zeros for an empty
   * batch.
   */
  readonly bounds: Float32Array;
}

/** A batch, with the index of its first instance in the shared arrays. */
type MutableBatch = { -readonly [Key in keyof Batch]: Batch[Key] } & { start: number };

const MAX_LEVELS = MAX_DISTANCES + 1;

/** @param call - The public call that errors name. */
export function createBatcher(call: string, table: Table, options: BatcherOptions): Batcher {
  const columnTable = requirePoseTable(call, table);
  const { levels, color, simd } = options;
  if (!(Number.isInteger(levels) && levels >= 1 && levels <= MAX_LEVELS)) {
    fail(call, 'the number of levels', `from 1 to ${MAX_LEVELS}`, levels);
  }
  requireOneOf(call, 'simd', simd, [true, false]);
  const channels = readColorChannels(call, columnTable, color);

  const memory = simd ? columnTable.heap.memory : undefined;
  const space = new BatchSpace(call, columnTable, levels, channels.length > 0);
  const kernel = memory
    ? createSimdKernel(memory, space, channels)
    : createScalarKernel(space, channels);
  const { counts, cursors, bounds, matrices, colors, ids } = space;
  const batches = Array.from({ length: levels }, (): MutableBatch => {
    return { start: 0, count: 0, mirrored: 0, matrices, colors, ids, bounds: new Float32Array(6) };
  });
  partitionInstances(space, batches);
  let disposed = false;

  return {
    simd: memory !== undefined,

    run(view) {
      if (disposed) throw new Error(`${call}: the batcher has been disposed`);
      columnTable.requireLive(call);
      space.blend.setAlpha(view.alpha);
      counts.fill(0);
      for (let at = 0; at < bounds.length; at++) bounds[at] = at & 4 ? -Infinity : Infinity;
      kernel.classify(columnTable.count, view);

      for (let level = 0; level < levels; level++) {
        if (countOf(counts, level) > batches[level]!.ids.length) partitionInstances(space, batches);
      }
      for (let level = 0; level < levels; level++) {
        const batch = batches[level]!;
        cursors[level * 2] = batch.start;
        cursors[level * 2 + 1] = batch.start + counts[level * 2]!;
        batch.count = countOf(counts, level);
        batch.mirrored = counts[level * 2 + 1]!;
        copyBox(bounds, level * 8, batch.bounds);
      }
      kernel.gather(columnTable.count);
      return batches;
    },

    dispose() {
      disposed = true;
      space.block.release();
    },
  };
}

/** The instances in both of a level's buckets. */
function countOf(counts: Uint32Array, level: number): number {
  return counts[level * 2]! + counts[level * 2 + 1]!;
}

/**
 * Divides the shared arrays among the levels. Each level gets its count, and an equal share of the
 * spare room.
 */
function partitionInstances(
  { instanceCapacity, counts, matrices, colors, ids }: BatchSpace,
  batches: MutableBatch[],
): void {
  const spare = Math.floor(
    counts.reduce((left, count) => left - count, instanceCapacity) / batches.length,
  );
  let start = 0;
  for (const [level, batch] of batches.entries()) {
    const end = start + countOf(counts, level) + spare;
    batch.start = start;
    batch.matrices = matrices.subarray(start * 16, end * 16);
    batch.colors = colors?.subarray(start * 4, end * 4);
    batch.ids = ids.subarray(start, end);
    start = end;
  }
}

function copyBox(boxes: Float32Array, at: number, out: Float32Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const isEmpty = boxes[at + axis]! > boxes[at + 4 + axis]!;
    out[axis] = isEmpty ? 0 : boxes[at + axis]!;
    out[axis + 3] = isEmpty ? 0 : boxes[at + 4 + axis]!;
  }
}
