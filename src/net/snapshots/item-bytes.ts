import { malformed } from '../wire';

const INITIAL_BYTES = 2 ** 12;
/** A whole number takes at most this many bytes of seven bits. */
const MAX_WHOLE_BYTES = 8;
/** `copy` moves whole words, so a buffer keeps one to spare. */
const WORD_BYTES = 4;

/** Appends numbers and bytes to a buffer that grows, and that is used again and again. */
export class ByteWriter {
  bytes = new Uint8Array(INITIAL_BYTES);
  length = 0;
  #view = new DataView(this.bytes.buffer);

  /** Writes a whole number from 0 up, seven bits to a byte. */
  whole(value: number): void {
    this.#reserve(MAX_WHOLE_BYTES);
    if (value < 0x4000) {
      // Whether a step takes one byte or two is hard to predict, so this does not branch on it.
      const extra = +(value >= 0x80);
      this.bytes[this.length] = value | (extra << 7);
      this.bytes[this.length + 1] = value >> 7;
      this.length += 1 + extra;
      return;
    }
    let rest = value;
    for (; rest > 0x7fffffff; rest = Math.floor(rest / 0x80))
      this.bytes[this.length++] = 0x80 + (rest % 0x80);
    for (; rest >= 0x80; rest >>= 7) this.bytes[this.length++] = rest | 0x80;
    this.bytes[this.length++] = rest;
  }

  byte(value: number): void {
    this.#reserve(1);
    this.bytes[this.length++] = value;
  }

  float(value: number, size: 4 | 8): void {
    this.#reserve(size);
    if (size === 4) this.#view.setFloat32(this.length, value);
    else this.#view.setFloat64(this.length, value);
    this.length += size;
  }

  /** Writes `count` of another writer's bytes. They are mostly too few to be worth a `set`. */
  copy(source: ByteWriter, start: number, count: number): void {
    this.#reserve(count);
    for (let done = 0; done < count; done += WORD_BYTES)
      this.#view.setInt32(this.length + done, source.#view.getInt32(start + done, true), true);
    this.length += count;
  }

  /** Writes bytes after their count. */
  block(source: Uint8Array): void {
    this.whole(source.length);
    this.#reserve(source.length);
    this.bytes.set(source, this.length);
    this.length += source.length;
  }

  #reserve(count: number): void {
    if (this.length + count + WORD_BYTES <= this.bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + count));
    grown.set(this.bytes);
    this.bytes = grown;
    this.#view = new DataView(grown.buffer);
  }
}

/** Reads what a `ByteWriter` wrote, or throws a `NetError`. */
export class ByteReader {
  #at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.#at === this.bytes.length;
  }

  byte(): number {
    return this.bytes[this.#skip(1)]!;
  }

  whole(): number {
    let value = 0;
    for (let count = 0, scale = 1; count < MAX_WHOLE_BYTES; count++, scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80 && Number.isSafeInteger(value)) return value;
    }
    throw badItems('a number is too large');
  }

  float(size: 4 | 8): number {
    const view = new DataView(this.bytes.buffer, this.bytes.byteOffset + this.#skip(size), size);
    return size === 4 ? view.getFloat32(0) : view.getFloat64(0);
  }

  block(): Uint8Array {
    const start = this.#skip(this.whole());
    return this.bytes.subarray(start, this.#at);
  }

  #skip(count: number): number {
    const start = this.#at;
    if (count > this.bytes.length - start) throw badItems('they are cut short');
    this.#at += count;
    return start;
  }
}

export function badItems(cause: string): Error {
  return malformed(`a snapshot's items are damaged: ${cause}`);
}

/** Maps 0, -1, 1, -2… to 0, 1, 2, 3…, so that a small number is short whatever its sign. */
export function toZigzag(value: number): number {
  return Math.abs(2 * value + 0.5) - 0.5;
}

export function fromZigzag(value: number): number {
  return value % 2 ? -(value + 1) / 2 : value / 2;
}
