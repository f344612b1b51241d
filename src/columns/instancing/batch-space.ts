import { ALIGNMENT_BYTES, type Block, roundUp } from '../memory';
import { type ColumnTable, idSpan } from '../table';
import { POSE_BLEND_BYTES, PoseBlend } from './pose-blend';

/** The space for the SIMD kernel's view, colour channels and scratch values. */
const SIMD_BYTES = 512;

/** All of a batcher's arrays, allocated from the table's heap as one block. */
export class BatchSpace {
  readonly block: Block;
  readonly blend: PoseBlend;
  readonly simdAddress: number;
  /** The table's own ids, by row. */
  readonly rowIds: Float64Array;
  /** The mask that gives an id's slot. An id's row can change, but its slot cannot. */
  readonly slotMask: number;

  /** By slot: the id that was last drawn, and its level, for hysteresis. */
  readonly lastIds: Float64Array;
  readonly lastLevels: Uint8Array;
  /** By row: the row's bucket in this frame, or `HIDDEN`. */
  readonly buckets: Uint8Array;

  /** By bucket: the number of instances, and the index for the next instance. */
  readonly counts: Uint32Array;
  readonly cursors: Uint32Array;
  /** By level: a bounding box, as the min corner and the max corner, each padded to four floats. */
  readonly bounds: Float32Array;

  /**
   * How many instances the levels share. One spare instance follows, where the SIMD kernel writes
   * hidden rows.
   */
  readonly instanceCapacity: number;
  readonly matrices: Float32Array;
  readonly colors: Float32Array | undefined;
  readonly ids: Float64Array;

  constructor(call: string, table: ColumnTable, levels: number, colored: boolean) {
    const { heap, layout, capacity } = table;
    const { buffer } = heap;
    // With a quarter to spare, counts can drift a long way before the levels have to move.
    this.instanceCapacity = levels === 1 ? capacity : capacity + (capacity >> 2) + levels;
    const instances = this.instanceCapacity + 1;
    const slots = levels === 1 ? 0 : capacity;

    let end = 0;
    const reserve = (bytes: number): number => {
      const start = end;
      end += roundUp(bytes, ALIGNMENT_BYTES);
      return start;
    };
    const blend = reserve(POSE_BLEND_BYTES);
    const simd = reserve(SIMD_BYTES);
    const lastIds = reserve(slots * 8);
    const lastLevels = reserve(slots);
    const buckets = reserve(layout.rows);
    const counts = reserve(levels * 8);
    const cursors = reserve(levels * 8);
    const bounds = reserve(levels * 32);
    const colors = reserve(colored ? instances * 16 : 0);
    const ids = reserve(instances * 8);
    const matrices = reserve(instances * 64);

    this.block = heap.allocate(call, end);
    const { offset } = this.block;
    this.blend = new PoseBlend(table, offset + blend);
    this.simdAddress = offset + simd;
    this.rowIds = new Float64Array(buffer, table.offset + layout.ids.offset, capacity);
    this.slotMask = idSpan(capacity) - 1;
    this.lastIds = new Float64Array(buffer, offset + lastIds, slots);
    this.lastLevels = new Uint8Array(buffer, offset + lastLevels, slots);
    this.buckets = new Uint8Array(buffer, offset + buckets, layout.rows);
    this.counts = new Uint32Array(buffer, offset + counts, levels * 2);
    this.cursors = new Uint32Array(buffer, offset + cursors, levels * 2);
    this.bounds = new Float32Array(buffer, offset + bounds, levels * 8);
    this.colors = colored ? new Float32Array(buffer, offset + colors, instances * 4) : undefined;
    this.ids = new Float64Array(buffer, offset + ids, instances);
    this.matrices = new Float32Array(buffer, offset + matrices, instances * 16);
  }
}
