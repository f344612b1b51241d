import {
  chunkOf,
  type LimitedTransport,
  MAX_CHUNKS_IN_FLIGHT,
  MAX_CHUNKS_PER_REQUEST,
} from '../session';
import { malformed } from '../wire';
import { extrasOf, type InputQueue } from './input-queue';
import { CONGESTED_BYTES, InputSender, StreamEnds } from './input-sender';
import {
  type ChunkRequest,
  type DesyncMessage,
  type FromGuest,
  type Report,
  toGuest,
  type Update,
} from './peer-protocol';

/**
 * A guest that has not reported for this long gets one message in each such time. That keeps a
 * hidden page answering, and does not fill its inbox.
 */
const QUIET_MS = 1000;
/** The least time between two offers, since each offer copies a snapshot and its guest's events. */
const OFFER_INTERVAL_MS = 250;
/** No chunk is sent while more bytes than this wait to leave. */
const MAX_BUFFERED_BYTES = 2 ** 16;

/** The longest that an update with commands waits for a send buffer to empty. */
const MAX_BUFFER_WAIT_MS = 500;
/** A backlog counts as lost after a round trip, and the time that a link this slow needs for it. */
const SLOW_LINK_BYTES_PER_MS = 8;
/** A smaller update is repeated like any other. */
const MIN_BACKLOG_BYTES = 400;

/** A snapshot that a guest may fetch. In `bytes`, the guest's events follow the snapshot. */
export interface Offer {
  readonly request: number;
  readonly tick: number;
  readonly bytes: Uint8Array;
  readonly snapshotBytes: number;
  readonly origin: Update['origin'];
}

/** The fields of an update that do not depend on the connection. */
export type UpdateFields = Omit<
  Update,
  'type' | 'serial' | 'inputs' | 'offer' | 'origin' | 'extras'
>;

/** The host's end of one connection to a guest. A guest that reconnects gets a new channel. */
export class RemotePeerChannel {
  /** The guest's newest report. */
  report: Report | undefined;
  readonly #sender: InputSender;
  readonly #receivedEnds: StreamEnds;
  #receivedAt = 0;
  #sentTick = 0;
  /** The latest large update to a guest that is not playing: its last ticks, and when it is lost. */
  #backlog: { readonly lasts: readonly number[]; readonly lostAt: number } | undefined;
  #offer: Offer | undefined;
  #offeredAt = -Infinity;
  /** The indexes of the chunks that wait to be sent. */
  readonly #requestedChunks = new Set<number>();

  constructor(
    readonly transport: LimitedTransport,
    inputBytes: number,
  ) {
    this.#sender = new InputSender(transport, inputBytes);
    this.#receivedEnds = new StreamEnds(inputBytes);
  }

  /** Returns the report that a message is or stands for, unless a newer report has arrived. */
  receive(message: Exclude<FromGuest, DesyncMessage>, now: number): Report | undefined {
    if (message.type === 'chunkRequest') {
      this.#onChunkRequest(message);
      return undefined;
    }
    const report = message.type === 'report' ? message : this.#expand(message.count);
    if (report.serial <= (this.report?.serial ?? 0)) return undefined;
    if (this.transport.reliable) this.#receivedEnds.note([report.inputs]);
    if (report.need?.request !== this.#offer?.request) {
      this.#offer = undefined;
      this.#requestedChunks.clear();
    }
    this.#receivedAt = now;
    return (this.report = report);
  }

  isOfferDue(now: number): boolean {
    return !!this.report?.need && !this.#offer && now >= this.#offeredAt + OFFER_INTERVAL_MS;
  }

  offer(offer: Offer, now: number): void {
    [this.#offer, this.#offeredAt] = [offer, now];
  }

  /** Sends an update if one is due, with the inputs up to `lastTick`. */
  send(
    now: number,
    queues: readonly InputQueue[],
    nextSerial: () => number,
    fields: UpdateFields,
    lastTick = Infinity,
  ): void {
    const [{ report, transport }, sender] = [this, this.#sender];
    if (!report) return;
    if (now > this.#receivedAt + QUIET_MS && now < sender.sentAt + QUIET_MS) return;

    const inputs = queues.map((queue, seat) =>
      queue.write(sender.known(seat, report.have[seat]!), Math.min(report.room, lastTick)),
    );
    const extras = extrasOf(inputs);
    if (extras && !transport.reliable && this.#wouldCrowdLink(now, report)) return;
    const currentOffer = this.#offer;
    const offer: Update['offer'] = currentOffer
      ? {
          request: currentOffer.request,
          tick: currentOffer.tick,
          totalBytes: currentOffer.bytes.length,
          snapshotBytes: currentOffer.snapshotBytes,
        }
      : null;
    const decision = sender.decide(now, {
      streams: inputs,
      newest: queues.reduce((sum, { last }) => sum + Math.min(last, lastTick), 0),
      status: [fields.started, fields.from, offer],
      mayRepeat: () => !extras,
    });
    if (decision) {
      const [serial, ticks] = [nextSerial(), fields.tick - this.#sentTick];
      this.#sentTick = fields.tick;
      const message =
        decision === 'full'
          ? toGuest.write({
              type: 'update',
              serial,
              inputs,
              offer,
              origin: currentOffer?.origin,
              extras,
              ...fields,
            })
          : toGuest.write({ type: 'repeat', ticks, counts: decision });
      transport.send(message);
      const isBacklog = extras && fields.from === null && message.length >= MIN_BACKLOG_BYTES;
      const waitMs = Math.min(report.ping, QUIET_MS) + message.length / SLOW_LINK_BYTES_PER_MS;
      this.#backlog = isBacklog
        ? { lasts: inputs.map(({ last }) => last), lostAt: now + waitMs }
        : undefined;
    }
  }

  /** Sends up to so many of the requested chunks, and returns how many it has sent. */
  sendChunks(count = 2 * MAX_CHUNKS_PER_REQUEST, maxBufferedBytes = MAX_BUFFERED_BYTES): number {
    if (!this.#offer) return 0;
    const [{ transport }, { request, bytes }] = [this, this.#offer];
    let sent = 0;
    for (const index of this.#requestedChunks) {
      if (sent === count || transport.buffered > maxBufferedBytes || !transport.hasRoom()) break;
      this.#requestedChunks.delete(index);
      transport.send(
        toGuest.write({ type: 'chunk', request, index, bytes: chunkOf(bytes, index) }),
      );
      sent++;
    }
    return sent;
  }

  /**
   * Whether an update with commands should wait. Over an unreliable transport each update repeats
   * the unacknowledged commands, which could fill a slow link faster than it drains.
   */
  #wouldCrowdLink(now: number, { have }: Report): boolean {
    const backlog = this.#backlog;
    if (backlog && now < backlog.lostAt && backlog.lasts.some((last, seat) => have[seat]! < last)) {
      return true;
    }
    const isQueuing = this.transport.buffered > CONGESTED_BYTES;
    return isQueuing && now < this.#sender.sentAt + MAX_BUFFER_WAIT_MS;
  }

  #expand(count: number): Report {
    const [inputs] = this.#receivedEnds.expand([count]);
    const report = this.report!;
    return { ...report, serial: report.serial + 1, tick: report.tick + count, inputs: inputs! };
  }

  #onChunkRequest({ request, indexes }: ChunkRequest): void {
    if (indexes.length > MAX_CHUNKS_PER_REQUEST) {
      throw malformed(`over ${MAX_CHUNKS_PER_REQUEST} pieces were asked for`);
    }
    if (request !== this.#offer?.request) return;
    for (const index of indexes) {
      if (this.#requestedChunks.size < MAX_CHUNKS_IN_FLIGHT) this.#requestedChunks.add(index);
    }
  }
}
