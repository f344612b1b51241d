import type { Subscription } from 'rxjs';

/** How long a press of ControlLeft waits for AltGr. Windows queues the two events together. */
const ALT_GR_WAIT_MS = 8;
/** An AltGr press whose stamp is this close to ControlLeft's came from the same keystroke. */
const ALT_GR_SPAN_MS = 50;

/**
 * Drops the press of ControlLeft that Windows invents before each press and repeat of AltGr. Only
 * the next event tells it from a real press, so every press of ControlLeft waits a moment. That
 * holds on every system, since a remote desktop or a virtual machine passes the invented press on.
 *
 *     the page   -ControlLeft-AltGr------ControlLeft-----------
 *     pressed    -------------AltGr-----------------ControlLeft
 */
export class PhantomControlFilter {
  readonly #press: (event: KeyboardEvent) => void;
  #waiting: KeyboardEvent | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pressedAt = -Infinity;

  /** @param press - Gets each press of ControlLeft that is taken for real. */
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
   * Settles the waiting press by the next keydown, and tells whether that exposes the latest press
   * of ControlLeft as invented. If the keydown came late, that press has gone out already.
   */
  settle({ key, timeStamp }: KeyboardEvent): boolean {
    const isPhantom = key === 'AltGraph' && timeStamp - this.#pressedAt < ALT_GR_SPAN_MS;
    if (isPhantom) this.#take();
    else this.flush();
    return isPhantom;
  }

  /** Takes the waiting press for real. */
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
