import { MAX_PEERS } from '../../net/rollback';
import { type NetError, pastLimit } from '../../net/transport';

/**
 * Shares out the buffer of a host's one socket. It keeps for each guest the most bytes that can be
 * its own there, so that one who sends more than the host reads goes before the buffer is full.
 */
export class RelayQuota {
  readonly #shares = new Map<number, number>();
  /** What departed guests may have left there. A newcomer may be one of them, so it starts there. */
  #leftBehind = 0;

  constructor(
    private readonly sendBuffer: number,
    private readonly buffered: () => number,
  ) {}

  /** Counts bytes that are about to be passed on, or says why their sender has to go. */
  add(guest: number, bytes: number): NetError | undefined {
    const buffered = this.buffered();
    this.#leftBehind = Math.min(this.#leftBehind, buffered);
    const share = Math.min(this.#shares.get(guest) ?? this.#leftBehind, buffered);
    if (share > this.sendBuffer / MAX_PEERS) {
      const what = "this guest has filled its quarter of the host's buffer";
      return pastLimit(what, 'sendBuffer', this.sendBuffer);
    }
    this.#shares.set(guest, share + bytes);
    return undefined;
  }

  remove(guest: number): void {
    this.#leftBehind = Math.max(this.#leftBehind, this.#shares.get(guest) ?? 0);
    this.#shares.delete(guest);
  }
}
