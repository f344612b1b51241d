/** One value of a `traced` stream. */
export interface Trace {
  /** The index of the loop's latest tick when the value came, or -1 before the first. */
  readonly tick: number;
  readonly name: string;
  /** The value, as `encodeValue` gives it. */
  readonly text: string;
}

const MAX_TRACES = 50_000;
const MAX_TRACE_CHARACTERS = 4_000_000;

/** The latest values of the traced streams, for a copied test. A file keeps only their checksums. */
export class TraceLog {
  /** The traced streams, in the order of their first subscriptions. */
  readonly names = new Set<string>();
  /** The streams that have left `names`, because a value was not plain data. */
  readonly refusedNames = new Set<string>();
  /** The earliest tick whose values are all still here. */
  firstTick = 0;
  readonly #traces: Trace[] = [];
  #characters = 0;

  add(trace: Trace): void {
    const traces = this.#traces;
    traces.push(trace);
    this.#characters += trace.text.length;
    if (traces.length <= MAX_TRACES && this.#characters <= MAX_TRACE_CHARACTERS) return;
    for (const { tick, text } of traces.splice(0, Math.ceil(traces.length / 4))) {
      this.#characters -= text.length;
      this.firstTick = tick + 1;
    }
  }

  /** The values from tick `from` to tick `to`, both included. */
  between(from: number, to: number): Trace[] {
    return this.#traces.filter(
      ({ tick, name }) => tick >= from && tick <= to && this.names.has(name),
    );
  }
}
