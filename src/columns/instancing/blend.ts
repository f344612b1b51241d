import {
  type Columns,
  POSE_NAMES,
  type PoseSchema,
  requireTable,
  type ColumnTable,
} from '../table';
import { ARC_TERMS, fitArc } from './arc';

/** Room for a `Blend` in the heap. */
export const BLEND_BYTES = 128;

/**
 * What a kernel needs to blend a table's poses. assembly/blend.ts reads it from the heap:
 *
 *     | addresses of the 10 columns | of the 10 previous ones | weight | the arc's terms |
 */
export class Blend {
  readonly current: Columns<PoseSchema>;
  readonly previous: Columns<PoseSchema>;
  /** Both as one array: pose columns are `stride` apart, and the previous ones `toPrevious` on. */
  readonly poses: Float32Array;
  readonly stride: number;
  readonly toPrevious: number;
  /** One number: how far to go back from the current pose, which is exact at an alpha of 1. */
  readonly weight: Float32Array;
  readonly arc: Float32Array;

  constructor(
    table: ColumnTable,
    readonly address: number,
  ) {
    const { buffer } = table.heap;
    this.current = table.columns as Columns<PoseSchema>;
    this.previous = table.previous!;
    const start = this.current.x.byteOffset;
    this.stride = (this.current.y.byteOffset - start) >> 2;
    this.toPrevious = (this.previous.x.byteOffset - start) >> 2;
    this.poses = new Float32Array(buffer, start, this.toPrevious + POSE_NAMES.length * this.stride);

    const addresses = [this.current, this.previous].flatMap((pose) =>
      POSE_NAMES.map((name) => pose[name].byteOffset),
    );
    new Uint32Array(buffer, address, addresses.length).set(addresses);
    this.weight = new Float32Array(buffer, address + addresses.length * 4, 1);
    this.arc = new Float32Array(buffer, this.weight.byteOffset + 4, ARC_TERMS);
  }

  setAlpha(alpha: number): void {
    this.weight[0] = 1 - alpha;
    fitArc(1 - alpha, this.arc);
  }
}

export function requirePoseTable(call: string, table: unknown): ColumnTable {
  const node = requireTable(call, table);
  if (node.previous) return node;
  throw new TypeError(`${call}: the table has no poses. Give createTable the option pose: true`);
}
