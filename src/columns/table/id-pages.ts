/** How many ids a page holds. Removing a row changes at most two pages. */
export const IDS_PER_PAGE = 64;

/**
 * A saved copy of a table's ids: those of the live rows, then the free list.
 *
 * Checksums cover the whole free list, so a snapshot must be able to restore all of it. Two rules
 * keep that cheap. A page that is as `createTable` made it is `undefined`, or past the end of the
 * array. And no page is ever written to, so snapshots share the pages that they have in common.
 */
export type IdPages = readonly (Float64Array | undefined)[];

/**
 * The amount that each generation adds to an id. The span is a power of two, so that a mask finds
 * an id's slot.
 */
export function idSpan(capacity: number): number {
  return 1 << (32 - Math.clz32(capacity - 1));
}

/** The id at `position`, which is a live row or a place in the free list. */
export function idInPages(pages: IdPages, position: number, span: number): number {
  return pages[Math.floor(position / IDS_PER_PAGE)]?.[position % IDS_PER_PAGE] ?? span + position;
}

/** All the ids in one array, as a table of that capacity holds them. */
export function joinPages(pages: IdPages, capacity: number): Float64Array {
  const ids = new Float64Array(capacity);
  const span = idSpan(capacity);
  for (let start = 0; start < capacity; start += IDS_PER_PAGE) {
    const page = pages[start / IDS_PER_PAGE];
    const end = Math.min(start + IDS_PER_PAGE, capacity);
    if (page) ids.set(page, start);
    else for (let position = start; position < end; position++) ids[position] = span + position;
  }
  return ids;
}
