import { type PackedInputLayout, sameSeatInput, type SeatInput } from '../../sim/input';
import { malformed } from '../wire';

/** The most ticks of one seat in a message, unless a second has more. */
const MAX_STREAM_TICKS = 128;
/** Old inputs are dropped in batches of at least this many ticks, since each drop moves the rest. */
const FORGET_BATCH_TICKS = 128;

/** The most ticks of one seat in a message. */
export function maxStreamTicks(hz: number): number {
  return Math.max(MAX_STREAM_TICKS, Math.ceil(hz));
}

/** A stretch of one seat's inputs. */
export interface InputStream {
  /** The tick of the first input. */
  readonly first: number;
  /** The inputs, as `writeRuns` encodes them. */
  readonly bytes: Uint8Array;
}

/** Ticks in a row with the same input. `undefined` stands for an empty seat. */
export interface InputRun {
  ticks: number;
  readonly input: SeatInput | undefined;
}

/**
 * A run's first byte has this bit if an input follows. The other bits count the ticks, less one.
 */
const SEATED_BIT = 0x80;
const MAX_RUN_TICKS = 0x80;

export function writeRuns(runs: readonly InputRun[]): Uint8Array {
  let length = runs.length;
  for (const { input } of runs) length += input?.bytes.length ?? 0;
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const { ticks, input } of runs) {
    bytes[offset++] = (input ? SEATED_BIT : 0) + ticks - 1;
    if (!input) continue;
    bytes.set(input.bytes, offset);
    offset += input.bytes.length;
  }
  return bytes;
}

export function readRuns(bytes: Uint8Array, inputBytes: number): InputRun[] {
  const runs: InputRun[] = [];
  for (let offset = 0; offset < bytes.length;) {
    const head = bytes[offset++]!;
    const input =
      head & SEATED_BIT ? { bytes: bytes.slice(offset, (offset += inputBytes)) } : undefined;
    if (offset > bytes.length) throw malformed(`${bytes.length} bytes are not inputs of this game`);
    runs.push({ ticks: (head % SEATED_BIT) + 1, input });
  }
  return runs;
}

/** The part of a game's input layout that a queue needs to check the inputs that it receives. */
type InputLayout = Pick<PackedInputLayout<unknown>, 'bytes' | 'findFault'>;

/** One seat's inputs, tick after tick without gaps. `undefined` stands for an empty seat. */
export class InputQueue {
  /** The earliest tick that is kept. */
  first = 1;
  readonly #layout: InputLayout;
  readonly #maxStreamTicks: number;
  #inputs: (SeatInput | undefined)[] = [];

  constructor({ input, hz }: { readonly input: InputLayout; readonly hz: number }) {
    this.#layout = input;
    this.#maxStreamTicks = maxStreamTicks(hz);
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

  /** Empties the queue. The next input will be that of `tick`. */
  restart(tick: number): void {
    this.first = tick;
    this.#inputs = [];
  }

  /** Drops the inputs before `tick`, once there is a batch of them. */
  forget(tick: number): void {
    if (tick - this.first >= FORGET_BATCH_TICKS) {
      this.first += this.#inputs.splice(0, tick - this.first).length;
    }
  }

  /**
   * Encodes the inputs after the tick `known` and up to the tick `limit`, as far as they fit in a
   * message. If some have been forgotten, the stream is empty and starts at the first kept tick.
   */
  write(known: number, limit = Infinity): InputStream {
    if (known + 1 < this.first) return { first: this.first, bytes: new Uint8Array() };
    const runs: InputRun[] = [];
    const end = Math.min(this.last, limit, known + this.#maxStreamTicks);
    for (let tick = known + 1; tick <= end; tick++) {
      const [input, run] = [this.at(tick), runs.at(-1)];
      if (run && run.ticks < MAX_RUN_TICKS && sameSeatInput(run.input, input)) run.ticks++;
      else runs.push({ ticks: 1, input });
    }
    return { first: known + 1, bytes: writeRuns(runs) };
  }

  /** Adds a stream's new inputs, up to the tick `limit`, unless that would leave a gap. */
  read({ first, bytes }: InputStream, limit: number): void {
    const runs = readRuns(bytes, this.#layout.bytes);
    const count = runs.reduce((sum, { ticks }) => sum + ticks, 0);
    if (count > this.#maxStreamTicks) {
      throw malformed(`${count} inputs are more than ${this.#maxStreamTicks}`);
    }
    // Count from the stream's start, since arithmetic on ticks near 2^53 is not exact.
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
