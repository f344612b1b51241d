import { xxHashRange } from './xx-hash';

/** Collects little-endian values to hash, in a buffer that grows. */
export class ByteWriter {
  /** How many bytes have been written. Set `length` to 0 to start again. */
  length = 0;
  /** How many bytes the buffer has. */
  capacity = 1024;
  #view = new DataView(new ArrayBuffer(this.capacity));

  writeUint8(value: number): void {
    const at = this.#reserve(1);
    this.#view.setUint8(at, value);
  }

  writeInt32(value: number): void {
    const at = this.#reserve(4);
    this.#view.setInt32(at, value, true);
  }

  /** Overwrites a 32-bit integer that was written earlier. */
  patchInt32(at: number, value: number): void {
    this.#view.setInt32(at, value, true);
  }

  writeFloat64(value: number): void {
    const at = this.#reserve(8);
    this.#view.setFloat64(at, value, true);
  }

  /** Writes a string's length, then its UTF-16 code units. */
  writeString(value: string): void {
    const { length } = value;
    const at = this.#reserve(4 + 2 * length);
    const view = this.#view;
    view.setInt32(at, length, true);
    for (let i = 0; i < length; i++) view.setUint16(at + 4 + 2 * i, value.charCodeAt(i), true);
  }

  /** Writes a view's length in bytes, then those bytes. */
  writeBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.writeInt32(byteLength);
    const at = this.#reserve(byteLength);
    new Uint8Array(this.#view.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), at);
  }

  hash(): number {
    return xxHashRange(this.#view, 0, this.length, 0);
  }

  /**
   * Reserves `count` bytes and returns their offset. Call it before reading `#view`, which it may
   * replace.
   */
  #reserve(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.capacity) this.#grow();
    return at;
  }

  #grow(): void {
    this.capacity = Math.max(this.length + 1024, 2 * this.capacity);
    const bytes = new Uint8Array(this.capacity);
    bytes.set(new Uint8Array(this.#view.buffer));
    this.#view = new DataView(bytes.buffer);
  }
}
