import {
  defer,
  distinctUntilChanged,
  filter,
  map,
  type MonoTypeOperatorFunction,
  noop,
  Observable,
  type OperatorFunction,
  skip,
  startWith,
  type Subscription,
} from 'rxjs';
import {
  type CloseReason,
  COMPLETED,
  Emitter,
  Lifetime,
  subscribeFor,
} from '../../internal/emitter';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requirePositive,
} from '../../internal/validate';
import { type Tick, TOLERANCE_MS } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import {
  afterCancellation,
  loopOf,
  requireTimeSource,
  type TimelineNode,
  type TimeSource,
} from '../core';
import { History } from './history';

export interface RewindOptions {
  /** How much of the past is remembered, in milliseconds of the time source. */
  duration: number;
  /** Says whether to go backwards. It is asked once a tick, at the end of the 'input' phase. */
  while: () => boolean;
  /** How fast the past is played, from 0 up; 1 by default. */
  speed?: number;
}

export interface TrackOptions<T> {
  /** Gets the rewound state when a rewind ends, before the 'logic' phase. Go on from that state. */
  resume?: (state: T) => void;
}

/** A clock that can run backwards, and takes chosen things with it. The rest of the world goes on. */
export interface Rewind {
  /** Whether the current or latest tick goes backwards. */
  readonly rewinding: boolean;
  /** The rewind's own clock, which starts at 0. What is a function of it rewinds by itself. */
  readonly time: number;
  /** How much past is left, from 0 to `duration`, as of the latest tick. */
  readonly remaining: number;
  /** What is left now, and at each frame in which that changes. It is smooth between ticks. */
  readonly remaining$: Observable<number>;
  /** How fast the past is played, from 0 up. A change applies from the next tick. */
  speed: number;
  /**
   * An operator that remembers the states that pass. During a rewind it drops them, and emits a past
   * state in each tick. Each state must be a new value. Draw the result with `interpolate`.
   *
   *     states               1  2  3  4  5  6  7
   *     rewinding                     ====
   *     rewind.track(lerp)   1  2  3  2  1  6  7
   *
   * The source knows nothing of the rewind. To have it go on from 1, give `resume`, or use `scan`.
   */
  track<T>(lerp: Lerp<T>, options?: TrackOptions<T>): MonoTypeOperatorFunction<T>;
  /**
   * RxJS's `scan`, with a state that rewinds. `step` is not called during a rewind, and afterwards
   * goes on from the rewound state.
   *
   *     ticks                                t  t  t  t  t  t  t
   *     rewinding                                     ====
   *     rewind.scan((n) => n + 1, 0, lerp)   1  2  3  2  1  2  3
   */
  scan<Value, T>(
    step: (state: T, value: Value) => T,
    seed: T,
    lerp: Lerp<T>,
  ): OperatorFunction<Value, T>;
  /** Ends a rewind that is under way, forgets the past and completes the streams. */
  dispose(): void;
}

/**
 * Makes a rewind. It runs in the slot 'rewind', last in the 'input' phase, and ends with `time`. At
 * the start of its memory it holds still.
 *
 * @example
 * const rewind = createRewind(world, { duration: 3000, while: () => isRewindHeld });
 * world.tick$
 *   .pipe(rewind.scan(move, start, lerpPose), interpolate(world, lerpPose))
 *   .subscribe(applyPose(ship));
 */
export function createRewind(time: TimeSource, options: RewindOptions): Rewind {
  const node = requireTimeSource('createRewind', time);
  requireKnownOptions('createRewind', options, ['duration', 'while', 'speed']);
  const { duration, while: shouldRewind, speed = 1 } = options;
  requirePositive('createRewind', 'duration', duration);
  requireFunction('createRewind', 'while', shouldRewind);
  requireNonNegative('createRewind', 'speed', speed);
  if (node.group.host) {
    throw new Error(`createRewind: "${node.name}" is a match's time. Use the driver's own rewind`);
  }
  return new RewindClock(time, node, { duration, while: shouldRewind, speed });
}

/** Checks an argument that should come from `createRewind`, and returns the timeline that it is on. */
export function requireRewind(call: string, rewind: Rewind): TimelineNode {
  return rewind instanceof RewindClock
    ? RewindClock.nodeOf(rewind)
    : fail(call, 'rewind', 'the result of createRewind', rewind);
}

/** What the clock has just done. 'resume' comes once after each rewind, before the next 'forward'. */
type Move = 'forward' | 'back' | 'resume';

class RewindClock implements Rewind {
  readonly remaining$: Observable<number>;
  readonly #node: TimelineNode;
  readonly #options: Required<RewindOptions>;
  /** A history keeps at most two samples for each of the loop's steps. */
  readonly #minGap: number;
  readonly #lifetime = new Lifetime();
  readonly #moves = new Emitter<Move>(this.#lifetime);
  readonly #ticking: Subscription | undefined;
  /** The latest tick that has moved the clock. */
  #tickIndex: number;
  #rewinding = false;
  #time = 0;
  /** The clock's time as the latest tick began. */
  #timeBefore = 0;
  #remaining = 0;
  #remainingBefore = 0;
  /** The earliest time that is remembered. */
  #start = 0;

  constructor(time: TimeSource, node: TimelineNode, options: Required<RewindOptions>) {
    this.#node = node;
    this.#options = options;
    this.#tickIndex = node.counter.index;
    this.#minGap = loopOf(time).settings.step - TOLERANCE_MS;

    // Like all that is drawn, the value runs up to one tick behind the rules.
    const drawn = time
      .frames({ name: 'rewind', phase: 'blend' })
      .pipe(
        map(
          ({ alpha }) => this.#remainingBefore + (this.remaining - this.#remainingBefore) * alpha,
        ),
      );
    this.remaining$ = this.#lifetime
      .stream<number>((subscriber) => drawn.pipe(startWith(this.remaining)).subscribe(subscriber))
      .pipe(distinctUntilChanged());

    this.#ticking = time
      .ticks({ name: 'rewind', phase: 'input', order: Number.MAX_VALUE })
      .subscribe({
        next: (tick) => this.#advance(tick),
        error: (error: unknown) => this.#end({ error }),
        complete: () => this.dispose(),
      });
  }

  static nodeOf(rewind: RewindClock): TimelineNode {
    return rewind.#node;
  }

  get rewinding(): boolean {
    return this.#rewinding;
  }

  get time(): number {
    return this.#time;
  }

  get remaining(): number {
    return this.#remaining;
  }

  get speed(): number {
    return this.#options.speed;
  }

  set speed(speed: number) {
    requireNonNegative('rewind', 'speed', speed);
    this.#options.speed = speed;
  }

  track<T>(lerp: Lerp<T>, options: TrackOptions<T> = {}): MonoTypeOperatorFunction<T> {
    requireFunction('rewind.track', 'lerp', lerp);
    requireKnownOptions('rewind.track', options, ['resume']);
    const { resume = noop } = options;
    requireFunction('rewind.track', 'resume', resume);

    return (states) =>
      new Observable((subscriber) => {
        const history = new History(lerp, this.#minGap);
        let areStatesDone = false;

        const follow = (move: Move): void => {
          if (history.isEmpty) return;
          if (move === 'forward') history.forgetBefore(this.#start);
          else if (move === 'back') subscriber.next(history.backTo(this.#time));
          else {
            resume(history.cutAt(this.#time));
            if (areStatesDone) subscriber.complete();
          }
        };
        const receive = (state: T): void => {
          // A thing that appears during a rewind has no past, and holds its first state.
          if (this.#rewinding && !history.isEmpty) return;
          history.add(state, ...this.#currentSpan());
          subscriber.next(state);
        };

        subscribeFor(subscriber, this.#moves.asObservable(), follow);
        subscribeFor(subscriber, states, receive, () => {
          areStatesDone = true;
          if (!this.#rewinding || history.isEmpty) subscriber.complete();
        });
      });
  }

  scan<Value, T>(
    step: (state: T, value: Value) => T,
    seed: T,
    lerp: Lerp<T>,
  ): OperatorFunction<Value, T> {
    requireFunction('rewind.scan', 'step', step);
    requireFunction('rewind.scan', 'lerp', lerp);

    return (values) =>
      defer(() => {
        let state = seed;
        return values.pipe(
          filter(() => !this.#rewinding),
          map((value) => (state = step(state, value))),
          // The seed is remembered, so that a rewind can reach it, but it is not emitted at once.
          startWith(seed),
          this.track(lerp, { resume: (rewound) => (state = rewound) }),
          skip(1),
        );
      });
  }

  dispose(): void {
    this.#end(COMPLETED);
  }

  /** The stretch of the clock's time in which a state that arrives now has come about. */
  #currentSpan(): [since: number, time: number] {
    const { group, ticked, counter } = this.#node;
    if (this.#rewinding) return [this.#time, this.#time];
    // Timers and the 'input' phase come before the clock's own slot.
    const isEarly = group.ticking && ticked && counter.index !== this.#tickIndex;
    return isEarly ? [this.#time, this.#time + counter.delta] : [this.#timeBefore, this.#time];
  }

  #advance({ delta, index }: Tick): void {
    this.#tickIndex = index;
    const { duration, while: shouldRewind, speed } = this.#options;
    let isAsked: boolean;
    try {
      isAsked = shouldRewind();
    } catch (error) {
      return this.#end({ error });
    }
    if (!isAsked) this.#resume();
    if (this.#lifetime.closeReason) return;

    this.#rewinding = !!isAsked;
    this.#timeBefore = this.#time;
    this.#remainingBefore = this.#remaining;
    if (isAsked) {
      const time = this.#time - delta * speed;
      this.#time = time > this.#start + TOLERANCE_MS ? time : this.#start;
    } else {
      this.#time += delta;
      this.#start = Math.max(this.#start, this.#time - duration);
    }
    const span = this.#time - this.#start;
    this.#remaining = span < duration - TOLERANCE_MS ? span : duration;
    this.#moves.emit(isAsked ? 'back' : 'forward');
  }

  #resume(): void {
    if (!this.#rewinding) return;
    this.#rewinding = false;
    this.#timeBefore = this.#time;
    this.#moves.emit('resume');
  }

  #end(reason: CloseReason): void {
    this.#ticking?.unsubscribe();
    this.#resume();
    this.#remaining = this.#remainingBefore = 0;
    afterCancellation(() => this.#lifetime.end(reason));
  }
}
