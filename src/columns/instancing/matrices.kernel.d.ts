import type { Kernel } from '../memory';

/** Built from assembly/matrices.ts. */
declare const kernel: Kernel<{
  composeRows(blend: number, count: number, matrices: number): void;
}>;
export default kernel;
