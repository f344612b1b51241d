import { type PackedInputLayout, sameSeatInput, type SeatInput } from '../../sim/input';
import { malformed } from '../wire';

/** The most ticks of one seat in a message, unless a second has more. */
const RUN = 128;

/** The most ticks of one seat in a message. */
export function longestRun(hz: number): number {
  return Math.max(RUN, Math.ceil(hz));
}

/** A stretch of one seat's inputs: the tick of the first, and the bytes that `writeRuns` gave. */
export type Stream = readonly [first: number, bytes: Uint8Array];

/** Ticks in a row with the same input. `undefined` stands for an empty seat. */
export interface Run {
  ticks: number;
  readonly input: SeatInput | undefined;
}

/** A run's first byte has this bit if an input follows. Its other bits are the ticks, less one. */
const SEATED = 0x80;
const MAX_RUN_TICKS = 0x80;

export function writeRuns(runs: readonly Run[]): Uint8Array {
  return Uint8Array.from(
    runs.flatMap(({ ticks, input }) => (input ? [SEATED + ticks - 1, ...input.bytes] : ticks - 1)),
  );
}

export function runsOf(bytes: Uint8Array, inputBytes: number): Run[] {
  const runs: Run[] = [];
  for (let offset = 0; offset < bytes.length;) {
    const head = bytes[offset++]!;
    const input =
      head & SEATED ? { bytes: bytes.slice(offset, (offset += inputBytes)) } : undefined;
    if (offset > bytes.length) throw malformed(`${bytes.length} bytes are not inputs of this game`);
    runs.push({ ticks: (head % SEATED) + 1, input });
  }
  return runs;
}

/** One seat's inputs, tick after tick without gaps. `undefined` stands for an empty seat. */
export class InputLog<Input> {
  /** The earliest tick that is kept. */
  first = 1;
  readonly #layout: PackedInputLayout<Input>;
  readonly #run: number;
  #inputs: (SeatInput | undefined)[] = [];

  constructor({ input, hz }: { readonly input: PackedInputLayout<Input>; readonly hz: number }) {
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

  /**
   * What comes after `known`, up to the tick `limit`, as far as it fits in a message. If some of that
   * has been forgotten, the stream is empty, and starts at the first tick that is kept.
   */
  write(known: number, limit = Infinity): Stream {
    if (known + 1 < this.first) return [this.first, new Uint8Array()];
    const runs: Run[] = [];
    const end = Math.min(this.last, limit, known + this.#run);
    for (let tick = known + 1; tick <= end; tick++) {
      const [input, run] = [this.at(tick), runs.at(-1)];
      if (run && run.ticks < MAX_RUN_TICKS && sameSeatInput(run.input, input)) run.ticks++;
      else runs.push({ ticks: 1, input });
    }
    return [known + 1, writeRuns(runs)];
  }

  /** Adds what is new in a stream, up to the tick `limit`, unless that would leave a gap. */
  read([first, bytes]: Stream, limit: number): void {
    const runs = runsOf(bytes, this.#layout.bytes);
    const count = runs.reduce((sum, { ticks }) => sum + ticks, 0);
    if (count > this.#run) throw malformed(`${count} inputs are more than ${this.#run}`);
    // Counted from the stream's start, since ticks near 2^53 cannot be counted on.
    let skipped = this.last + 1 - first;
    if (skipped < 0) return;
    for (const { ticks, input } of runs) {
      const fault = input && ticks > skipped && this.#layout.findFault(input.bytes);
      if (fault) throw malformed(`an input ${fault}`);
      for (let i = skipped; i < ticks && this.last < limit; i++) this.push(input);
      skipped = Math.max(skipped - ticks, 0);
    }
  }
}
