import type { Span } from './scope-stack';

const PREFIX = 'tickstream: ';
/** The platform keeps measures until they are cleared. Observers and recordings keep their own. */
const MAX_ENTRIES = 10_000;

/** Reports spans as User Timing measures. */
export class UserTiming {
  readonly #names = new Set<string>();
  #count = 0;

  add({ name, start, duration }: Span): void {
    if (this.#count++ >= MAX_ENTRIES) {
      this.clear();
      this.#count = 1;
    }
    this.#names.add(name);
    performance.measure(PREFIX + name, { start: Math.max(0, start), duration });
  }

  /** Removes this profiler's measures, and leaves those of other names. */
  clear(): void {
    for (const name of this.#names) performance.clearMeasures(PREFIX + name);
    this.#names.clear();
    this.#count = 0;
  }
}
