import { show } from './show';
import { ObjectSnapshot, type Snapshot } from './snapshot';

/** Where two snapshots first differ, and what each has there, as text. */
export interface Difference {
  /** A path such as `.enemies[2].x`, or empty if the values themselves differ. */
  readonly path: string;
  readonly left: string;
  readonly right: string;
}

const ABSENT = Symbol('absent');

type Pair = readonly [path: string, left: Snapshot, right: Snapshot];

/**
 * Compares two snapshots deeply and exactly: NaN equals NaN, and -0 differs from 0. The order of a
 * map or a set counts, since rules iterate over them. The order of an object's fields does not.
 */
export function findDifference(left: Snapshot, right: Snapshot): Difference | undefined {
  const compared = new Map<ObjectSnapshot, Set<ObjectSnapshot>>();
  const stack: Pair[] = [['', left, right]];
  for (let pair; (pair = stack.pop());) {
    const [path, a, b] = pair;
    if (Object.is(a, b)) continue;
    if (!(a instanceof ObjectSnapshot && b instanceof ObjectSnapshot && a.kind === b.kind)) {
      return { path, left: showPart(a), right: showPart(b) };
    }
    const partners = compared.get(a) ?? new Set();
    if (partners.has(b)) continue;
    compared.set(a, partners.add(b));
    for (const part of differingParts(path, a, b).reverse()) stack.push(part);
  }
  return undefined;
}

function differingParts(path: string, a: ObjectSnapshot, b: ObjectSnapshot): Pair[] {
  const parts: Pair[] = [];
  const list = a.kind === 'Map' ? `${path}.keys()` : path;
  for (let i = 0; i < Math.max(a.items.length, b.items.length); i++) {
    const left = i < a.items.length ? a.items[i] : ABSENT;
    const right = i < b.items.length ? b.items[i] : ABSENT;
    if (!Object.is(left, right)) parts.push([`${list}[${i}]`, left, right]);
  }
  for (const [step, left] of a.fields) {
    const right = b.fields.has(step) ? b.fields.get(step) : ABSENT;
    if (!Object.is(left, right)) parts.push([path + step, left, right]);
  }
  for (const [step, right] of b.fields) {
    if (!a.fields.has(step)) parts.push([path + step, ABSENT, right]);
  }
  return parts;
}

function showPart(part: Snapshot): string {
  return part === ABSENT ? 'nothing' : show(part);
}
