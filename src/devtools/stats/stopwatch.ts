import { requireFinite, requireFunction, requireKnownOptions } from '../../internal/validate';

export interface TimingOptions {
  /** The clock to read, in milliseconds; `performance.now` by default. */
  now?: () => number;
}

/** Adds up the time between each `start` and `stop`. */
export interface Stopwatch {
  /** The milliseconds that the stopwatch has run since it was made or reset. */
  readonly elapsed: number;
  readonly running: boolean;
  /** Resumes from `elapsed`. Does nothing if the stopwatch is running. */
  start(): void;
  stop(): void;
  /** Sets `elapsed` to 0. A running stopwatch runs on. */
  reset(): void;
}

/**
 * Makes a stopwatch, which is stopped at 0.
 *
 * @example
 * const lap = createStopwatch({ now: () => world.time }); // on game time
 * lap.start();
 */
export function createStopwatch(options: TimingOptions = {}): Stopwatch {
  requireKnownOptions('createStopwatch', options, ['now']);
  const now = readNow('createStopwatch', options);
  let accumulated = 0;
  let startedAt: number | undefined;
  const elapsed = (): number =>
    startedAt === undefined ? accumulated : accumulated + (now() - startedAt);

  return {
    get elapsed(): number {
      return elapsed();
    },
    get running(): boolean {
      return startedAt !== undefined;
    },
    start(): void {
      startedAt ??= now();
    },
    stop(): void {
      accumulated = elapsed();
      startedAt = undefined;
    },
    reset(): void {
      accumulated = 0;
      if (startedAt !== undefined) startedAt = now();
    },
  };
}

/** Checks the `now` option, and returns the clock to read. */
export function readNow(call: string, options: TimingOptions): () => number {
  // The default is bound once, since in Node looking up `performance` costs as much as reading it.
  const { now = performance.now.bind(performance) } = options;
  requireFunction(call, 'now', now);
  // A clock that fails should do so here, and not in the middle of a frame.
  let reading: number;
  try {
    reading = now();
  } catch (cause) {
    throw new TypeError(`${call}: now threw; pass a method as () => owner.now()`, { cause });
  }
  requireFinite(call, 'what now returns', reading);
  return now;
}
