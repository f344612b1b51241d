import { requireFinite, requireFunction, requireKnownOptions } from '../../internal/validate';

export interface TimingOptions {
  /** The clock to read, in milliseconds; `performance.now` by default. */
  now?: () => number;
}

/** Adds up the time between each `start` and `stop`. */
export interface Stopwatch {
  /** The time it has run since it was made or reset, in milliseconds. */
  readonly elapsed: number;
  readonly running: boolean;
  /** Goes on from `elapsed`. Does nothing if it is running. */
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
  let banked = 0;
  let since: number | undefined;
  const elapsed = (): number => (since === undefined ? banked : banked + (now() - since));

  return {
    get elapsed(): number {
      return elapsed();
    },
    get running(): boolean {
      return since !== undefined;
    },
    start(): void {
      since ??= now();
    },
    stop(): void {
      banked = elapsed();
      since = undefined;
    },
    reset(): void {
      banked = 0;
      if (since !== undefined) since = now();
    },
  };
}

export function readNow(call: string, options: TimingOptions): () => number {
  // Bound once, since in Node looking the global up costs as much as reading it.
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
