import type { Random } from '../../math/random';
import type { NetworkTime } from './network-time';
import type { Conditions } from './network-types';

/** A message that is overtaken is held back for up to this many milliseconds. */
const HOLD_UP = 50;

/** One direction of a connection. */
export class Lane {
  /** What travels in order, and when the last of that is due. */
  readonly #queue: (() => void)[] = [];
  #due = -Infinity;
  /** When all that was held back will have come. */
  #heldUntil = -Infinity;
  /** Real timers that fall due together may fire in any order, so each takes the oldest message. */
  readonly #arrive = (): void => this.#queue.shift()!();

  /** The messages that the bandwidth has not let out yet, each with the time at which it will have. */
  readonly #leaving: { readonly bytes: number; readonly leftAt: number }[] = [];
  #leavingBytes = 0;
  /** What a reliable lane keeps while it is partitioned. */
  #waiting: { readonly bytes: number; readonly arrive: () => void }[] = [];

  constructor(
    private readonly time: NetworkTime,
    private readonly random: Random,
    private readonly isReliable: boolean,
  ) {}

  get isHeldUp(): boolean {
    return this.#waiting.length > 0;
  }

  get buffered(): number {
    this.#dropLeft();
    return this.#waiting.reduce((sum, { bytes }) => sum + bytes, this.#leavingBytes);
  }

  send(conditions: Required<Conditions>, bytes: number, deliver: () => void): void {
    if (this.isReliable) return this.#sendReliably(conditions, bytes, deliver);
    const { partitioned, loss, duplication, reordering } = conditions;
    if (partitioned) return;
    const leftAt = this.#leave(conditions, bytes);
    if (this.#happens(loss)) return;
    for (let copies = this.#happens(duplication) ? 2 : 1; copies; copies--) {
      const due = this.#arrival(conditions, leftAt);
      if (this.#happens(reordering)) this.#holdBack(due, deliver);
      else this.#enqueue(due, deliver);
    }
  }

  /** The end comes after every message. A partition loses it, or on a reliable lane holds it up. */
  finish(conditions: Required<Conditions>, end: () => void): void {
    if (!this.isReliable && conditions.partitioned) return;
    if (this.isReliable && isBlocked(conditions)) this.#sendReliably(conditions, 0, end);
    else this.forceEnd(conditions, end);
  }

  /** Sends the end whatever the conditions, and so ahead of any messages that they hold up. */
  forceEnd(conditions: Required<Conditions>, end: () => void): void {
    const due = this.#arrival(conditions, this.time.now());
    this.#enqueue(Math.max(due, this.#heldUntil), end);
  }

  /** Sends what has waited for the end of a partition. */
  resume(conditions: Required<Conditions>): void {
    const waiting = this.#waiting;
    this.#waiting = [];
    for (const { bytes, arrive } of waiting) this.#sendReliably(conditions, bytes, arrive);
  }

  #sendReliably(conditions: Required<Conditions>, bytes: number, arrive: () => void): void {
    const { loss, resendDelay } = conditions;
    if (isBlocked(conditions)) return void this.#waiting.push({ bytes, arrive });
    let leftAt = this.#leave(conditions, bytes);
    while (this.#happens(loss)) leftAt += resendDelay;
    this.#enqueue(this.#arrival(conditions, leftAt), arrive);
  }

  /** When a message that is sent now will have left, behind those that are leaving already. */
  #leave({ bandwidth }: Required<Conditions>, bytes: number): number {
    this.#dropLeft();
    const start = this.#leaving.at(-1)?.leftAt ?? this.time.now();
    if (bandwidth === Infinity) return start;
    const leftAt = start + (1000 * bytes) / bandwidth;
    this.#leaving.push({ bytes, leftAt });
    this.#leavingBytes += bytes;
    return leftAt;
  }

  #dropLeft(): void {
    const leaving = this.#leaving;
    while (leaving[0] && leaving[0].leftAt <= this.time.now()) {
      this.#leavingBytes -= leaving.shift()!.bytes;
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

  #holdBack(due: number, arrive: () => void): void {
    const late = due + this.random.float() * HOLD_UP;
    this.#heldUntil = Math.max(this.#heldUntil, late);
    this.time.at(late, arrive);
  }
}

function isBlocked({ partitioned, loss }: Required<Conditions>): boolean {
  return partitioned || loss === 1;
}
