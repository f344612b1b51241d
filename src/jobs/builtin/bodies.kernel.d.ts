import type { Kernel } from '../../columns/memory';

/**
 * A kernel's parameters: a range of rows, a multiple of four long, then settings and column
 * addresses.
 */
type RowKernel = (from: number, to: number, ...rest: number[]) => void;

/** Built from assembly/bodies.ts. */
declare const kernel: Kernel<Record<'move' | 'predict' | 'turn', RowKernel>>;
export default kernel;
