import type { ControlValues } from './analog';
import type { ButtonBinding, ButtonSource, ButtonState } from './bindings';

const DEFAULT_THRESHOLD = 0.5;
/**
 * A held button is released below this share of its threshold, so that a trembling trigger is one
 * press.
 */
const RELEASE_SHARE = 0.9;

/** A button in one tick, before `readButton` filters its press for a particular reader. */
export interface ButtonEdges {
  readonly held: boolean;
  readonly wasHeld: boolean;
  readonly released: boolean;
  /** The epoch of the button's latest press (see `PauseGate`), if it was pressed. */
  readonly pressEpoch: number | undefined;
}

/** A button's state for a reader that gets no presses from before `firstEpoch`. */
export function readButton(
  { held, wasHeld, released, pressEpoch }: ButtonEdges,
  firstEpoch: number,
): ButtonState {
  const pressed = pressEpoch !== undefined && pressEpoch >= firstEpoch;
  // A reader gets a release only if it also got the hold or the press.
  return { held, pressed, released: released && (wasHeld || pressed) };
}

/** Remembers a button's edges until a tick takes them. */
export class ButtonLatch {
  held = false;
  #pressEpoch: number | undefined;
  #released = false;
  /** Whether the button was held in the latest tick. */
  #wasHeld = false;

  /**
   * Updates the button from its controls. Without an `epoch`, going down does not count as a press.
   */
  update(
    { sources, threshold = DEFAULT_THRESHOLD }: ButtonBinding,
    positions: ControlValues,
    epoch: number | undefined,
  ): void {
    const minimum = this.held ? threshold * RELEASE_SHARE : threshold;
    const held = sources.some(
      (source) => (positions.get(controlOf(source)) ?? 0) * scaleOf(source) >= minimum,
    );
    if (held && !this.held && epoch !== undefined) this.#pressEpoch = epoch;
    if (!held && this.held && (this.#wasHeld || this.#pressEpoch !== undefined))
      this.#released = true;
    this.held = held;
  }

  /** A relative control cannot be held: each move in the bound direction is a tap. */
  tap({ sources }: ButtonBinding, control: string, distance: number, epoch: number): void {
    const isBound = sources.some(
      (each) => controlOf(each) === control && distance * scaleOf(each) > 0,
    );
    if (!isBound || this.held) return;
    this.#pressEpoch = epoch;
    this.#released = true;
  }

  forgetPress(): void {
    this.#pressEpoch = undefined;
    this.#released &&= this.#wasHeld;
  }

  take(): ButtonEdges {
    const edges = {
      held: this.held,
      wasHeld: this.#wasHeld,
      released: this.#released,
      pressEpoch: this.#pressEpoch,
    };
    this.#wasHeld = this.held;
    this.#pressEpoch = undefined;
    this.#released = false;
    return edges;
  }
}

function controlOf(source: ButtonSource): string {
  return typeof source === 'string' ? source : source.control;
}

function scaleOf(source: ButtonSource): number {
  return typeof source === 'string' ? 1 : (source.scale ?? 1);
}
