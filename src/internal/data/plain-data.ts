/** Whether a value is an object literal, from any realm, or an object with no prototype. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || !value) return false;
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf');
}

/** Whether a value is an array, from any realm, and not an instance of a subclass. */
export function isPlainArray(value: unknown): value is unknown[] {
  // `Array.prototype` is itself an array, and the prototype of a subclass is not.
  return Array.isArray(value) && Array.isArray(Object.getPrototypeOf(value));
}

/** An object's first enumerable symbol key. No checksum or message could hold such a field. */
export function findSymbolKey(object: object): symbol | undefined {
  for (const key of Object.getOwnPropertySymbols(object)) {
    if (Object.prototype.propertyIsEnumerable.call(object, key)) return key;
  }
  return undefined;
}

const MAX_ARRAY_INDEX = 2 ** 32 - 2;

const DATA_PROPERTY = { enumerable: true, writable: true, configurable: true };

/** Creates an object with these own fields. Any key is safe, even `__proto__` or a large index. */
export function objectOf(keys: readonly string[], values: readonly unknown[]): object {
  const object: Record<string, unknown> = {};
  if (keys.some(startsWithDigit)) {
    // V8 would give { 1000: 0 } a thousand slots. After a huge index it keeps a dictionary.
    object[MAX_ARRAY_INDEX] = null;
    delete object[MAX_ARRAY_INDEX];
  }
  keys.forEach((key, index) => {
    const value = values[index];
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, ...DATA_PROPERTY });
  });
  return object;
}

/** Whether an engine may take this key for an index. */
export function startsWithDigit(key: string): boolean {
  const code = key.charCodeAt(0);
  return code >= 48 && code <= 57;
}
