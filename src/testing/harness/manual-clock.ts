import type { Observable } from 'rxjs';
import { ReentrancyQueue, ValueEmitter } from '../../internal/emitter';
import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requirePositive,
} from '../../internal/validate';
import { FrameCounter } from '../../time/frames';

/**
 * A clock that a test moves by hand, without drift. The clock starts at 0, and gives a new
 * subscriber its reading at once.
 */
export interface ManualClock extends Observable<number> {
  /** The latest reading. */
  readonly now: number;
  /**
   * Runs one frame, `delta` milliseconds later. A call during a frame waits for that frame's end.
   */
  advance(delta: number): void;
  /** Runs evenly spaced frames for exactly `duration` milliseconds. The last may be short. */
  run(options: { fps: number; duration: number }): void;
}

/** Gets each reading before the clock's subscribers do. Input scripts send their events here. */
type EarlyListener = (reading: number) => void;

const earlyListenersByClock = new WeakMap<ManualClock, Set<EarlyListener>>();

/**
 * Makes a clock for tests. Everything that it drives has run by the time a call returns.
 *
 * @example
 * const clock = manualClock();
 * const loop = createLoop({ clock });
 * loop.start();
 * clock.run({ fps: 144, duration: 1000 }); // 60 ticks
 */
export function manualClock(): ManualClock {
  const counter = new FrameCounter();
  const readings = new ValueEmitter(0);
  const earlyListeners = new Set<EarlyListener>();
  const queue = new ReentrancyQueue();

  const announce = (reading: number): void => {
    if (earlyListeners.size) for (const listener of earlyListeners) listener(reading);
    readings.emit(reading);
  };
  const advance = (delta: number): void => {
    requireNonNegative('advance', 'delta', delta);
    const { time } = counter.add(delta, 0);
    queue.run(announce, time);
  };
  const run: ManualClock['run'] = (options) => {
    requireKnownOptions('run', options, ['fps', 'duration']);
    const { fps, duration } = options;
    requirePositive('run', 'fps', fps);
    requireNonNegative('run', 'duration', duration);
    // Float error in the product must not add a frame of no length.
    const frames = Math.ceil(((duration * fps) / 1000) * (1 - 1e-12));
    for (let frame = 1, done = 0; frame <= frames; frame++) {
      const target = frame === frames ? duration : (frame * 1000) / fps;
      advance(target - done);
      done = target;
    }
  };

  const clock = Object.defineProperties(readings.asObservable(), {
    now: { get: () => readings.value },
    advance: { value: advance },
    run: { value: run },
  }) as ManualClock;
  earlyListenersByClock.set(clock, earlyListeners);
  return clock;
}

/** Checks that an argument is a manual clock, and returns the clock's early listeners. */
export function requireManualClock(call: string, clock: ManualClock): Set<EarlyListener> {
  return earlyListenersByClock.get(clock) ?? fail(call, 'clock', 'a manualClock()', clock);
}
