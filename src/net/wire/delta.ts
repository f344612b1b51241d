import {
  bytesOf,
  isPlainObject,
  objectOf,
  startsWithDigit,
  typedArrayKind,
  typedArrayOf,
} from '../../internal/data';
import { hashData } from '../../math/hash';
import { alignElements, alignLabels, NEW, type Sources } from './delta-align';
import { diffBytes, patchBytes } from './delta-bytes';
import {
  applyEdits,
  badDelta,
  CHANGE,
  codeOf,
  EditWriter,
  INSERT,
  keptBeforeChange,
  REMOVE,
} from './delta-edits';

type Fields = Record<string, unknown>;

const NO_CHANGE: readonly unknown[] = /* @__PURE__ */ Object.freeze([]);
/**
 * A list up to this long that keeps its length is a tuple, whose elements are compared in place.
 */
const MAX_TUPLE_LENGTH = 4;

/**
 * Returns the delta with which `patch` makes `next` from `base`. The delta is plain data, and may
 * share parts with `next`.
 *
 *     []                    no change
 *     [array]               this array instead
 *     [code, payload, ...]  edits to the elements, fields or bytes: see `delta-edits.ts`
 *     anything else         this value instead
 *
 * Fields go by their place, so the base that is patched must have its keys in the same order.
 */
export function diff(base: unknown, next: unknown): unknown {
  if (Object.is(base, next)) return NO_CHANGE;
  if (typeof next !== 'object') return next;
  if (Array.isArray(next)) return Array.isArray(base) ? diffArrays(base, next) : [next];
  if (isPlainObject(next)) return isPlainObject(base) ? diffObjects(base, next) : next;

  const kind = typedArrayKind(next);
  if (!kind || kind !== typedArrayKind(base)) return next;
  return diffBytes(bytesOf(base as ArrayBufferView), bytesOf(next as ArrayBufferView)) ?? next;
}

function diffArrays(base: readonly unknown[], next: readonly unknown[]): unknown {
  const isTuple = base.length === next.length && next.length <= MAX_TUPLE_LENGTH;
  const sources = isTuple ? undefined : alignElements(base.map(labelOf), next.map(labelOf));
  const edits = diffParts(base, next, sources);
  const isAllNew =
    edits.length === 2 * next.length && next.every((part, i) => part === edits[2 * i + 1]);
  return isAllNew && edits.length && base.length <= next.length ? [next] : edits;
}

/** The label that identifies an element: its `id` if it has one, or else a hash of its content. */
function labelOf(element: unknown): unknown {
  if (typeof element !== 'object' || !element) return element;
  const { id } = element as Fields;
  return typeof id === 'string' || typeof id === 'number' ? id : hashData(element);
}

function diffObjects(base: Fields, next: Fields): unknown {
  const baseKeys = Object.keys(base);
  if (hasFields(next, baseKeys)) return diffAlikeObjects(base, next);
  const keys = Object.keys(next);
  return diffParts(Object.values(base), Object.values(next), alignLabels(baseKeys, keys), keys);
}

/** Whether an object has just these keys, in this order, and a value for each. */
function hasFields(object: Fields, keys: readonly string[]): boolean {
  let count = 0;
  for (const key in object) {
    if (key !== keys[count++] || object[key] === undefined) return false;
  }
  return count === keys.length;
}

/** The usual case, in which only values change. It allocates nothing for an unchanged object. */
function diffAlikeObjects(base: Fields, next: Fields): unknown {
  let edits: unknown[] | undefined;
  let kept = 0;
  for (const key in next) {
    const part = next[key];
    const basePart = base[key];
    const delta = Object.is(basePart, part) ? NO_CHANGE : diff(basePart, part);
    if (isNoChange(delta)) {
      kept++;
      continue;
    }
    if (edits) edits.push(codeOf(CHANGE, kept), delta);
    else edits = [codeOf(CHANGE, kept), delta];
    kept = 0;
  }
  return edits ?? NO_CHANGE;
}

function isNoChange(delta: unknown): boolean {
  return Array.isArray(delta) && !delta.length;
}

/** Without `sources`, each part is in its old place. */
function diffParts(
  base: readonly unknown[],
  next: readonly unknown[],
  sources: Sources | undefined,
  keys?: readonly string[],
): unknown[] {
  const writer = new EditWriter();
  let at = 0;
  for (let index = 0; index < next.length; index++) {
    const source = sources ? sources[index]! : index;
    const part = next[index];
    // No delta stands for `undefined`, so a field that becomes that is replaced by a new one.
    if (source === NEW || (part === undefined && base[source] !== undefined)) {
      writer.add(INSERT, at, 0, keys ? newField(keys[index]!, part) : part);
      continue;
    }
    if (source > at) writer.add(REMOVE, at, source - at, source - at);
    const delta = diff(base[source], part);
    if (!isNoChange(delta)) writer.add(CHANGE, source, 1, delta);
    at = source + 1;
  }
  if (at < base.length) writer.add(REMOVE, at, base.length - at, base.length - at);
  return writer.edits;
}

function newField(key: string, value: unknown): unknown[] {
  return value === undefined ? [key] : [key, value];
}

/**
 * Rebuilds the value that `diff` was given as `next`. The result shares unchanged parts with
 * `base`, which is not modified. A delta that does not fit throws a `NetError`.
 */
export function patch(base: unknown, delta: unknown): unknown {
  if (delta === undefined) throw badDelta('it is missing');
  if (!Array.isArray(delta)) return delta;
  if (!delta.length) return base;
  if (delta.length === 1 && Array.isArray(delta[0])) return delta[0];
  if (Array.isArray(base)) return patchArray(base, delta);
  if (isPlainObject(base)) return patchObject(base, delta);

  const kind = typedArrayKind(base);
  if (!kind) throw badDelta('it edits a value that has no parts');
  const array = typedArrayOf(kind, patchBytes(bytesOf(base as ArrayBufferView), delta).buffer);
  if (!array) throw badDelta(`it leaves part of an element in the ${kind}`);
  return array;
}

function patchArray(base: readonly unknown[], edits: readonly unknown[]): unknown[] {
  const parts: unknown[] = [];
  applyEdits(edits, base.length, {
    keep(from, to) {
      while (from < to) parts.push(base[from++]);
    },
    change(at, delta) {
      parts.push(patch(base[at], delta));
      return 1;
    },
    insert: (part) => parts.push(part),
  });
  return parts;
}

function patchObject(base: Fields, edits: readonly unknown[]): object {
  const keys = Object.keys(base);
  // An object with indexes for keys has them first, and must be built by `objectOf`.
  if (!areChangesOnly(edits, keys.length) || startsWithDigit(keys[0]!))
    return rebuildObject(base, edits);
  const object = { ...base };
  for (let index = 0, at = 0; index < edits.length; index += 2) {
    at += keptBeforeChange(edits[index]);
    const key = keys[at++]!;
    object[key] = patch(base[key], edits[index + 1]);
  }
  return object;
}

/** Whether these are whole edits, each of which changes one of so many parts. */
function areChangesOnly(edits: readonly unknown[], length: number): boolean {
  let at = 0;
  for (let index = 0; index < edits.length; index += 2) {
    const kept = keptBeforeChange(edits[index]);
    if (kept < 0) return false;
    at += kept + 1;
  }
  return at <= length && edits.length % 2 === 0;
}

function rebuildObject(base: Fields, edits: readonly unknown[]): object {
  const [baseKeys, baseParts] = [Object.keys(base), Object.values(base)];
  const fields = new Map<string, unknown>();
  const add = (key: string, part: unknown): number => {
    if (fields.has(key)) throw badDelta('it gives an object the same field twice');
    fields.set(key, part);
    return 1;
  };
  applyEdits(edits, baseKeys.length, {
    keep(from, to) {
      for (; from < to; from++) add(baseKeys[from]!, baseParts[from]);
    },
    change: (at, delta) => add(baseKeys[at]!, patch(baseParts[at], delta)),
    insert(field) {
      const isField = Array.isArray(field) && field.length <= 2 && typeof field[0] === 'string';
      if (!isField) throw badDelta('a new field is not a key and a value');
      add(field[0] as string, field[1]);
    },
  });
  return objectOf([...fields.keys()], [...fields.values()]);
}
