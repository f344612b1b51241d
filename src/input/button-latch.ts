import type { Values } from './analog';
import type { ButtonBinding, ButtonSource, ButtonState } from './bindings';

const THRESHOLD = 0.5;
/** A held button lets go at this share of its threshold, so that a trembling trigger is one press. */
const RELEASE_SHARE = 0.9;

/** Remembers a button's edges until a tick takes them. */
export class ButtonLatch {
  held = false;
  #pressed = false;
  #released = false;
  /** Whether the latest tick saw it held. */
  #wasHeld = false;

  /** Follows its controls. When `isMuted`, going down is no press. */
  follow(
    { sources, threshold = THRESHOLD }: ButtonBinding,
    positions: Values,
    isMuted: boolean,
  ): void {
    const least = this.held ? threshold * RELEASE_SHARE : threshold;
    const held = sources.some(
      (source) => (positions.get(controlOf(source)) ?? 0) * scaleOf(source) >= least,
    );
    if (held && !this.held && !isMuted) this.#pressed = true;
    // The game hears of a release only if it hears of the hold.
    if (!held && this.held && (this.#wasHeld || this.#pressed)) this.#released = true;
    this.held = held;
  }

  /** A relative control cannot be held: each move in the bound direction is a tap. */
  tap({ sources }: ButtonBinding, control: string, distance: number): void {
    const isBound = sources.some(
      (each) => controlOf(each) === control && distance * scaleOf(each) > 0,
    );
    if (isBound && !this.held) this.#pressed = this.#released = true;
  }

  forgetPress(): void {
    this.#pressed = false;
    this.#released &&= this.#wasHeld;
  }

  take(): ButtonState {
    const state = { held: this.held, pressed: this.#pressed, released: this.#released };
    this.#wasHeld = this.held;
    this.#pressed = this.#released = false;
    return state;
  }
}

function controlOf(source: ButtonSource): string {
  return typeof source === 'string' ? source : source.control;
}

function scaleOf(source: ButtonSource): number {
  return typeof source === 'string' ? 1 : (source.scale ?? 1);
}
