import type { LayoutNode } from '../sim/input-layout';
import type { SeatInput } from '../sim/tick-input';
import { malformed } from './messages';

/** The most ticks of one seat in a message, unless a second has more. */
const RUN = 128;

/** The most ticks of one seat in a message. */
export function longestRun(hz: number): number {
  return Math.max(RUN, Math.ceil(hz));
}

/** A stretch of one seat's inputs: the tick of the first, then for each a byte for "seated" and its own. */
export type Stream = readonly [first: number, bytes: Uint8Array];

/** One seat's inputs, tick after tick without gaps. `undefined` stands for an empty seat. */
export class InputLog<Input> {
  /** The earliest tick that is kept. */
  first = 1;
  readonly #layout: LayoutNode<Input>;
  readonly #run: number;
  #inputs: (SeatInput | undefined)[] = [];

  constructor({ input, hz }: { readonly input: LayoutNode<Input>; readonly hz: number }) {
    this.#layout = input;
    this.#run = longestRun(hz);
  }

  get last(): number {
    return this.first + this.#inputs.length - 1;
  }

  has(tick: number): boolean {
    return tick >= this.first && tick <= this.last;
  }

  at(tick: number): SeatInput | undefined {
    return this.#inputs[tick - this.first];
  }

  push(input: SeatInput | undefined): void {
    this.#inputs.push(input);
  }

  /** Adds `input` for every tick up to `tick`. */
  fill(tick: number, input: SeatInput | undefined): void {
    while (this.last < tick) this.push(input);
  }

  /** Empties it. The next input is that of `tick`. */
  restart(tick: number): void {
    this.first = tick;
    this.#inputs = [];
  }

  /** Lets go of the ticks before `tick`, some at a time. */
  forget(tick: number): void {
    if (tick - this.first >= RUN) this.first += this.#inputs.splice(0, tick - this.first).length;
  }

  /** What comes after `known`, as far as it is kept and fits in a message. */
  write(known: number): Stream {
    const first = Math.max(known + 1, this.first);
    const inputs = this.#inputs.slice(first - this.first, first - this.first + this.#run);
    const size = 1 + this.#layout.bytes;
    const bytes = new Uint8Array(inputs.length * size);
    inputs.forEach((input, index) => {
      if (!input) return;
      bytes[index * size] = 1;
      bytes.set(input.bytes, index * size + 1);
    });
    return [first, bytes];
  }

  /** Adds what is new in a stream, up to the tick `limit`, unless that would leave a gap. */
  read([first, bytes]: Stream, limit: number): void {
    const size = 1 + this.#layout.bytes;
    const count = bytes.length / size;
    if (!Number.isInteger(count) || count > this.#run) {
      throw malformed(`${bytes.length} bytes are not up to ${this.#run} inputs of this game`);
    }
    for (let next; (next = this.last + 1 - first) >= 0 && next < count && this.last < limit;) {
      const own = bytes.slice(next * size + 1, (next + 1) * size);
      const fault = bytes[next * size] && this.#layout.findFault(own);
      if (fault) throw malformed(`an input ${fault}`);
      this.push(bytes[next * size] ? { bytes: own } : undefined);
    }
  }
}
