import {
  type Columns,
  type ColumnTable,
  POSE_NAMES,
  type PoseSchema,
  requireTable,
} from '../table';

/** The terms of the polynomial. With five, a matrix is within 1e-4 of a slerp's. */
const ARC_TERMS = 5;

/** Room for a `Blend` in the heap. */
export const POSE_BLEND_BYTES = 128;

/**
 * What a kernel needs to blend a table's poses. assembly/blend.ts reads it from the heap:
 *
 *     | addresses of the 10 columns | of the 10 previous ones | weight | the arc's terms |
 */
export class PoseBlend {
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
  const columnTable = requireTable(call, table);
  if (columnTable.previous) return columnTable;
  throw new TypeError(`${call}: the table has no poses. Give createTable the option pose: true`);
}

/** Chebyshev's points between cosines of 0 and 1, which spread the error evenly. */
const COSINES = /* @__PURE__ */ Float64Array.from(
  { length: ARC_TERMS },
  (_, index) => (1 + Math.cos(((index + 0.5) * Math.PI) / ARC_TERMS)) / 2,
);

const terms = /* @__PURE__ */ new Float64Array(ARC_TERMS);

/**
 * A straight blend of two rotations passes through the same points as a slerp, only at other times.
 * The weight that lands where a slerp by `weight` does depends on nothing but the cosine between
 * them, so it is fitted once a frame, and a row then needs no trigonometry.
 *
 * @param out - Gets the polynomial in that cosine, lowest power first.
 */
function fitArc(weight: number, out: Float32Array): void {
  for (let i = 0; i < ARC_TERMS; i++) {
    const angle = Math.acos(COSINES[i]!);
    const part = Math.sin(weight * angle);
    terms[i] = part / (part + Math.sin((1 - weight) * angle));
  }
  // Newton's divided differences, then his form multiplied out.
  for (let order = 1; order < ARC_TERMS; order++) {
    for (let i = ARC_TERMS - 1; i >= order; i--) {
      terms[i] = (terms[i]! - terms[i - 1]!) / (COSINES[i]! - COSINES[i - order]!);
    }
  }
  for (let point = ARC_TERMS - 2; point >= 0; point--) {
    for (let i = point; i < ARC_TERMS - 1; i++) terms[i]! -= COSINES[point]! * terms[i + 1]!;
  }
  out.set(terms);
}
