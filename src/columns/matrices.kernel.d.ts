import type { Kernel } from './kernel';

/** Built from assembly/matrices.ts. */
declare const kernel: Kernel<{
  composeRows(blend: number, count: number, matrices: number): void;
}>;
export default kernel;
