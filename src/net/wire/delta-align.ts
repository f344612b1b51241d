/** For each part of the next list, its place in the base, or `NEW`. The places only rise. */
export type Sources = number[];

export const NEW = -1;

/** Pairs as many labels as can keep their order. A label that the base repeats is never paired. */
export function alignLabels(base: readonly unknown[], next: readonly unknown[]): Sources {
  const places = new Map<unknown, number>();
  base.forEach((label, place) => places.set(label, places.has(label) ? NEW : place));
  return longestIncreasingRun(next.map((label) => places.get(label) ?? NEW));
}

/** Pairs the elements of two lists, given as labels. An element may have changed its label. */
export function alignElements(base: readonly unknown[], next: readonly unknown[]): Sources {
  const inPlace = next.map((_, index) => (index < base.length ? index : NEW));
  const hasMoved = (label: unknown, index: number): boolean =>
    label !== base[index] && next[index + 1] !== base[index + 1];
  if (base.length === next.length && !next.some(hasMoved)) return inPlace;

  const aligned = alignLabels(base, next);
  let [from, to] = [0, 0];
  for (let index = 0; index <= next.length; index++) {
    const source = aligned[index] ?? base.length;
    if (source === NEW) continue;
    // Between two pairs: equal labels from the back, then the rest from the front.
    let [fromEnd, toEnd] = [source, index];
    while (from < fromEnd && to < toEnd && base[fromEnd - 1] === next[toEnd - 1]) {
      aligned[--toEnd] = --fromEnd;
    }
    while (from < fromEnd && to < toEnd) aligned[to++] = from++;
    [from, to] = [source + 1, index + 1];
  }

  // One rare value that moves through a grid would drag the cells between out of line.
  const matches = (sources: Sources): number =>
    sources.filter((source, index) => source !== NEW && base[source] === next[index]).length;
  return matches(aligned) > matches(inPlace) ? aligned : inPlace;
}

/** Keeps the longest increasing run of places, by patience sorting. Other places become `NEW`. */
function longestIncreasingRun(places: readonly number[]): Sources {
  /** Where the best run of each length ends, and what comes before each place in its run. */
  const ends: number[] = [];
  const before = places.map((place, index) => {
    if (place === NEW) return NEW;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (places[ends[middle]!]! < place) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return low ? ends[low - 1]! : NEW;
  });

  const sources = places.map(() => NEW);
  for (let index = ends.at(-1) ?? NEW; index !== NEW; index = before[index]!) {
    sources[index] = places[index]!;
  }
  return sources;
}
