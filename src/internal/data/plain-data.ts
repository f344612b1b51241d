/** Whether it is an object literal, from any realm, or an object with no prototype. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || !value) return false;
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf');
}

/** Whether it is an array, from any realm, and not of a subclass. */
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

/** Such as `Float32Array`, for a typed array from any realm. A Node Buffer is a `Uint8Array`. */
export function typedArrayKind(value: unknown): string | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const kind: string = (value as Uint8Array)[Symbol.toStringTag];
  return kind === 'DataView' ? undefined : kind;
}

/** One step of a path, as code would write it: `.x`, `[2]` or `["a b"]`. */
export function pathStep(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}
