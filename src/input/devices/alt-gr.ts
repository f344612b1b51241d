import type { Subscription } from 'rxjs';

/** How long a press of ControlLeft waits for AltGr. Windows queues the two events together. */
const ALT_GR_WAIT_MS = 8;
/** An AltGr press whose stamp is this close to ControlLeft's came from the same keystroke. */
const ALT_GR_SPAN_MS = 50;

/**
 * Drops the phantom press of ControlLeft that Windows sends before each press and repeat of AltGr.
 * Only the next event tells a phantom from a real press, so every press of ControlLeft waits a
 * moment. The filter runs on every system, since a remote desktop or a virtual machine passes the
 * phantom on.
 *
 *     the page   -ControlLeft-AltGr------ControlLeft-----------
 *     pressed    -------------AltGr-----------------ControlLeft
 */
export class PhantomControlFilter {
  readonly #press: (event: KeyboardEvent) => void;
  #waiting: KeyboardEvent | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pressedAt = -Infinity;

  /** @param press - Gets each real press of ControlLeft. */
  constructor(owner: Subscription, press: (event: KeyboardEvent) => void) {
    this.#press = press;
    owner.add(() => this.#take());
  }

  /** Holds back a press of ControlLeft. */
  delay(event: KeyboardEvent): void {
    this.#waiting = event;
    this.#pressedAt = event.timeStamp;
    this.#timer = setTimeout(() => this.flush(), ALT_GR_WAIT_MS);
  }

  /**
   * Uses the next keydown to decide on the waiting press. Returns whether the latest press of
   * ControlLeft was a phantom. If the keydown came late, that press has been emitted already.
   */
  settle({ key, timeStamp }: KeyboardEvent): boolean {
    const isPhantom = key === 'AltGraph' && timeStamp - this.#pressedAt < ALT_GR_SPAN_MS;
    if (isPhantom) this.#take();
    else this.flush();
    return isPhantom;
  }

  /** Emits the waiting press as a real one. */
  flush(): void {
    const event = this.#take();
    if (event) this.#press(event);
  }

  #take(): KeyboardEvent | undefined {
    const event = this.#waiting;
    this.#waiting = undefined;
    clearTimeout(this.#timer);
    return event;
  }
}
