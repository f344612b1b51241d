import type { Random } from '../../math/random';
import type { Conditions } from './conditions';
import type { NetworkTime } from './network-time';

/** The longest extra delay of a reordered message. */
const MAX_REORDER_DELAY_MS = 50;

/** One direction of a connection. */
export class SimulatedLink {
  /** The deliveries that travel in order, and the time at which the last is due. */
  readonly #queue: (() => void)[] = [];
  #due = -Infinity;
  /** The time by which every reordered message will have arrived. */
  #reorderedUntil = -Infinity;
  /** Real timers that fall due together may fire in any order, so each takes the oldest message. */
  readonly #arrive = (): void => this.#queue.shift()!();

  /** The messages that are waiting for bandwidth, each with the time at which it will have left. */
  readonly #sendBuffer: { readonly bytes: number; readonly leftAt: number }[] = [];
  #sendBufferBytes = 0;
  /** The messages that a reliable link keeps while it is partitioned. */
  #blocked: { readonly bytes: number; readonly arrive: () => void }[] = [];

  constructor(
    private readonly time: NetworkTime,
    private readonly random: Random,
    private readonly isReliable: boolean,
  ) {}

  get hasBlockedMessages(): boolean {
    return this.#blocked.length > 0;
  }

  get buffered(): number {
    this.#dropTransmitted();
    return this.#blocked.reduce((sum, { bytes }) => sum + bytes, this.#sendBufferBytes);
  }

  send(conditions: Required<Conditions>, bytes: number, deliver: () => void): void {
    if (this.isReliable) return this.#sendReliably(conditions, bytes, deliver);
    const { partitioned, loss, duplication, reordering } = conditions;
    if (partitioned) return;
    const leftAt = this.#transmit(conditions, bytes);
    if (this.#happens(loss)) return;
    for (let copies = this.#happens(duplication) ? 2 : 1; copies; copies--) {
      const due = this.#arrival(conditions, leftAt);
      if (this.#happens(reordering)) this.#reorder(due, deliver);
      else this.#enqueue(due, deliver);
    }
  }

  /**
   * Sends the close, after every message. A partition loses it, or on a reliable link delays it.
   */
  finish(conditions: Required<Conditions>, end: () => void): void {
    if (!this.isReliable && conditions.partitioned) return;
    if (this.isReliable && isBlocked(conditions)) this.#sendReliably(conditions, 0, end);
    else this.forceEnd(conditions, end);
  }

  /** Sends the close whatever the conditions, and so ahead of any messages that they block. */
  forceEnd(conditions: Required<Conditions>, end: () => void): void {
    const due = this.#arrival(conditions, this.time.now());
    this.#enqueue(Math.max(due, this.#reorderedUntil), end);
  }

  /** Sends the messages that have waited for the end of a partition. */
  resume(conditions: Required<Conditions>): void {
    const waiting = this.#blocked;
    this.#blocked = [];
    for (const { bytes, arrive } of waiting) this.#sendReliably(conditions, bytes, arrive);
  }

  #sendReliably(conditions: Required<Conditions>, bytes: number, arrive: () => void): void {
    const { loss, resendDelay } = conditions;
    if (isBlocked(conditions)) return void this.#blocked.push({ bytes, arrive });
    let leftAt = this.#transmit(conditions, bytes);
    while (this.#happens(loss)) leftAt += resendDelay;
    this.#enqueue(this.#arrival(conditions, leftAt), arrive);
  }

  /** Queues a message for bandwidth, and returns the time at which it will have left. */
  #transmit({ bandwidth }: Required<Conditions>, bytes: number): number {
    this.#dropTransmitted();
    const start = this.#sendBuffer.at(-1)?.leftAt ?? this.time.now();
    if (bandwidth === Infinity) return start;
    const leftAt = start + (1000 * bytes) / bandwidth;
    this.#sendBuffer.push({ bytes, leftAt });
    this.#sendBufferBytes += bytes;
    return leftAt;
  }

  #dropTransmitted(): void {
    const sendBuffer = this.#sendBuffer;
    while (sendBuffer[0] && sendBuffer[0].leftAt <= this.time.now()) {
      this.#sendBufferBytes -= sendBuffer.shift()!.bytes;
    }
  }

  #happens(share: number): boolean {
    return this.random.float() < share;
  }

  #arrival({ latency, jitter }: Required<Conditions>, leftAt: number): number {
    const trip = Math.max(latency + (2 * this.random.float() - 1) * jitter, 0);
    return Math.max(leftAt + trip, this.#due);
  }

  #enqueue(due: number, arrive: () => void): void {
    this.#queue.push(arrive);
    this.time.at((this.#due = due), this.#arrive);
  }

  #reorder(due: number, arrive: () => void): void {
    const late = due + this.random.float() * MAX_REORDER_DELAY_MS;
    this.#reorderedUntil = Math.max(this.#reorderedUntil, late);
    this.time.at(late, arrive);
  }
}

function isBlocked({ partitioned, loss }: Required<Conditions>): boolean {
  return partitioned || loss === 1;
}
