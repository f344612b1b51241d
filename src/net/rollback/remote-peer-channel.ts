import {
  type LimitedTransport,
  MAX_CHUNKS_IN_FLIGHT,
  MAX_CHUNKS_PER_REQUEST,
  chunkOf,
} from '../session';
import { malformed } from '../wire';
import type { InputLog } from './input-queue';
import { Outflow, StreamEnds } from './peer-flow';
import { type FromGuest, type Pull, type Report, toGuest, type Update } from './peer-protocol';

/**
 * A guest that has not reported for this long gets one message in each such time. That keeps a
 * hidden page answering, and does not fill its inbox.
 */
const QUIET_MS = 1000;
/** The least time between two offers, since each is copied together for its guest. */
const OFFER_INTERVAL_MS = 250;
/** No piece is sent while more bytes than this wait to leave. */
const MAX_BUFFERED_BYTES = 2 ** 16;

/** A snapshot that a guest may fetch. In `bytes`, the guest's events follow the snapshot. */
interface Offer {
  readonly request: number;
  readonly tick: number;
  readonly bytes: Uint8Array;
  readonly snapshotBytes: number;
}

/** The host's end of one connection to a guest: what has come over it, and what has been sent. */
export class GuestLine {
  /** The guest's newest. */
  report: Report | undefined;
  readonly #outflow: Outflow;
  readonly #heardEnds: StreamEnds;
  #heardAt = 0;
  #sentTick = 0;
  #offer: Offer | undefined;
  #offeredAt = -Infinity;
  /** The indexes of the pieces that wait to be sent. */
  readonly #wanted = new Set<number>();

  constructor(
    readonly transport: LimitedTransport,
    inputBytes: number,
  ) {
    this.#outflow = new Outflow(transport, inputBytes);
    this.#heardEnds = new StreamEnds(inputBytes);
  }

  /** Gives the report that a message is or stands for, unless a newer one has come. */
  receive(message: FromGuest, now: number): Report | undefined {
    if (message.type === 'pull') {
      this.#takePull(message);
      return undefined;
    }
    const report = message.type === 'report' ? message : this.#expand(message.count);
    if (report.serial <= (this.report?.serial ?? 0)) return undefined;
    if (this.transport.reliable) this.#heardEnds.note([report.inputs]);
    if (report.need?.[0] !== this.#offer?.request) {
      this.#offer = undefined;
      this.#wanted.clear();
    }
    this.#heardAt = now;
    return (this.report = report);
  }

  isOfferDue(now: number): boolean {
    return !!this.report?.need && !this.#offer && now >= this.#offeredAt + OFFER_INTERVAL_MS;
  }

  offer(offer: Offer, now: number): void {
    [this.#offer, this.#offeredAt] = [offer, now];
  }

  send<Input>(
    now: number,
    logs: readonly InputLog<Input>[],
    nextSerial: () => number,
    fields: Omit<Update, 'type' | 'serial' | 'inputs' | 'offer'>,
  ): void {
    const [{ report, transport }, outflow] = [this, this.#outflow];
    if (!report) return;
    if (now > this.#heardAt + QUIET_MS && now < outflow.sentAt + QUIET_MS) return;

    const inputs = logs.map((log, seat) =>
      log.write(outflow.known(seat, report.have[seat]!), report.room),
    );
    const held = this.#offer;
    const offer: Update['offer'] = held
      ? [held.request, held.tick, held.bytes.length, held.snapshotBytes]
      : null;
    const decision = outflow.decide(now, {
      streams: inputs,
      newest: logs.reduce((sum, { last }) => sum + last, 0),
      status: [fields.started, fields.from, offer],
      mayRepeat: () => true,
    });
    if (decision) {
      const [serial, ticks] = [nextSerial(), fields.tick - this.#sentTick];
      this.#sentTick = fields.tick;
      transport.send(
        decision === 'full'
          ? toGuest.write({ type: 'update', serial, inputs, offer, ...fields })
          : toGuest.write({ type: 'repeat', ticks, counts: decision }),
      );
    }
    if (held) this.#sendPieces(held);
  }

  #expand(count: number): Report {
    const [inputs] = this.#heardEnds.expand([count]);
    const report = this.report!;
    return { ...report, serial: report.serial + 1, tick: report.tick + count, inputs: inputs! };
  }

  #takePull({ request, pieces }: Pull): void {
    if (pieces.length > MAX_CHUNKS_PER_REQUEST)
      throw malformed(`over ${MAX_CHUNKS_PER_REQUEST} pieces were asked for`);
    if (request !== this.#offer?.request) return;
    for (const index of pieces)
      if (this.#wanted.size < MAX_CHUNKS_IN_FLIGHT) this.#wanted.add(index);
  }

  #sendPieces({ request, bytes }: Offer): void {
    const { transport } = this;
    for (const index of [...this.#wanted].slice(0, 2 * MAX_CHUNKS_PER_REQUEST)) {
      if (transport.buffered > MAX_BUFFERED_BYTES || !transport.hasRoom()) return;
      this.#wanted.delete(index);
      transport.send(
        toGuest.write({ type: 'piece', request, index, bytes: chunkOf(bytes, index) }),
      );
    }
  }
}
