import { reportUnhandledError } from './report';
import { type CloseReason, COMPLETED, StreamSet } from './stream-set';

/** A set of streams that its owner ends in one call. Timelines end in stages instead. */
export class Lifetime extends StreamSet {
  readonly #onUnheardError: (error: unknown) => void;

  /** @param onUnheardError - Gets the error that `end` had no subscriber to give to. */
  constructor(onUnheardError: (error: unknown) => void = reportUnhandledError) {
    super();
    this.#onUnheardError = onUnheardError;
  }

  /**
   * Ends every stream. Only the first call has an effect.
   *
   * @param release - The owner's clean-up, which runs before any subscriber hears of the end.
   */
  end(reason: CloseReason = COMPLETED, release?: () => void): void {
    if (this.closeReason) return;
    this.closeReason = reason;
    release?.();
    if (!this.closeStreams() && reason !== COMPLETED) this.#onUnheardError(reason.error);
  }
}
