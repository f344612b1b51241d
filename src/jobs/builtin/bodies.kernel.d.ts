import type { Kernel } from '../../columns/memory';

/**
 * A kernel's parameters: a range of rows, a multiple of four long, then settings and column
 * addresses.
 */
type RowKernel = (from: number, to: number, ...rest: number[]) => void;

export type BodyKernels = Record<'move' | 'predict' | 'turn', RowKernel>;

/** Built from assembly/bodies.ts. */
declare const kernel: Kernel<BodyKernels>;
export default kernel;
