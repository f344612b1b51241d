/** A kind's place here is its number on the wire. Not every engine has the last. */
export const TYPED_KINDS: readonly string[] = [
  'Uint8Array',
  'Uint8ClampedArray',
  'Int8Array',
  'Uint16Array',
  'Int16Array',
  'Uint32Array',
  'Int32Array',
  'Float32Array',
  'Float64Array',
  'BigUint64Array',
  'BigInt64Array',
  'Float16Array',
];

/** A plain view of a typed array's bytes. */
export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** A typed array over the whole buffer, if there is such a kind and the length suits it. */
export function typedArrayOf(kind: string | undefined, buffer: ArrayBuffer): unknown {
  const Kind = kind && (Reflect.get(globalThis, kind) as Uint8ArrayConstructor | undefined);
  return Kind && buffer.byteLength % Kind.BYTES_PER_ELEMENT === 0 ? new Kind(buffer) : undefined;
}

/** Whether an engine may take this key for an index. */
export function startsWithDigit(key: string): boolean {
  const code = key.charCodeAt(0);
  return code >= 48 && code <= 57;
}

const LAST_INDEX = 2 ** 32 - 2;

/** An object with these fields as its own, whatever their keys. */
export function objectOf(keys: readonly string[], values: readonly unknown[]): object {
  const object: Record<string, unknown> = {};
  if (keys.some(startsWithDigit)) {
    // V8 would give { 1000: 0 } a thousand slots. After a huge index it keeps a dictionary.
    object[LAST_INDEX] = null;
    delete object[LAST_INDEX];
  }
  keys.forEach((key, index) => {
    const value = values[index];
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, ...ORDINARY });
  });
  return object;
}

const ORDINARY = { enumerable: true, writable: true, configurable: true };
