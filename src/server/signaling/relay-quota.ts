import { MAX_PEERS } from '../../net/rollback';
import { limitError, type NetError } from '../../net/transport';

/** The host's send buffer is cut into this many parts, and all spectators share one. */
const SPECTATOR_PARTS = 64;

/**
 * Shares the send buffer of a host's socket between its guests. The quota tracks an upper bound on
 * each guest's bytes in the buffer. A guest who sends faster than the host reads is thus refused
 * before the buffer fills.
 */
export class RelayQuota {
  readonly #shares = new Map<number, number>();
  /**
   * The most bytes that a departed guest may have left in the buffer. A newcomer may be that guest
   * again, so its share starts at this amount.
   */
  #leftBehind = 0;
  #spectatorBytes = 0;

  constructor(
    private readonly sendBuffer: number,
    private readonly buffered: () => number,
  ) {}

  /**
   * Counts bytes that are about to be relayed. Returns a refusal if the guest is over its share.
   */
  add(guest: number, bytes: number): NetError | undefined {
    const buffered = this.buffered();
    this.#leftBehind = Math.min(this.#leftBehind, buffered);
    const share = Math.min(this.#shares.get(guest) ?? this.#leftBehind, buffered);
    if (share > this.sendBuffer / MAX_PEERS) {
      const what = "this guest has filled its quarter of the host's buffer";
      return limitError(what, 'sendBuffer', this.sendBuffer);
    }
    this.#shares.set(guest, share + bytes);
    return undefined;
  }

  /**
   * Counts a spectator's bytes, and returns whether they may be relayed. The players' messages wait
   * behind them, so all spectators share a small part of the buffer, and lose what does not fit.
   */
  addForSpectators(bytes: number): boolean {
    this.#spectatorBytes = Math.min(this.#spectatorBytes, this.buffered());
    if (this.#spectatorBytes > this.sendBuffer / SPECTATOR_PARTS) return false;
    this.#spectatorBytes += bytes;
    return true;
  }

  remove(guest: number): void {
    this.#leftBehind = Math.max(this.#leftBehind, this.#shares.get(guest) ?? 0);
    this.#shares.delete(guest);
  }
}
