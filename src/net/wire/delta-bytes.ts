import { applyEdits, badDelta, CHANGE, EditWriter, INSERT, REMOVE } from './delta-edits';

/** The approximate size of an edit on the wire, without its payload. */
const EDIT_BYTES = 5;
/** A run of changed bytes ends at this many equal ones. */
const GAP_BYTES = 8;
/**
 * A shift is accepted when `MATCH_BYTES` bytes match, and is searched for up to `MAX_SHIFT_BYTES`.
 */
const MATCH_BYTES = 16;
const MAX_SHIFT_BYTES = 1024;

/**
 * Returns the edits from `base` to `next`, or `undefined` if `next` itself is shorter. A table that
 * gains or loses rows shifts each column a little further than the last. So bytes are inserted or
 * removed wherever that brings the two arrays back into line.
 */
export function diffBytes(base: Uint8Array, next: Uint8Array): unknown[] | undefined {
  const writer = new EditWriter();
  let [from, to, cost] = [0, 0, 0];

  const write = (action: number, length: number): void => {
    if (!length) return;
    const span = action === INSERT ? 0 : length;
    const sent = action === REMOVE ? 0 : length;
    writer.add(action, from, span, sent ? next.slice(to, to + sent) : length);
    from += span;
    to += sent;
    cost += EDIT_BYTES + sent;
  };

  while (from < base.length || to < next.length) {
    const same = countEqual(base, from, next, to, Infinity);
    from += same;
    to += same;
    const [changed, shift] = measureRun(base, from, next, to);
    write(CHANGE, changed);
    write(shift > 0 ? INSERT : REMOVE, Math.abs(shift));
  }
  return cost <= next.length ? writer.edits : undefined;
}

/** How many bytes differ from here on, and how many `next` then gains or loses. */
function measureRun(
  base: Uint8Array,
  from: number,
  next: Uint8Array,
  to: number,
): [changed: number, shift: number] {
  const left = Math.min(base.length - from, next.length - to);
  const growth = next.length - to - (base.length - from);
  let changed = 0;
  for (let seen = 0; seen < left && seen - changed < GAP_BYTES; seen++) {
    // Looking at 0, 1, 2, 4, 8... keeps a long run cheap.
    if (growth && (seen & (seen - 1)) === 0) {
      const shift = findShift(base, from + seen, next, to + seen, growth);
      if (shift) return [seen, shift];
    }
    if (base[from + seen] !== next[to + seen]) changed = seen + 1;
  }
  return [changed, changed === left ? growth : 0];
}

/**
 * The smallest shift, up to `growth`, after which the two arrays match. Returns 0 if there is none.
 */
function findShift(
  base: Uint8Array,
  from: number,
  next: Uint8Array,
  to: number,
  growth: number,
): number {
  if (growth < 0) return -findShift(next, to, base, from, -growth);
  if (countEqual(base, from, next, to, GAP_BYTES) === GAP_BYTES) return 0;
  for (let shift = 1; shift <= Math.min(growth, MAX_SHIFT_BYTES); shift++) {
    if (countEqual(base, from, next, to + shift, MATCH_BYTES) === MATCH_BYTES) return shift;
  }
  return countEqual(base, from, next, to + growth, MATCH_BYTES) === MATCH_BYTES ? growth : 0;
}

function countEqual(a: Uint8Array, atA: number, b: Uint8Array, atB: number, most: number): number {
  const limit = Math.min(a.length - atA, b.length - atB, most);
  let count = 0;
  while (count < limit && a[atA + count] === b[atB + count]) count++;
  return count;
}

export function patchBytes(base: Uint8Array, edits: readonly unknown[]): Uint8Array<ArrayBuffer> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const append = (piece: unknown): number => {
    if (!(piece instanceof Uint8Array)) throw badDelta('an edit to a typed array has no bytes');
    pieces.push(piece);
    length += piece.length;
    return piece.length;
  };
  applyEdits(edits, base.length, {
    keep: (from, to) => append(base.subarray(from, to)),
    change: (_, payload) => append(payload),
    insert: append,
  });

  const bytes = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
