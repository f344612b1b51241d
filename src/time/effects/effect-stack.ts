import {
  type Observable,
  type Observer,
  type OperatorFunction,
  type Subscriber,
  type Subscription,
  tap,
} from 'rxjs';
import { Emitter, type ReentrancyQueue } from '../../internal/emitter';
import { requireNonNegative } from '../../internal/validate';
import { type Frame, FrameCounter } from '../frames';

/**
 * An operator that changes a timeline's speed. It gets one frame for each delta of the timeline's
 * parent, with `time` counted from the effect's start, and emits factors on the scale. An effect
 * runs on the parent's time, so it never slows its own end.
 */
export type TimeEffect = OperatorFunction<Frame, number>;

/** One effect, as it runs on one timeline. */
export class RunningEffect {
  factor = 1;
  /** Undefined until the effect has been started. */
  effect: TimeEffect | undefined;
  readonly counter = new FrameCounter();
  readonly #frames = new Emitter<Frame>();
  readonly #onChange: () => void;

  /** @param onChange - Called when `factor` has changed. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /**
   * Runs an effect for as long as `subscriber` is open, and passes it the factors.
   *
   * @param notifications - Holds the subscriber's values back until every timeline has advanced.
   */
  start(effect: TimeEffect, subscriber: Subscriber<number>, notifications: ReentrancyQueue): void {
    this.effect = effect;
    const factors = this.frames().pipe(
      effect,
      tap((factor) => this.setFactor(factor)),
    );
    subscriber.add(
      this.subscribe(factors, {
        next: (factor) => notifications.run(() => subscriber.next(factor)),
        error: (error: unknown) => {
          this.setFactor(1);
          notifications.run(() => subscriber.error(error));
        },
        complete: () => notifications.run(() => subscriber.complete()),
      }),
    );
  }

  protected frames(): Observable<Frame> {
    return this.#frames.asObservable();
  }

  protected subscribe(factors: Observable<number>, observer: Observer<number>): Subscription {
    return factors.subscribe(observer);
  }

  setFactor(factor: number): void {
    requireNonNegative('warp', "an effect's factor", factor);
    if (this.factor === factor) return;
    this.factor = factor;
    this.#onChange();
  }

  advance(delta: number, timestamp: number): void {
    this.#frames.emit(this.counter.add(delta, timestamp).frame());
  }
}

/** The effects that run on one timeline. Their factors multiply. */
export class EffectStack {
  readonly running = new Set<RunningEffect>();

  get factor(): number {
    let product = 1;
    for (const { factor } of this.running) product *= factor;
    return product;
  }

  /** Counts an effect in, until the returned function is called. */
  add(effect: RunningEffect): () => void {
    this.running.add(effect);
    return () => {
      this.running.delete(effect);
      effect.setFactor(1);
    };
  }

  /** Feeds one of the parent's deltas to every effect, and returns the factor for that delta. */
  advance(delta: number, timestamp: number): number {
    for (const effect of this.running) effect.advance(delta, timestamp);
    return this.factor;
  }
}
