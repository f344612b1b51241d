import { defer, type Observable, tap } from 'rxjs';
import type { PackedInputLayout } from './input-layout';

/**
 * Holds a local player's input between ticks: the latest value, and every press that no tick has
 * used yet.
 */
export class InputLatch<Input> {
  readonly #layout: PackedInputLayout<Input>;
  #pending: Uint8Array | undefined;
  /** Whether an input has arrived since the last `take`. */
  #hasUnusedInput = false;
  #sourceCount = 0;

  constructor(layout: PackedInputLayout<Input>) {
    this.#layout = layout;
  }

  /**
   * Feeds the latch from a stream. If the stream completes, its last value still reaches a tick.
   */
  follow(inputs: Observable<Input>): Observable<Input> {
    return defer(() => {
      let isComplete = false;
      this.#sourceCount++;
      const finalize = (): void => {
        if (--this.#sourceCount || (isComplete && this.#hasUnusedInput)) return;
        this.#pending = undefined;
      };
      const complete = (): void => void (isComplete = true);
      return inputs.pipe(tap({ next: (input) => this.#push(input), complete, finalize }));
    });
  }

  #push(input: Input): void {
    const bytes = this.#layout.pack(input, 'run');
    this.#pending = this.#pending ? this.#layout.merge(this.#pending, bytes) : bytes;
    this.#hasUnusedInput = true;
  }

  /**
   * Takes the input for one tick. Returns `undefined` before the first value, and once every source
   * has ended.
   */
  take(): Uint8Array | undefined {
    const bytes = this.#pending;
    this.#pending = bytes && this.#sourceCount ? this.#layout.withoutPresses(bytes) : undefined;
    this.#hasUnusedInput = false;
    return bytes;
  }
}
