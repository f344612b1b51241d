import {
  findSymbolKey,
  isPlainArray,
  isPlainObject,
  MAX_DEPTH,
  notDataError,
  pathOf,
  sortedKeys,
  symbolKeyError,
  tooDeepError,
  typedArrayKind,
} from '../../internal/data';
import { ByteWriter } from './byte-writer';

/** Hashes an object that is not plain data, or returns `undefined` to refuse the object. */
type HashOther = (value: object) => number | undefined;

// Replay files store these hashes, so the encoding can never change.
const NULL = 0;
const FALSE = 1;
const TRUE = 2;
const INTEGER = 3;
const DOUBLE = 4;
const STRING = 5;
const ARRAY = 6;
const OBJECT = 7;
const TYPED_ARRAY = 8;
const OTHER = 9;

/** A buffer that has grown past this is not kept for the next call. */
const MAX_SPARE_BYTES = 2 ** 23;

/**
 * A writer to reuse. A running call removes the writer, so that a nested call from a getter or a
 * hook creates its own.
 */
let spareWriter: ByteWriter | undefined;

/**
 * An unsigned 32-bit hash of plain data, the same in every engine and every release. The order of
 * keys does not count, -0 is 0, and a field that is `undefined` is absent.
 *
 *     hashData({ x: 0, y: 2 }) === hashData({ y: 2, x: -0, z: undefined }); // true
 *
 * Plain data is what the table lists, nested up to 64 deep. Anything else, such as NaN, a Map, a
 * class instance, a symbol key or a cycle, is a TypeError that names its path.
 *
 * The hash is `xxHash32` of this encoding: a tag byte, then little-endian values. Lengths take 32
 * bits, and a text is its length and its UTF-16 code units.
 *
 *     null, false, true   0, 1, 2
 *     32-bit integer      3  the integer, signed
 *     other number        4  the 64-bit float, which may be infinite
 *     string              5  text
 *     array               6  length, each element
 *     object              7  number of fields, each key as text and its value, sorted by code unit
 *     typed array         8  its kind as text ("Float32Array"), length in bytes, the raw bytes
 */
export function hashData(value: unknown): number {
  return hashTree('hashData', 'value', value);
}

/**
 * Like `hashData`, with errors that name `call` and paths that start at `root`. An object that
 * `hashOther` accepts is encoded as the tag 9 and the 32 bits that `hashOther` returns.
 */
export function hashTree(
  call: string,
  root: string,
  value: unknown,
  hashOther?: HashOther,
): number {
  const writer = spareWriter ?? new ByteWriter();
  spareWriter = undefined;
  writer.length = 0;
  new HashEncoder(call, root, value, hashOther, writer).write(value, 0);
  if (writer.capacity <= MAX_SPARE_BYTES) spareWriter = writer;
  return writer.hash();
}

class HashEncoder {
  /** The key taken at each depth, from which an error builds its path. */
  readonly #keys: (string | number)[] = [];

  constructor(
    private readonly call: string,
    private readonly root: string,
    private readonly rootValue: unknown,
    private readonly hashOther: HashOther | undefined,
    private readonly out: ByteWriter,
  ) {}

  write(value: unknown, depth: number): void {
    const { out } = this;
    if (typeof value === 'number') {
      if ((value | 0) === value) {
        out.writeUint8(INTEGER);
        out.writeInt32(value);
      } else {
        if (Number.isNaN(value)) this.#refuse(value, depth);
        out.writeUint8(DOUBLE);
        out.writeFloat64(value);
      }
    } else if (typeof value === 'string') {
      out.writeUint8(STRING);
      out.writeString(value);
    } else if (typeof value === 'boolean') out.writeUint8(value ? TRUE : FALSE);
    else if (value === null) out.writeUint8(NULL);
    else if (typeof value !== 'object') this.#refuse(value, depth);
    else if (isPlainArray(value)) this.#writeArray(value, depth);
    else if (isPlainObject(value)) this.#writeObject(value, depth);
    else this.#writeInstance(value, depth);
  }

  #writeArray(array: readonly unknown[], depth: number): void {
    this.#enter(ARRAY, depth);
    this.out.writeInt32(array.length);
    for (let index = 0; index < array.length; index++) {
      this.#keys[depth] = index;
      this.write(array[index], depth + 1);
    }
  }

  #writeObject(object: Record<string, unknown>, depth: number): void {
    const { out } = this;
    this.#enter(OBJECT, depth);
    const symbol = findSymbolKey(object);
    if (symbol) throw symbolKeyError(this.call, this.#pathTo(depth), symbol);
    const countAt = out.length;
    let count = 0;
    out.writeInt32(0);
    for (const key of sortedKeys(object)) {
      const field = object[key];
      if (field === undefined) continue;
      this.#keys[depth] = key;
      out.writeString(key);
      this.write(field, depth + 1);
      count++;
    }
    out.patchInt32(countAt, count);
  }

  #writeInstance(value: object, depth: number): void {
    const { out } = this;
    const kind = typedArrayKind(value);
    if (kind) {
      out.writeUint8(TYPED_ARRAY);
      out.writeString(kind);
      out.writeBytes(value as ArrayBufferView);
    } else {
      out.writeUint8(OTHER);
      out.writeInt32(this.hashOther?.(value) ?? this.#refuse(value, depth));
    }
  }

  #enter(tag: number, depth: number): void {
    if (depth === MAX_DEPTH) throw tooDeepError(this.call, this.root, this.rootValue, this.#keys);
    this.out.writeUint8(tag);
  }

  #refuse(value: unknown, depth: number): never {
    throw notDataError(this.call, this.#pathTo(depth), value);
  }

  #pathTo(depth: number): string {
    return pathOf(this.root, this.#keys.slice(0, depth));
  }
}
