import type { ObservableNotification } from 'rxjs';
import { reportUnhandledError } from '../../internal/emitter';
import { describe } from '../../internal/validate';
import { checksumOf, encodeValue, type Entry } from '../format';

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

/** Follows the traced streams. It keeps their latest values for a copied test, and writes their checksums. */
export class TraceLog {
  /** The traced streams, in the order of their first subscriptions. */
  readonly names = new Set<string>();
  /** The streams that have left `names`, because a value was not plain data. */
  readonly refusedNames = new Set<string>();
  /** The earliest tick whose values are all still here. */
  firstTick = 0;
  readonly #traces: Trace[] = [];
  #characters = 0;
  readonly #write: (entry: Entry) => void;

  constructor(write: (entry: Entry) => void) {
    this.#write = write;
  }

  /** Takes what a `TraceListener` hears in this tick. */
  note(tick: number, name: string, notification?: ObservableNotification<unknown>): void {
    if (this.refusedNames.has(name)) return;
    if (!this.names.has(name)) {
      this.names.add(name);
      this.#write({ kind: 'checksum', name, checksum: undefined });
    }
    if (notification?.kind !== 'N') return;
    try {
      const text = encodeValue(`traced(${describe(name)})`, notification.value);
      this.#keep({ tick, name, text });
      this.#write({ kind: 'checksum', name, checksum: checksumOf(text) });
    } catch (error) {
      // The recording still plays without this stream's checksums.
      this.names.delete(name);
      this.refusedNames.add(name);
      reportUnhandledError(error);
    }
  }

  #keep(trace: Trace): void {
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
