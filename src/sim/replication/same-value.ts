import { bytesOf, isPlainObject, typedArrayKind } from '../../internal/data';

/** Whether two pieces of plain data are equal, down to the order of their keys. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && a) return a === b;
  return typeof a === 'object' && a ? isSameObject(a, b) : Object.is(a, b);
}

function isSameObject(a: object, b: unknown): boolean {
  if (a === b) return true;
  if (typeof b !== 'object' || !b) return false;
  if (Array.isArray(a)) return Array.isArray(b) && isSameList(a, b);
  if (isPlainObject(a)) {
    if (!isPlainObject(b) || !isSameList(Object.keys(a), Object.keys(b))) return false;
    return isSameList(Object.values(a), Object.values(b));
  }
  if (typedArrayKind(a) !== typedArrayKind(b)) return false;
  return isSameList(bytesOf(a as ArrayBufferView), bytesOf(b as ArrayBufferView));
}

function isSameList(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!isSameValue(a[index], b[index])) return false;
  return true;
}
