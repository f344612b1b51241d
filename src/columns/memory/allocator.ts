/** Blocks start on a cache line, so that threads working on different blocks never share a line. */
export const ALIGNMENT_BYTES = 64;

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

interface Gap {
  start: number;
  end: number;
}

/** A first-fit allocator over a range of offsets. */
export class Allocator {
  /** The free ranges, in order of address. No two gaps touch. */
  readonly #gaps: Gap[];

  constructor(size: number) {
    this.#gaps = [{ start: 0, end: size }];
  }

  get free(): number {
    return this.#gaps.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  get largestGap(): number {
    return this.#gaps.reduce((largest, { start, end }) => Math.max(largest, end - start), 0);
  }

  /** Reserves `length` bytes and returns their offset, or `undefined` if no gap is that long. */
  allocate(length: number): number | undefined {
    const index = this.#gaps.findIndex(({ start, end }) => end - start >= length);
    const gap = this.#gaps[index];
    if (!gap) return undefined;

    const offset = gap.start;
    gap.start += length;
    if (gap.start === gap.end) this.#gaps.splice(index, 1);
    return offset;
  }

  /** Frees a range that `allocate` returned, and merges it with the gaps on either side. */
  release(offset: number, length: number): void {
    const gaps = this.#gaps;
    const gap = { start: offset, end: offset + length };
    let index = gaps.findIndex(({ start }) => start > offset);
    if (index < 0) index = gaps.length;

    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0]!.end;
    const before = gaps[index - 1];
    if (before?.end === gap.start) before.end = gap.end;
    else gaps.splice(index, 0, gap);
  }
}
