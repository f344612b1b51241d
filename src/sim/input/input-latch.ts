import { defer, type Observable, tap } from 'rxjs';
import type { PackedInputLayout } from './input-layout';

/** A local player's input between ticks: the latest value, and every press that no tick has used. */
export class InputLatch<Input> {
  readonly #layout: PackedInputLayout<Input>;
  #waiting: Uint8Array | undefined;
  /** Whether `#waiting` has news. */
  #isFresh = false;
  #sources = 0;

  constructor(layout: PackedInputLayout<Input>) {
    this.#layout = layout;
  }

  /** Takes input from a stream. If that completes, its last value still gets a tick. */
  follow(inputs: Observable<Input>): Observable<Input> {
    return defer(() => {
      let isComplete = false;
      this.#sources++;
      const finalize = (): void => {
        if (--this.#sources || (isComplete && this.#isFresh)) return;
        this.#waiting = undefined;
      };
      const complete = (): void => void (isComplete = true);
      return inputs.pipe(tap({ next: (input) => this.#push(input), complete, finalize }));
    });
  }

  #push(input: Input): void {
    const bytes = this.#layout.pack(input, 'run');
    this.#waiting = this.#waiting ? this.#layout.merge(this.#waiting, bytes) : bytes;
    this.#isFresh = true;
  }

  /** The input for a tick; `undefined` before the first value, and once every source has ended. */
  take(): Uint8Array | undefined {
    const bytes = this.#waiting;
    this.#waiting = bytes && this.#sources ? this.#layout.withoutPresses(bytes) : undefined;
    this.#isFresh = false;
    return bytes;
  }
}
