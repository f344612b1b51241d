import { type OperatorFunction, Subject, type Subscriber, tap } from 'rxjs';
import type { ReentrancyQueue } from '../../internal/emitter';
import { requireNonNegative } from '../../internal/validate';
import { type Frame, FrameCounter } from '../frames';

/**
 * An operator that changes a timeline's speed. It gets one frame for each delta of the timeline's
 * parent, with `time` counted from the effect's start, and emits factors on the scale. An effect
 * runs on the parent's time, so it never slows its own end.
 */
export type TimeEffect = OperatorFunction<Frame, number>;

interface RunningEffect {
  readonly counter: FrameCounter;
  readonly frames: Subject<Frame>;
  factor: number;
}

/** The effects that run on one timeline. Their factors multiply. */
export class EffectStack {
  readonly #running = new Set<RunningEffect>();

  get factor(): number {
    let product = 1;
    for (const { factor } of this.#running) product *= factor;
    return product;
  }

  /**
   * Runs an effect for as long as `subscriber` is open, and passes it the factors.
   *
   * @param notifications - Holds the subscriber's values back until every timeline has advanced.
   * @param onChange - Called when `factor` may have changed.
   */
  add(
    effect: TimeEffect,
    subscriber: Subscriber<number>,
    notifications: ReentrancyQueue,
    onChange: () => void,
  ): void {
    const running: RunningEffect = {
      counter: new FrameCounter(),
      frames: new Subject(),
      factor: 1,
    };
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
        next: (factor) => notifications.run(() => subscriber.next(factor)),
        error: (error: unknown) => {
          setFactor(1);
          notifications.run(() => subscriber.error(error));
        },
        complete: () => notifications.run(() => subscriber.complete()),
      }),
    );
  }

  /** Feeds one of the parent's deltas to every effect, and returns the factor for that delta. */
  advance(delta: number, timestamp: number): number {
    for (const { counter, frames } of this.#running) {
      frames.next(counter.add(delta, timestamp).frame());
    }
    return this.factor;
  }
}
