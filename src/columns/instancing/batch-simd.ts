import { kernelOn } from '../memory';
import { type BatchKernel, RADIUS_MARGIN } from './batch-kernel';
import type { BatchSpace } from './batch-space';
import kernel from './batch.kernel';
import type { ColorChannel } from './color-channels';

// Indexes into the view's floats, as assembly/view.ts reads them. The six planes come first.
const EYE_INDEX = 24;
const RADIUS_INDEX = 27;
const THRESHOLDS_INDEX = 28;
// The colour channels and the kernel's scratch space follow the view.
const CHANNELS_OFFSET_BYTES = 320;
const SCRATCH_OFFSET_BYTES = 384;

/** Passes a batcher's work to assembly/batch.ts. */
export function createSimdKernel(
  memory: WebAssembly.Memory,
  space: BatchSpace,
  channels: readonly ColorChannel[],
): BatchKernel {
  const simd = kernelOn(memory, kernel);
  const { blend, simdAddress: address, rowIds, buckets, counts } = space;
  const view = new Float32Array(memory.buffer, address, CHANNELS_OFFSET_BYTES / 4);
  new Uint32Array(memory.buffer, address + CHANNELS_OFFSET_BYTES, 8).set(
    channels.flatMap((column) => [column.byteOffset, column.BYTES_PER_ELEMENT]),
  );

  return {
    classify(count, { planes, eye, radius, distances, hysteresis }) {
      if (planes) view.set(planes);
      view[EYE_INDEX] = eye.x;
      view[EYE_INDEX + 1] = eye.y;
      view[EYE_INDEX + 2] = eye.z;
      view[RADIUS_INDEX] = radius * RADIUS_MARGIN;
      const thresholds = Math.min(distances.length, counts.length / 2 - 1);
      for (let i = 0; i < thresholds; i++) {
        view[THRESHOLDS_INDEX + i * 3] = distances[i]!;
        view[THRESHOLDS_INDEX + i * 3 + 1] = distances[i]! * (1 - hysteresis);
        view[THRESHOLDS_INDEX + i * 3 + 2] = distances[i]! * (1 + hysteresis);
      }
      // prettier-ignore
      simd.classify(
        blend.address, count, address, planes ? 6 : 0, thresholds,
        rowIds.byteOffset, space.slotMask, space.lastIds.byteOffset, space.lastLevels.byteOffset,
        buckets.byteOffset, counts.byteOffset, space.bounds.byteOffset, address + SCRATCH_OFFSET_BYTES,
      );
    },

    gather(count) {
      // prettier-ignore
      simd.gather(
        blend.address, count, buckets.byteOffset, space.cursors.byteOffset, space.instanceCapacity,
        rowIds.byteOffset, address + CHANNELS_OFFSET_BYTES,
        space.matrices.byteOffset, space.ids.byteOffset, space.colors?.byteOffset ?? 0,
      );
    },
  };
}
