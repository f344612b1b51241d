import {
  type Columns,
  type ColumnTable,
  POSE_NAMES,
  type PoseSchema,
  requireTable,
} from '../table';

/**
 * The number of terms in `fitArc`'s polynomial. With five, a matrix is within 1e-4 of a slerp's.
 */
const ARC_TERMS = 5;

/**
 * The space that a `PoseBlend` takes in the heap: 128 bytes of parameters, and then the scratch
 * space of assembly/rotation.ts, which is 32 rows of 20 bytes.
 */
export const POSE_BLEND_BYTES = 768;

/**
 * The parameters with which a kernel blends a table's poses. assembly/blend.ts reads them from the
 * heap:
 *
 *     | addresses of the 10 columns | of the 10 previous ones | weight | the arc's terms |
 */
export class PoseBlend {
  readonly current: Columns<PoseSchema>;
  readonly previous: Columns<PoseSchema>;
  /**
   * The current and previous poses as one array. Columns are `stride` floats apart, and each
   * previous column lies `toPrevious` floats after its current column.
   */
  readonly poses: Float32Array;
  readonly stride: number;
  readonly toPrevious: number;
  /**
   * A single float, `1 - alpha`: the weight of the previous pose. Blending back from the current
   * pose is exact at an alpha of 1.
   */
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
 * Fits a polynomial that corrects a linear blend of two rotations to match a slerp by `weight`.
 *
 * A linear blend passes through the same rotations as a slerp, but at other weights. The corrected
 * weight depends only on the cosine between the two rotations. So the fit is made once per frame,
 * and a row needs no trigonometry.
 *
 * @param out - Receives the coefficients of the polynomial in that cosine, lowest power first.
 */
function fitArc(weight: number, out: Float32Array): void {
  for (let i = 0; i < ARC_TERMS; i++) {
    const angle = Math.acos(COSINES[i]!);
    const part = Math.sin(weight * angle);
    terms[i] = part / (part + Math.sin((1 - weight) * angle));
  }
  // Computes Newton's divided differences, and then expands the Newton form into coefficients.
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
