import type { Columns } from './schema';

/** The parts that a table and a snapshot have in common. */
interface Rows {
  readonly count: number;
  readonly columns: Columns;
}

interface LiveBytes {
  readonly count: number;
  readonly runs: readonly Uint8Array[];
}

const liveBytesCache = /* @__PURE__ */ new WeakMap<Columns, LiveBytes>();

/**
 * Returns a view of the bytes of each column's live rows, in order of name. The views are cached
 * until the count changes.
 */
export function liveBytes({ count, columns }: Rows): readonly Uint8Array[] {
  const cached = liveBytesCache.get(columns);
  if (cached?.count === count) return cached.runs;
  const runs = Object.keys(columns)
    .sort()
    .map((name) => {
      const { buffer, byteOffset, BYTES_PER_ELEMENT } = columns[name]!;
      return new Uint8Array(buffer, byteOffset, count * BYTES_PER_ELEMENT);
    });
  liveBytesCache.set(columns, { count, runs });
  return runs;
}

/** Copies the live rows between two tables with the same columns and the same count. */
export function copyRows(from: Rows, to: Rows): void {
  const source = liveBytes(from);
  const target = liveBytes(to);
  for (let i = 0; i < source.length; i++) target[i]!.set(source[i]!);
}
