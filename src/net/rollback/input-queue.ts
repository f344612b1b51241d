import { findCommandFault, findPackedFault, MAX_PROFILE_BYTES } from '../../sim/commands';
import type { ValidatedSimulation } from '../../sim/definition';
import { type PackedCommand, sameBytes, type SeatInput } from '../../sim/input';
import { malformed } from '../wire';
import type { InputExtra } from './peer-protocol';

/** The most ticks of one seat in a message, unless a second has more. */
const MAX_STREAM_TICKS = 128;
/** A stream with commands ends before it passes this size, unless its first tick does. */
const MAX_STREAM_BYTES = 6144;
/** The most bytes that frame a command, or a tick's extra, in a message. */
const FRAMING_BYTES = 16;
/** Old inputs are dropped in batches of at least this many ticks, since each drop moves the rest. */
const FORGET_BATCH_TICKS = 128;

/** The most ticks of one seat in a message. */
export function maxStreamTicks(hz: number): number {
  return Math.max(MAX_STREAM_TICKS, Math.ceil(hz));
}

/** One seat's final input. The server's commands travel with the host's own seat. */
export interface PeerInput extends SeatInput {
  readonly serverCommands?: readonly PackedCommand[] | undefined;
}

/** A stretch of one seat's inputs. */
export interface InputStream {
  /** The tick of the first input. */
  readonly first: number;
  /** The inputs, as `writeRuns` encodes them. */
  readonly bytes: Uint8Array;
}

/** A stream that is about to be sent, with what its bytes leave out. */
export interface WrittenStream extends InputStream {
  /** The tick of the last input. */
  readonly last: number;
  readonly extras?: readonly Omit<InputExtra, 'seat'>[] | undefined;
}

/** Gathers the extras of one stream for each seat. Returns undefined if there are none. */
export function extrasOf(streams: readonly WrittenStream[]): InputExtra[] | undefined {
  if (!streams.some(({ extras }) => extras)) return undefined;
  return streams.flatMap(({ extras = [] }, seat) => extras.map((extra) => ({ seat, ...extra })));
}

/** The most bytes that a command takes in a message. */
export function bytesOfCommand({ type, data }: PackedCommand): number {
  return FRAMING_BYTES + bytesOfText(type + data);
}

function bytesOfText(text: string): number {
  return new TextEncoder().encode(text).length;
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
    for (let i = 0; i < input.bytes.length; i++) bytes[offset++] = input.bytes[i]!;
  }
  return bytes;
}

/**
 * Decodes the runs that reach past the first `skipped` ticks, without those ticks. Over an
 * unreliable transport most of a stream has arrived before, and is not copied again.
 */
export function readRuns(bytes: Uint8Array, inputBytes: number, skipped = 0): InputRun[] {
  const runs: InputRun[] = [];
  for (let offset = 0; offset < bytes.length;) {
    const head = bytes[offset++]!;
    const start = offset;
    if (head & SEATED_BIT) offset += inputBytes;
    if (offset > bytes.length) throw malformed(`${bytes.length} bytes are not inputs of this game`);
    const ticks = ticksOfRun(head) - skipped;
    skipped = Math.max(-ticks, 0);
    if (ticks <= 0) continue;
    const input = head & SEATED_BIT ? { bytes: copyOf(bytes, start, offset) } : undefined;
    runs.push({ ticks, input });
  }
  return runs;
}

/** How many ticks the runs cover. */
export function countTicks(bytes: Uint8Array, inputBytes: number): number {
  let ticks = 0;
  for (let offset = 0; offset < bytes.length;) {
    const head = bytes[offset]!;
    ticks += ticksOfRun(head);
    offset += head & SEATED_BIT ? 1 + inputBytes : 1;
  }
  return ticks;
}

function ticksOfRun(head: number): number {
  return (head % SEATED_BIT) + 1;
}

/** For a few bytes, a loop is several times quicker than `slice`. */
function copyOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  const copy = new Uint8Array(end - start);
  for (let i = 0; i < copy.length; i++) copy[i] = bytes[start + i]!;
  return copy;
}

/** The part of a game that a queue needs to check the inputs that it receives. */
type Game = Pick<ValidatedSimulation, 'hz' | 'commands'> & {
  readonly input: Pick<ValidatedSimulation['input'], 'bytes' | 'findFault'>;
};

/** One seat's inputs, tick after tick without gaps. `undefined` stands for an empty seat. */
export class InputQueue {
  /** The earliest tick that is kept. */
  first = 1;
  /** Adds the commands and the profile to each input as it is pushed. Only the host sets it. */
  complete: ((input: SeatInput, tick: number) => PeerInput) | undefined;
  readonly #game: Game;
  readonly #maxStreamTicks: number;
  #inputs: (PeerInput | undefined)[] = [];

  constructor(game: Game) {
    this.#game = game;
    this.#maxStreamTicks = maxStreamTicks(game.hz);
  }

  get last(): number {
    return this.first + this.#inputs.length - 1;
  }

  has(tick: number): boolean {
    return tick >= this.first && tick <= this.last;
  }

  at(tick: number): PeerInput | undefined {
    return this.#inputs[tick - this.first];
  }

  push(input: PeerInput | undefined): void {
    this.#inputs.push(input && this.complete ? this.complete(input, this.last + 1) : input);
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
  write(known: number, limit = Infinity): WrittenStream {
    if (known + 1 < this.first) {
      return { first: this.first, last: this.first - 1, bytes: new Uint8Array() };
    }
    const runs: InputRun[] = [];
    const end = Math.min(this.last, limit, known + this.#maxStreamTicks);
    let extras: Omit<InputExtra, 'seat'>[] | undefined;
    let last = known;
    let extraBytes = 0;
    let run: InputRun | undefined;
    for (; last < end; last++) {
      const input = this.at(last + 1);
      const extra = input && extraOf(input, last + 1);
      if (extra) extraBytes += bytesOfExtra(extra);
      const bytes = extraBytes && extraBytes + runs.length * (1 + this.#game.input.bytes);
      if (run && bytes > MAX_STREAM_BYTES) break;
      if (extra) (extras ??= []).push(extra);
      if (run && run.ticks < MAX_RUN_TICKS && haveSameBytes(run.input, input)) run.ticks++;
      else runs.push((run = { ticks: 1, input }));
    }
    return { first: known + 1, last, bytes: writeRuns(runs), extras };
  }

  /** Adds a stream's new inputs, up to the tick `limit`, unless that would leave a gap. */
  read({ first, bytes }: InputStream, limit: number, extras?: readonly InputExtra[]): void {
    const layout = this.#game.input;
    const known = this.last;
    // Count from the stream's start, since arithmetic on ticks near 2^53 is not exact.
    const skipped = known + 1 - first;
    const runs = readRuns(bytes, layout.bytes, skipped < 0 ? Infinity : skipped);
    const count = countTicks(bytes, layout.bytes);
    if (count > this.#maxStreamTicks) {
      throw malformed(`${count} inputs are more than ${this.#maxStreamTicks}`);
    }
    if (skipped < 0) return;
    for (const { ticks, input } of runs) {
      const fault = input && layout.findFault(input.bytes);
      if (fault) throw malformed(`an input ${fault}`);
      for (let i = 0; i < ticks && this.last < limit; i++) this.push(input);
    }
    if (extras) for (const extra of extras) if (extra.tick > known) this.#addExtra(extra);
  }

  #addExtra({ tick, profile, commands, serverCommands }: InputExtra): void {
    const input = this.at(tick);
    if (!input) return;
    const fault = [
      profile === null ? undefined : findPackedFault('a profile', profile, MAX_PROFILE_BYTES),
      ...commands.map((each) => findCommandFault(this.#game, each, 'player')),
      ...serverCommands.map((each) => findCommandFault(this.#game, each, 'server')),
    ].find(Boolean);
    if (fault) throw malformed(`an input does not fit this game (${fault})`);
    this.#inputs[tick - this.first] = {
      bytes: input.bytes,
      profile: profile === null ? undefined : { data: profile, source: 'client' },
      commands,
      serverCommands,
    };
  }
}

function haveSameBytes(a: SeatInput | undefined, b: SeatInput | undefined): boolean {
  return a && b ? sameBytes(a.bytes, b.bytes) : a === b;
}

function extraOf(input: PeerInput, tick: number): Omit<InputExtra, 'seat'> | undefined {
  if (!input.profile && !input.commands && !input.serverCommands) return undefined;
  const { profile, commands = [], serverCommands = [] } = input;
  return { tick, profile: profile?.data ?? null, commands, serverCommands };
}

function bytesOfExtra({ profile, commands, serverCommands }: Omit<InputExtra, 'seat'>): number {
  const own = FRAMING_BYTES + bytesOfText(profile ?? '');
  return [...commands, ...serverCommands].reduce((sum, each) => sum + bytesOfCommand(each), own);
}
