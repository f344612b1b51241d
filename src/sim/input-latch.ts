import type { LayoutNode } from './input-layout';

/** A local player's input between ticks: the latest value, and every press that no tick has used. */
export class InputLatch<Input> {
  readonly #layout: LayoutNode<Input>;
  #waiting: Uint8Array | undefined;
  /** Whether `#waiting` has news. */
  #isFresh = false;
  #sources = 0;

  constructor(layout: LayoutNode<Input>) {
    this.#layout = layout;
  }

  /** Counts a source of input, until the returned function is called. */
  connect(): () => void {
    this.#sources++;
    return () => void this.#sources--;
  }

  push(input: Input): void {
    const bytes = this.#layout.pack(input, 'run');
    this.#waiting = this.#waiting ? this.#layout.merge(this.#waiting, bytes) : bytes;
    this.#isFresh = true;
  }

  /** The input for a tick; `undefined` before the first value, and once every source has ended. */
  take(): Uint8Array | undefined {
    const bytes = this.#isFresh || this.#sources ? this.#waiting : undefined;
    this.#waiting = bytes && this.#layout.withoutPresses(bytes);
    this.#isFresh = false;
    return bytes;
  }
}
