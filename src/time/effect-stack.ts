import { type OperatorFunction, Subject, type Subscriber, tap } from 'rxjs';
import { requireNonNegative } from '../internal/check';
import { tell } from '../internal/audience';
import type { Frame } from './frame';
import { FrameCounter } from './frame-counter';

/**
 * Turns the parent's advances, counted from the effect's start, into scale factors. Since it runs
 * on the parent's time, it never slows its own end.
 */
export type TimeEffect = OperatorFunction<Frame, number>;

interface Running {
  readonly counter: FrameCounter;
  readonly advances: Subject<Frame>;
  factor: number;
}

/** The effects that run on one timeline. Their factors multiply. */
export class EffectStack {
  readonly #running = new Set<Running>();
  readonly #onChange: () => void;
  #advancing = false;

  /** @param onChange - Called when `factor` may have changed. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get factor(): number {
    let product = 1;
    for (const { factor } of this.#running) product *= factor;
    return product;
  }

  /** Runs an effect for as long as `subscriber` is open, and passes it the factors. */
  start(effect: TimeEffect, subscriber: Subscriber<number>): void {
    const running: Running = {
      counter: new FrameCounter(),
      advances: new Subject(),
      factor: 1,
    };
    // `advance` reports its effects' changes as one.
    const changed = (): unknown => this.#advancing || this.#onChange();
    this.#running.add(running);
    subscriber.add(() => {
      this.#running.delete(running);
      changed();
    });

    const apply = (factor: number): void => {
      running.factor = 1; // What counts for this advance if the check throws.
      requireNonNegative('warp', "an effect's factor", factor);
      running.factor = factor;
      changed();
    };
    running.advances.pipe(effect, tap(apply)).subscribe(subscriber);
  }

  /** Feeds one of the parent's advances to every effect, and returns the factor for it. */
  advance(delta: number, timestamp: number): number {
    if (!this.#running.size) return 1;
    let product = 1;
    this.#advancing = true;
    // An effect started by another's end begins with the next advance.
    tell(this.#running, (running) => {
      if (!this.#running.has(running)) return;
      running.advances.next(running.counter.add(delta, timestamp).frame());
      product *= running.factor;
    });
    this.#advancing = false;
    this.#onChange();
    return product;
  }
}
