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
  /** Whether it runs in WebAssembly SIMD. */
  readonly simd: boolean;
  /** The same array of the same batches each time. It throws once it or its table is disposed. */
  run(view: BatchView): readonly Batch[];
  /** Gives its space back to the heap. */
  dispose(): void;
}

export interface BatcherOptions {
  /** How many meshes there are, from 1 to 16. The last one also draws all levels beyond it. */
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
 * The instances of one level: those that are not mirrored and then those that are, each in row order.
 * The arrays are views into the heap that start at the batch's first instance and have room for more
 * than `count`, and always for at least one.
 *
 * The levels share one run of memory, so when one outgrows its part, `run` replaces the views of
 * all. That is rare, and never happens with one level: compare `matrices` by identity to tell.
 */
export interface Batch {
  readonly count: number;
  /** How many of them have a scale that mirrors them. */
  readonly mirrored: number;
  /** 16 numbers an instance. */
  readonly matrices: Float32Array;
  /** Red, green, blue and alpha for each instance. */
  readonly colors: Float32Array | undefined;
  /** The id of each instance's row. */
  readonly ids: Float64Array;
  /** The least x, y and z of the instances' spheres, then the greatest. Zeros if there are none. */
  readonly bounds: Float32Array;
}

/** A batch, and where its part of the shared room starts. */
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

/** Gives each level room for its count, and an equal share of what is left. */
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
