import type { Random } from '../math';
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

  constructor(
    private readonly time: NetworkTime,
    private readonly random: Random,
  ) {}

  send(conditions: Required<Conditions>, deliver: () => void): void {
    const { partitioned, loss, duplication, reordering } = conditions;
    if (partitioned || this.#happens(loss)) return;
    for (let copies = this.#happens(duplication) ? 2 : 1; copies; copies--) {
      const due = this.#arrival(conditions);
      if (this.#happens(reordering)) this.#holdBack(due, deliver);
      else this.#enqueue(due, deliver);
    }
  }

  /** The end comes after every message, and is never lost. */
  finish(conditions: Required<Conditions>, end: () => void): void {
    this.#enqueue(Math.max(this.#arrival(conditions), this.#heldUntil), end);
  }

  #happens(share: number): boolean {
    return this.random.float() < share;
  }

  #arrival({ latency, jitter }: Required<Conditions>): number {
    const trip = Math.max(latency + (2 * this.random.float() - 1) * jitter, 0);
    return Math.max(this.time.now() + trip, this.#due);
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
