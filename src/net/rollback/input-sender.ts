import { sameBytes } from '../../sim/input';
import type { LimitedTransport } from '../session';
import { malformed } from '../wire';
import { countTicks, type InputRun, type InputStream, readRuns, writeRuns } from './input-queue';

/** The longest time between messages over an unreliable transport. */
const HEARTBEAT_MS = 33;
/** The longest time between full messages over a reliable transport. */
const RELIABLE_HEARTBEAT_MS = 150;
/** With more bytes than this waiting to leave, messages are merged into one every so often. */
export const CONGESTED_BYTES = 256;
const CONGESTED_INTERVAL_MS = 100;
/** The most ticks that a `repeat` message may stand for. */
const MAX_REPEAT_TICKS = 128;

/**
 * Tracks where each input stream of one direction of a reliable connection ends. Both peers track
 * the same ends, so "the last input, for two more ticks" needs only the number 2.
 */
export class StreamEnds {
  readonly #ends: ({ readonly tick: number; readonly input: InputRun['input'] } | undefined)[] = [];

  constructor(private readonly inputBytes: number) {}

  /** The last tick that a stream has carried, or 0. */
  last(index: number): number {
    return this.#ends[index]?.tick ?? 0;
  }

  note(streams: readonly InputStream[]): void {
    streams.forEach(({ first, bytes }, index) => {
      const ticks = countTicks(bytes, this.inputBytes);
      if (!ticks) return;
      const { input } = readRuns(bytes, this.inputBytes, ticks - 1)[0]!;
      this.#ends[index] = { tick: first - 1 + ticks, input };
    });
  }

  /** The streams that a `repeat` message stands for. */
  expand(counts: readonly number[]): InputStream[] {
    return counts.map((count, index) => {
      const stream = this.#repeat(index, count);
      if (!stream) throw malformed('a repeat has no input to repeat, or too many');
      return stream;
    });
  }

  /** Returns each stream's length in ticks, if every stream only repeats its last input. */
  abbreviate(streams: readonly InputStream[]): number[] | undefined {
    const counts = streams.map(({ bytes }) => readRuns(bytes, this.inputBytes)[0]?.ticks ?? 0);
    const isRepeat = streams.every(({ first, bytes }, index) => {
      const repeated = this.#repeat(index, counts[index]!);
      return repeated?.first === first && sameBytes(repeated.bytes, bytes);
    });
    return isRepeat ? counts : undefined;
  }

  #repeat(index: number, ticks: number): InputStream | undefined {
    const end = this.#ends[index];
    if (!end || ticks > MAX_REPEAT_TICKS) return undefined;
    return { first: end.tick + 1, bytes: writeRuns(ticks ? [{ ticks, input: end.input }] : []) };
  }
}

/** The content that a peer could send in this frame. */
export interface PendingMessage {
  readonly streams: readonly InputStream[];
  /** A number that changes whenever the sender has a new input. */
  readonly newest: number;
  /** The other fields that must not wait for a heartbeat. */
  readonly status: readonly unknown[];
  /** Whether a `repeat` message would tell the receiver the sender's tick. */
  mayRepeat(counts: readonly number[]): boolean;
}

/**
 * Decides what a peer sends over one connection, and when. Over an unreliable transport, each
 * message has every unacknowledged input. Over a reliable transport, each input is sent once.
 */
export class InputSender {
  sentAt = -Infinity;
  #ends: StreamEnds;
  #fullAt = -Infinity;
  #newest = 0;
  #status = '';

  constructor(
    readonly transport: LimitedTransport,
    private readonly inputBytes: number,
  ) {
    this.#ends = new StreamEnds(inputBytes);
  }

  /** The last tick of a stream that need not be sent, given the last that was acknowledged. */
  known(index: number, acknowledged: number): number {
    return Math.max(acknowledged, this.#ends.last(index));
  }

  /** Forgets what was sent, for streams that start afresh. */
  restart(): void {
    this.#ends = new StreamEnds(this.inputBytes);
  }

  /**
   * Returns 'full', the counts of a `repeat` message, or nothing. The caller must send that
   * message.
   */
  decide(now: number, pending: PendingMessage): 'full' | number[] | undefined {
    const { transport } = this;
    const isCongested = transport.buffered > CONGESTED_BYTES;
    if (!transport.hasRoom() || (isCongested && now < this.sentAt + CONGESTED_INTERVAL_MS)) {
      return undefined;
    }
    if (!transport.reliable) {
      if (pending.newest === this.#newest && now < this.sentAt + HEARTBEAT_MS) return undefined;
      [this.#newest, this.sentAt] = [pending.newest, now];
      return 'full';
    }

    const status = JSON.stringify(pending.status);
    const needsFull = status !== this.#status || now >= this.#fullAt + RELIABLE_HEARTBEAT_MS;
    if (!needsFull && pending.streams.every(({ bytes }) => !bytes.length)) return undefined;
    const counts = needsFull ? undefined : this.#ends.abbreviate(pending.streams);
    this.#ends.note(pending.streams);
    this.sentAt = now;
    if (counts && pending.mayRepeat(counts)) return counts;
    [this.#status, this.#fullAt] = [status, now];
    return 'full';
  }
}
