import type { Span } from './scope-stack';

/** The latest spans. They are kept in columns, since so many long-lived objects slow collection. */
export class SpanLog {
  readonly #capacity: number;
  readonly #names: string[] = [];
  readonly #categories: string[] = [];
  readonly #starts: number[] = [];
  readonly #durations: number[] = [];
  #added = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  add({ name, category, start, duration }: Span): void {
    const at = this.#added++ % this.#capacity;
    this.#names[at] = name;
    this.#categories[at] = category;
    this.#starts[at] = start;
    this.#durations[at] = duration;
  }

  /** Returns the spans, oldest first. */
  toArray(): Span[] {
    const length = Math.min(this.#added, this.#capacity);
    return Array.from({ length }, (_, index) => {
      const at = (this.#added - length + index) % this.#capacity;
      return {
        name: this.#names[at]!,
        category: this.#categories[at]!,
        start: this.#starts[at]!,
        duration: this.#durations[at]!,
      };
    });
  }

  clear(): void {
    this.#added = 0;
  }
}

const THREAD = { pid: 1, tid: 1 };

/**
 * Writes spans as a file in the Trace Event Format. The spans come in the order that they closed.
 */
export function traceFile(spans: readonly Span[]): string {
  // Times are whole microseconds. Both ends are rounded, because rounding a duration could push a
  // child past its parent's end.
  const events = spans.map(({ name, category, start, duration }) => {
    const ts = Math.round(start * 1000);
    const dur = Math.round((start + duration) * 1000) - ts;
    return { name, cat: category, ph: 'X', ts, dur, ...THREAD };
  });
  // Viewers want a parent before its children, but a parent closes after them.
  events.reverse().sort((a, b) => a.ts - b.ts || b.dur - a.dur);

  const label = (name: string, value: string): object => ({
    name,
    cat: '__metadata',
    ph: 'M',
    ts: 0,
    ...THREAD,
    args: { name: value },
  });
  return JSON.stringify({
    traceEvents: [label('process_name', 'tickstream'), label('thread_name', 'loop'), ...events],
    displayTimeUnit: 'ms',
  });
}
