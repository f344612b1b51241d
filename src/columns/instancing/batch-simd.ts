import { kernelOn } from '../memory';
import { type BatchKernel, RADIUS_MARGIN } from './batch-kernel';
import type { BatchSpace } from './batch-space';
import type { Channel } from './color-channels';
import kernel from './batch.kernel';

// The view, in floats, as assembly/view.ts reads it: six planes, and then these.
const EYE = 24;
const RADIUS = 27;
const LINES = 28;
// What follows the view, in bytes.
const CHANNELS = 320;
const SCRATCH = 384;

/** Passes a batcher's work to assembly/batch.ts. */
export function createSimdKernel(
  memory: WebAssembly.Memory,
  space: BatchSpace,
  channels: readonly Channel[],
): BatchKernel {
  const simd = kernelOn(memory, kernel);
  const { blend, simdAddress: address, rowIds, buckets, counts } = space;
  const view = new Float32Array(memory.buffer, address, CHANNELS / 4);
  new Uint32Array(memory.buffer, address + CHANNELS, 8).set(
    channels.flatMap((column) => [column.byteOffset, column.BYTES_PER_ELEMENT]),
  );

  return {
    classify(count, { planes, eye, radius, distances, hysteresis }) {
      if (planes) view.set(planes);
      view[EYE] = eye.x;
      view[EYE + 1] = eye.y;
      view[EYE + 2] = eye.z;
      view[RADIUS] = radius * RADIUS_MARGIN;
      const lines = Math.min(distances.length, counts.length / 2 - 1);
      for (let line = 0; line < lines; line++) {
        view[LINES + line * 3] = distances[line]!;
        view[LINES + line * 3 + 1] = distances[line]! * (1 - hysteresis);
        view[LINES + line * 3 + 2] = distances[line]! * (1 + hysteresis);
      }
      // prettier-ignore
      simd.classify(
        blend.address, count, address, planes ? 6 : 0, lines,
        rowIds.byteOffset, space.slotMask, space.lastIds.byteOffset, space.lastLevels.byteOffset,
        buckets.byteOffset, counts.byteOffset, space.bounds.byteOffset, address + SCRATCH,
      );
    },

    gather(count) {
      // prettier-ignore
      simd.gather(
        blend.address, count, buckets.byteOffset, space.cursors.byteOffset, space.room,
        rowIds.byteOffset, address + CHANNELS,
        space.matrices.byteOffset, space.ids.byteOffset, space.colors?.byteOffset ?? 0,
      );
    },
  };
}
