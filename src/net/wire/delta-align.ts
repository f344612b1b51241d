/** For each part of the next list, its place in the base, or `NEW`. The places only rise. */
export type Sources = number[];

export const NEW = -1;

/** Pairs as many labels as can keep their order. A label that the base repeats is never paired. */
export function alignLabels(base: readonly unknown[], next: readonly unknown[]): Sources {
  if (isRising(base) && isRising(next)) return mergeRising(base, next);
  const places = new Map<unknown, number>();
  base.forEach((label, place) => places.set(label, places.has(label) ? NEW : place));
  return longestIncreasingRun(next.map((label) => places.get(label) ?? NEW));
}

/** Whether the labels are numbers in rising order, as ids from a counter are. */
function isRising(labels: readonly unknown[]): labels is readonly number[] {
  let last = -Infinity;
  for (const label of labels) {
    if (typeof label !== 'number' || !(label > last)) return false;
    last = label;
  }
  return true;
}

function mergeRising(base: readonly number[], next: readonly number[]): Sources {
  let place = 0;
  return next.map((label) => {
    while (place < base.length && base[place]! < label) place++;
    return place < base.length && base[place] === label ? place : NEW;
  });
}

/**
 * Pairs the elements of two lists, given as labels. An element may have changed its label. Returns
 * undefined if each element is in its old place.
 */
export function alignElements(
  base: readonly unknown[],
  next: readonly unknown[],
): Sources | undefined {
  const hasMoved = (label: unknown, index: number): boolean =>
    label !== base[index] && next[index + 1] !== base[index + 1];
  if (base.length === next.length && !next.some(hasMoved)) return undefined;

  const aligned = alignLabels(base, next);
  let from = 0;
  let to = 0;
  for (let index = 0; index <= next.length; index++) {
    const source = aligned[index] ?? base.length;
    if (source === NEW) continue;
    // Between two pairs: equal labels from the back, then the rest from the front.
    let fromEnd = source;
    let toEnd = index;
    while (from < fromEnd && to < toEnd && base[fromEnd - 1] === next[toEnd - 1]) {
      aligned[--toEnd] = --fromEnd;
    }
    while (from < fromEnd && to < toEnd) aligned[to++] = from++;
    from = source + 1;
    to = index + 1;
  }

  // One rare value that moves through a grid would drag the cells between out of line.
  let gain = 0;
  for (let index = 0; index < next.length; index++) {
    if (aligned[index] !== NEW && base[aligned[index]!] === next[index]) gain++;
    if (index < base.length && base[index] === next[index]) gain--;
  }
  return gain > 0 ? aligned : next.map((_, index) => (index < base.length ? index : NEW));
}

/** Keeps the longest increasing run of places, by patience sorting. Other places become `NEW`. */
function longestIncreasingRun(places: readonly number[]): Sources {
  /** Where the best run of each length ends, and what comes before each place in its run. */
  const ends: number[] = [];
  const before = places.map((place, index) => {
    if (place === NEW) return NEW;
    let high = ends.length;
    // Most places extend the longest run.
    let low = high && places[ends[high - 1]!]! < place ? high : 0;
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
