import {
  bytesOf,
  isPlainObject,
  objectOf,
  typedArrayKind,
  typedArrayOf,
} from '../../internal/data';
import { hashData } from '../../math/hash';
import { alignElements, alignLabels, NEW, type Sources } from './delta-align';
import { diffBytes, patchBytes } from './delta-bytes';
import { applyEdits, badDelta, CHANGE, EditWriter, INSERT, REMOVE } from './delta-edits';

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
  const [baseKeys, baseParts] = fieldsOf(base);
  const [keys, parts] = fieldsOf(next);
  const isAlike = keys.length === baseKeys.length && keys.every((key, i) => key === baseKeys[i]);
  return diffParts(baseParts, parts, isAlike ? undefined : alignLabels(baseKeys, keys), keys);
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
    if (!Array.isArray(delta) || delta.length) writer.add(CHANGE, source, 1, delta);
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
  const [baseKeys, baseParts] = fieldsOf(base);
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

function fieldsOf(object: Fields): [keys: string[], parts: unknown[]] {
  return [Object.keys(object), Object.values(object)];
}
