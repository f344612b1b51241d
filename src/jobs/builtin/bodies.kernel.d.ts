import type { Kernel } from '../../columns/memory';

/** Takes rows, in a multiple of four, then settings and the addresses of columns. */
type OverRows = (from: number, to: number, ...rest: number[]) => void;

/** Built from assembly/bodies.ts. */
declare const kernel: Kernel<Record<'move' | 'predict' | 'turn', OverRows>>;
export default kernel;
