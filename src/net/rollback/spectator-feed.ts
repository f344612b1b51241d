import { CHECKSUM_INTERVAL_TICKS } from '../../sim/replay';
import type { Checkpoint } from './checkpoints';
import type { HostContext } from './remote-peer';
import type { Broadcast, RemoteSpectator } from './remote-spectator';

/** The most checkpoints that wait out the delay. A long delay skips some. */
const MAX_DELAYED_CHECKPOINTS = 32;
/** How many checkpoints are kept once spectators may see them. */
const VISIBLE_CHECKPOINTS = 3;
const UPDATE_INTERVAL_MS = 50;
/** Each offer copies a snapshot, so all spectators together get only one in this time. */
const OFFER_INTERVAL_MS = 250;
/** The chunks that all spectators together get: about 250 kB a second. */
const CHUNKS_PER_SECOND = 230;
const MAX_CHUNKS_PER_FRAME = 16;
/** A chunk waits while more bytes than this do. On the relay, the players share that buffer. */
const MAX_BUFFERED_BYTES = 2048;
/** How many times less spectators are sent while a player's messages are queuing. */
const CONGESTED_SLOWDOWN = 5;

/**
 * Decides what the spectators may see, and rations what they cost the host. The host holds the
 * delay, so no spectator's code can see past it.
 *
 *     ticks   ... 600 ...... 660 .. 671 ................ 851 ... 855
 *                 ^ visible checkpoints ^ tick   delay   ^ confirmed
 */
export class SpectatorFeed implements Broadcast {
  tick = 0;
  checkpoints: readonly Checkpoint[];
  readonly #delayed: Checkpoint[] = [];
  /** The ticks between the checkpoints that spectators get. */
  readonly #strideTicks: number;
  #notedTick = 0;
  #updatedAt = -Infinity;
  #offeredAt = -Infinity;
  #sentAt = 0;
  #chunkCredit = 0;
  #turn = 0;

  constructor(
    private readonly host: HostContext,
    private readonly delayTicks: number,
  ) {
    this.checkpoints = host.syncLayer.checkpoints.list;
    const stride = Math.ceil(delayTicks / CHECKSUM_INTERVAL_TICKS / MAX_DELAYED_CHECKPOINTS);
    this.#strideTicks = Math.max(stride, 1) * CHECKSUM_INTERVAL_TICKS;
  }

  /** Follows the match. Call it as each tick is confirmed, with or without spectators. */
  advance(): void {
    const { syncLayer } = this.host;
    const latest = syncLayer.checkpoints.list.at(-1)!;
    if (latest.tick >= this.#notedTick + this.#strideTicks) {
      this.#notedTick = latest.tick;
      this.#delayed.push(this.delayTicks ? { ...latest, interval: undefined } : latest);
    }
    this.tick = Math.max(syncLayer.confirmed - this.delayTicks, 0);
    if (this.#delayed.length && this.#delayed[0]!.tick <= this.tick) {
      this.checkpoints = [...this.checkpoints, this.#delayed.shift()!].slice(-VISIBLE_CHECKPOINTS);
    }
    syncLayer.keptFrom = Math.min(this.tick - syncLayer.keptTicks, this.checkpoints[0]!.tick);
  }

  /**
   * Sends the connected spectators what is due in this frame. Call it after the players have been
   * sent theirs.
   */
  send(spectators: readonly RemoteSpectator[], arePlayersCongested: boolean): void {
    const now = this.host.now();
    const slowdown = arePlayersCongested ? CONGESTED_SLOWDOWN : 1;
    if (now >= this.#offeredAt + OFFER_INTERVAL_MS) this.#offerToLongestWaiting(spectators, now);
    if (now >= this.#updatedAt + UPDATE_INTERVAL_MS * slowdown) {
      this.#updatedAt = now;
      for (const spectator of spectators) spectator.sendUpdate();
    }

    const earned = ((now - this.#sentAt) * CHUNKS_PER_SECOND) / 1000 / slowdown;
    this.#sentAt = now;
    this.#chunkCredit = Math.min(this.#chunkCredit + earned, MAX_CHUNKS_PER_FRAME);
    for (let i = 0; i < spectators.length && this.#chunkCredit >= 1; i++) {
      const spectator = spectators[this.#turn++ % spectators.length]!;
      this.#chunkCredit -= spectator.sendChunks(Math.floor(this.#chunkCredit), MAX_BUFFERED_BYTES);
    }
  }

  #offerToLongestWaiting(spectators: readonly RemoteSpectator[], now: number): void {
    let next: RemoteSpectator | undefined;
    for (const each of spectators) {
      if (each.needsOffer && (!next || each.offeredAt < next.offeredAt)) next = each;
    }
    if (!next) return;
    this.#offeredAt = now;
    next.offer();
  }
}
