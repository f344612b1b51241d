import { type OperatorFunction, Subject, type Subscriber, tap } from 'rxjs';
import type { ReentrancyQueue } from '../../internal/emitter';
import { requireNonNegative } from '../../internal/validate';
import { type Frame, FrameCounter } from '../frames';

/**
 * Turns the parent's advances, counted from the effect's start, into scale factors. Since it runs
 * on the parent's time, it never slows its own end.
 */
export type TimeEffect = OperatorFunction<Frame, number>;

interface Running {
  readonly counter: FrameCounter;
  readonly frames: Subject<Frame>;
  factor: number;
}

/** The effects that run on one timeline. Their factors multiply. */
export class EffectStack {
  readonly #running = new Set<Running>();

  get factor(): number {
    let product = 1;
    for (const { factor } of this.#running) product *= factor;
    return product;
  }

  /**
   * Runs an effect for as long as `subscriber` is open, and passes it the factors.
   *
   * @param news - Holds back what the subscriber hears while timelines are half advanced.
   * @param onChange - Called when `factor` may have changed.
   */
  add(
    effect: TimeEffect,
    subscriber: Subscriber<number>,
    news: ReentrancyQueue,
    onChange: () => void,
  ): void {
    const running: Running = { counter: new FrameCounter(), frames: new Subject(), factor: 1 };
    const setFactor = (factor: number): void => {
      requireNonNegative('warp', "an effect's factor", factor);
      if (running.factor === factor) return;
      running.factor = factor;
      onChange();
    };
    this.#running.add(running);
    subscriber.add(() => {
      this.#running.delete(running);
      setFactor(1);
    });
    subscriber.add(
      running.frames.pipe(effect, tap(setFactor)).subscribe({
        next: (factor) => news.run(() => subscriber.next(factor)),
        error: (error: unknown) => {
          setFactor(1);
          news.run(() => subscriber.error(error));
        },
        complete: () => news.run(() => subscriber.complete()),
      }),
    );
  }

  /** Feeds one of the parent's advances to every effect, and returns the factor for it. */
  advance(delta: number, timestamp: number): number {
    for (const { counter, frames } of this.#running) {
      frames.next(counter.add(delta, timestamp).frame());
    }
    return this.factor;
  }
}
