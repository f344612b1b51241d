/**
 * The kind of a typed array from any realm, such as `Float32Array`. A Node Buffer is a
 * `Uint8Array`.
 */
export function typedArrayKind(value: unknown): string | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const kind: string = (value as Uint8Array)[Symbol.toStringTag];
  return kind === 'DataView' ? undefined : kind;
}

/**
 * The kinds of typed array. A kind's index here is its number on the wire. Not every engine has
 * `Float16Array`.
 */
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

/**
 * Creates a typed array over the whole buffer. Returns `undefined` if the engine has no such kind,
 * or the buffer's length does not suit it.
 */
export function typedArrayOf(kind: string | undefined, buffer: ArrayBuffer): unknown {
  const Kind = kind && (Reflect.get(globalThis, kind) as Uint8ArrayConstructor | undefined);
  return Kind && buffer.byteLength % Kind.BYTES_PER_ELEMENT === 0 ? new Kind(buffer) : undefined;
}
