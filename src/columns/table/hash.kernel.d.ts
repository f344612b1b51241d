import type { Kernel } from '../memory';

/** Built from assembly/hash.ts. */
declare const kernel: Kernel<{
  /** The hash comes back signed. */
  hashRun(start: number, length: number, seed: number): number;
}>;
export default kernel;
