// Two independent slots that emit into one stream change places there when they are swapped. That is
// no fault, so a tick's results are compared with three allowances:
//
//     merge(a$, b$)            a1 b1            b1 a1            each slot emits the same
//     combineLatest([a$, b$])  [a1,b0] [a1,b1]  [a0,b1] [a1,b1]  each field takes the same values
//     one object, changed      {a1,b0} {a1,b1}  {a0,b1} {a1,b1}  the object ends the same
import { compareRuns, type Divergence, type Result, type Run } from '../frame-rates';
import { findDifference, ObjectSnapshot, show, type Snapshot } from '../values';

/** Bounds the search for fields inside fields, since a snapshot may have cycles. */
const MAX_FIELD_DEPTH = 4;

export interface TickDivergence extends Divergence {
  /** Whether the tick has several results, and the last is the same in both runs. */
  readonly endsAlike?: boolean;
}

/** Finds the first tick, up to `lastTick`, whose results differ by more than their interleaving. */
export function compareTicks(
  left: Run<unknown>,
  right: Run<unknown>,
  lastTick = Infinity,
): TickDivergence | undefined {
  const [leftTicks, rightTicks] = [byTick(left), byTick(right)];
  const ticks = [...new Set([...leftTicks.keys(), ...rightTicks.keys()])].sort((a, b) => a - b);
  let before: [Snapshot, Snapshot] = [undefined, undefined];
  for (const tick of ticks.filter((each) => each <= lastTick)) {
    const [a, b] = [settle(leftTicks.get(tick) ?? []), settle(rightTicks.get(tick) ?? [])];
    const [onlyLeft, onlyRight] = withoutCommonBursts(a, b);
    const divergence = compareRuns(
      { ...left, results: onlyLeft },
      { ...right, results: onlyRight },
    );
    if (divergence) {
      const [valuesA, valuesB] = [valuesOf(a), valuesOf(b)];
      const isAsLong = a.length === b.length && valuesA.length === valuesB.length;
      const endsAlike = isAsLong && a.length > 1 && isEqual(valuesA.at(-1), valuesB.at(-1));
      if (!endsAlike || !haveSameFields([before[0], ...valuesA], [before[1], ...valuesB], 0)) {
        return { ...divergence, endsAlike };
      }
    }
    before = [a.at(-1)?.value, b.at(-1)?.value];
  }
  return undefined;
}

function byTick({ results }: Run<unknown>): Map<number, Result[]> {
  const ticks = new Map<number, Result[]>();
  for (const result of results) {
    if (!ticks.has(result.tick)) ticks.set(result.tick, []);
    ticks.get(result.tick)!.push(result);
  }
  return ticks;
}

/**
 * An object that several slots emit in one tick is a state that they share. Each of its results gets
 * the value that it had last, since that is what the tick leaves behind.
 */
function settle(results: readonly Result[]): Result[] {
  const latest = new Map<number, Result>();
  const shared = new Set<number>();
  for (const result of results) {
    const { identity, source } = result;
    if (identity === undefined) continue;
    const earlier = latest.get(identity);
    if (earlier && (source === undefined || source !== earlier.source)) shared.add(identity);
    latest.set(identity, result);
  }
  return results.map((result) =>
    shared.has(result.identity!)
      ? { ...result, value: latest.get(result.identity!)!.value }
      : result,
  );
}

function valuesOf(results: readonly Result[]): Snapshot[] {
  return results.filter(({ completes }) => !completes).map(({ value }) => value);
}

/** Leaves out each burst that both runs have. A burst is what one call of a slot emitted, in order. */
function withoutCommonBursts(
  left: readonly Result[],
  right: readonly Result[],
): [Result[], Result[]] {
  // The text of a burst narrows the search for its twin.
  const keyOf = (burst: Result[]): string => burst.map(({ value }) => show(value)).join();
  const unmatched = new Set(burstsOf(right));
  const byKey = new Map<string, Set<Result[]>>();
  for (const burst of unmatched) {
    const key = keyOf(burst);
    byKey.set(key, (byKey.get(key) ?? new Set<Result[]>()).add(burst));
  }
  const takeTwin = (burst: Result[]): boolean => {
    const candidates = byKey.get(keyOf(burst)) ?? new Set();
    for (const other of candidates) {
      if (compareRuns({ name: '', results: burst }, { name: '', results: other })) continue;
      candidates.delete(other);
      return unmatched.delete(other);
    }
    return false;
  };
  const onlyLeft = burstsOf(left).filter((burst) => !takeTwin(burst));
  return [onlyLeft.flat(), [...unmatched].flat()];
}

/** A merged stream completes in whichever slot ends last, so a completion is a burst of its own. */
function burstsOf(results: readonly Result[]): Result[][] {
  const bursts: Result[][] = [];
  for (const [i, result] of results.entries()) {
    const continues = result.source !== undefined && result.source === results[i - 1]?.source;
    if (continues && !result.completes) bursts.at(-1)!.push(result);
    else bursts.push([result]);
  }
  return bursts;
}

/** Whether each field goes through the same values in two series of arrays or objects. */
function haveSameFields(
  left: readonly Snapshot[],
  right: readonly Snapshot[],
  depth: number,
): boolean {
  const [a, b] = [left.map(fieldsOf), right.map(fieldsOf)];
  const keys = new Set([...a, ...b].flatMap((fields) => [...fields.keys()]));
  const isOneShape = [...a, ...b].every(({ size }) => size === keys.size);
  if (!isOneShape || keys.size < 2 || depth > MAX_FIELD_DEPTH) return false;
  return [...keys].every((key) => {
    const [x, y] = [changesOf(a, key), changesOf(b, key)];
    const isSame = x.length === y.length && x.every((value, i) => isEqual(value, y[i]));
    return isSame || haveSameFields(x, y, depth + 1);
  });
}

type Fields = ReadonlyMap<string | number, Snapshot>;

function fieldsOf(value: Snapshot): Fields {
  if (!(value instanceof ObjectSnapshot)) return new Map();
  if (value.kind === 'Array') return new Map(Array.from(value.items).entries());
  return value.items.length ? new Map() : value.fields;
}

function changesOf(series: readonly Fields[], key: string | number): Snapshot[] {
  const values = series.map((fields) => fields.get(key));
  return values.filter((value, i) => !i || !isEqual(value, values[i - 1]));
}

function isEqual(left: Snapshot, right: Snapshot): boolean {
  return !findDifference(left, right);
}
