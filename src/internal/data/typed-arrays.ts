/** Such as `Float32Array`, for a typed array from any realm. A Node Buffer is a `Uint8Array`. */
export function typedArrayKind(value: unknown): string | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const kind: string = (value as Uint8Array)[Symbol.toStringTag];
  return kind === 'DataView' ? undefined : kind;
}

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
