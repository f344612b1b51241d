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

  /** Oldest first. */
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
