/** A clock reading that may not have come yet. Until it does, its value is Infinity. */
export interface Reading {
  readonly value: number;
}

/** What `onTick` must know about the loop's clock in order to place stamped events. */
export class Readings {
  /** Whether ticks come from `advance` at present, and so have no instant of their own. */
  bypassed = false;
  #next: { value: number } | undefined;

  get next(): Reading {
    return (this.#next ??= { value: Infinity });
  }

  record(value: number): void {
    if (!this.#next) return;
    this.#next.value = value;
    this.#next = undefined;
  }
}
