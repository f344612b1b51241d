import { MAX_ARCHIVE_BYTES, type Recipient } from '../events';
import { createSecretIn, type FinalEvents, type LimitedTransport, type Session } from '../session';
import { encode, malformed } from '../wire';
import type { Checkpoint } from './checkpoints';
import { extrasOf } from './input-queue';
import { type FromGuest, NO_SEAT, toGuest } from './peer-protocol';
import { type HostContext, writeFinalEvents } from './remote-peer';
import { RemotePeerChannel, type UpdateFields } from './remote-peer-channel';
import { SnapshotOffers } from './snapshot-offers';

/** A spectator is told no event that has an audience. */
const PUBLIC: Recipient = { seat: NO_SEAT, since: null, formerSeats: [] };
/** The most bytes of a spectator's last updates, which leaves room for one more. */
const MAX_FINAL_BYTES = MAX_ARCHIVE_BYTES - 2 ** 16;

/** The part of the match that spectators may see by now. */
export interface Broadcast {
  readonly tick: number;
  /** The latest checkpoints up to that tick, oldest first. There is always one. */
  readonly checkpoints: readonly Checkpoint[];
}

/** The host's record of one spectator. Nothing that a spectator reports reaches the match. */
export class RemoteSpectator implements Session<FromGuest> {
  readonly token: string;
  /** When the spectator was last offered a snapshot. */
  offeredAt = -Infinity;
  #channel: RemotePeerChannel | undefined;
  readonly #offers: SnapshotOffers;
  #serial = 0;

  constructor(
    private readonly host: HostContext,
    private readonly broadcast: Broadcast,
  ) {
    this.token = createSecretIn(host.matchId);
    this.#offers = new SnapshotOffers(host.syncLayer.checkpoints, host.archive);
  }

  get needsOffer(): boolean {
    return this.#channel?.isOfferDue(this.host.now()) ?? false;
  }

  reconnect(): void {
    this.#channel = undefined;
  }

  receive(message: FromGuest, transport: LimitedTransport): void {
    if (message.type === 'desync') return;
    const { runner, queues } = this.host.syncLayer;
    const channel = (this.#channel ??= new RemotePeerChannel(transport, runner.game.input.bytes));
    const report = channel.receive(message, this.host.now());
    if (report && report.have.length !== queues.length) {
      throw malformed('a report has the wrong seats');
    }
  }

  offer(): void {
    const channel = this.#channel!;
    const report = channel.report!;
    const { checkpoints } = this.broadcast;
    const checkpoint =
      checkpoints.find(({ tick }) => tick === report.need!.tick) ?? checkpoints.at(-1)!;
    // The host runs no tick again for a spectator, since the players would feel that.
    const isCheap = checkpoint.tick === report.need!.tick && checkpoint.interval?.snapshots;
    if (isCheap && this.#offers.isTraceDue(report)) this.#offers.trace(report);
    const verified = Math.min(report.verified, this.broadcast.tick);
    this.offeredAt = this.host.now();
    channel.offer(
      this.#offers.make(report.need!.request, checkpoint, PUBLIC, verified),
      this.offeredAt,
    );
  }

  sendUpdate(): void {
    const { host, broadcast } = this;
    const nextSerial = (): number => ++this.#serial;
    this.#channel?.send(
      host.now(),
      host.syncLayer.queues,
      nextSerial,
      this.#fields(),
      broadcast.tick,
    );
  }

  /** Sends up to so many chunks of a snapshot, and returns how many it has sent. */
  sendChunks(count: number, maxBufferedBytes: number): number {
    return this.#channel?.sendChunks(count, maxBufferedBytes) ?? 0;
  }

  /** Makes the updates that take the spectator to the end of the match, however it is delayed. */
  finalEvents(): FinalEvents {
    const { queues, confirmed } = this.host.syncLayer;
    const updates: Uint8Array[] = [];
    let known = this.#channel?.report?.have ?? [];
    for (let bytes = 0; bytes < MAX_FINAL_BYTES && known.some((last) => last < confirmed);) {
      const inputs = queues.map((queue, seat) => queue.write(known[seat]!, confirmed));
      if (inputs.some(({ first }, seat) => first > known[seat]! + 1)) break;
      const fields = { serial: ++this.#serial, inputs, extras: extrasOf(inputs), offer: null };
      updates.push(toGuest.write({ type: 'update', ...this.#fields(), started: true, ...fields }));
      bytes += updates.at(-1)!.length;
      known = inputs.map(({ last }) => last);
    }
    return writeFinalEvents(encode(updates), this.#channel?.transport.reliable ?? false);
  }

  #fields(): UpdateFields {
    const { tick, checkpoints } = this.broadcast;
    const checksums = checkpoints.slice(-2);
    return { tick, lead: 0, started: tick > 0, from: null, since: null, checksums };
  }
}
