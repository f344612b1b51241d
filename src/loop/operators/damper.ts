import type { Lerp } from '../../time/operators';

/** After this many half-lives, less than a millionth of the gap is left. */
const SETTLED = 20;

/** Exponential decay towards a target, solved exactly over each frame. */
export class Damper<T> {
  started = false;
  readonly #lerp: Lerp<T>;
  readonly #halfLife: number;
  readonly #teleport: (from: T, to: T) => boolean;
  #value!: T;
  #target!: T;
  /** The target as of the previous frame. */
  #earlier!: T;
  #aimed = false;
  #aimedBefore = false;
  #sinceAimed = Infinity;

  constructor(lerp: Lerp<T>, halfLife: number, teleport: (from: T, to: T) => boolean) {
    this.#lerp = lerp;
    this.#halfLife = halfLife;
    this.#teleport = teleport;
  }

  get settled(): boolean {
    return this.#sinceAimed >= SETTLED * this.#halfLife;
  }

  aim(target: T): void {
    const jumps = !this.started || this.#teleport(this.#target, target);
    if (jumps) {
      this.#value = this.#earlier = target;
      this.#aimedBefore = false;
    }
    this.#sinceAimed = jumps ? Infinity : 0;
    this.#target = target;
    this.#aimed = !jumps;
    this.started = true;
  }

  advance(delta: number): T {
    this.#sinceAimed += delta;
    if (this.settled) this.#value = this.#target;
    else if (delta) this.#close(delta / this.#halfLife);
    this.#earlier = this.#target;
    this.#aimedBefore = this.#aimed;
    this.#aimed = false;
    return this.#value;
  }

  #close(halfLives: number): void {
    const rate = Math.LN2 * halfLives;
    const closed = -Math.expm1(-rate);
    // A target that comes every frame is a motion, sampled. It was not at its new place for the
    // whole frame, and to chase it there would make the lag depend on the frame's length.
    const moving = this.#aimed && this.#aimedBefore;
    const progress = rate < 1e-6 ? 0.5 : 1 / closed - 1 / rate;
    const goal = moving ? this.#lerp(this.#earlier, this.#target, progress) : this.#target;
    this.#value = this.#lerp(this.#value, goal, closed);
  }
}
