import type { Kernel } from '../memory';

/** Built from assembly/batch.ts. */
// prettier-ignore
declare const kernel: Kernel<{
  classify(
    blend: number, count: number, view: number, planes: number, thresholds: number,
    ids: number, slotMask: number, lastIds: number, lastLevels: number,
    buckets: number, counts: number, bounds: number, scratch: number,
  ): void;
  gather(
    blend: number, count: number, buckets: number, cursors: number, spare: number,
    ids: number, channels: number, matrices: number, outIds: number, colors: number,
  ): void;
}>;
export default kernel;
