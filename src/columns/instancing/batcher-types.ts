import type { Levels } from './levels';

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

/** What one frame sees. `distances` and `hysteresis` are as `readLevels` returns them. */
export interface BatchView extends Levels {
  /** From 0 to 1. */
  readonly alpha: number;
  /** Six planes as Babylon has them: a unit normal that points inwards, then `d`. Or no culling. */
  readonly planes: Float32Array | undefined;
  readonly eye: { readonly x: number; readonly y: number; readonly z: number };
  /** Of a sphere about the mesh's origin that holds its bounding box, before scaling. */
  readonly radius: number;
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

/** Blends, culls and sorts a table's rows into a batch for each level of detail. */
export interface Batcher {
  /** Whether it runs in WebAssembly SIMD. */
  readonly simd: boolean;
  /** The same array of the same batches each time. It throws once it or its table is disposed. */
  run(view: BatchView): readonly Batch[];
  /** Gives its space back to the heap. */
  dispose(): void;
}
