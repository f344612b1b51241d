import type { PackedProfile, SeatInput } from '../../sim/input';
import { type EventArchive, type FormerSeat, MAX_ARCHIVE_BYTES } from '../events';
import {
  createSecretIn,
  FINAL_PART_BYTES,
  type FinalEvents,
  type LimitedTransport,
  MAX_FINAL_PARTS,
  type Session,
  splitIntoParts,
} from '../session';
import { limitError } from '../transport';
import { malformed } from '../wire';
import type { CommandIntake, WaitingCommand } from './command-intake';
import { type Desync, readDesync } from './desync';
import type { InputQueue } from './input-queue';
import { type DesyncMessage, type FromGuest, type Report, toGuest } from './peer-protocol';
import { RemotePeerChannel } from './remote-peer-channel';
import { SnapshotOffers } from './snapshot-offers';
import { SpeedCheck, type TickCounter } from './speed-check';
import type { SyncLayer } from './sync-layer';
import { TimeSync } from './time-sync';

/** A host that has left cannot be asked again, so over an unreliable transport it sends copies. */
const FINAL_EVENT_COPIES = 8;
/** Fewer copies are sent of a long record, so that the messages fit a guest's inbox. */
const MAX_FINAL_MESSAGES = 2 * MAX_FINAL_PARTS;

/** Makes the messages that carry a guest's final events, as the host leaves. */
export function writeFinalEvents(record: Uint8Array, isReliable: boolean): FinalEvents {
  const parts = splitIntoParts(record, FINAL_PART_BYTES).map((part) =>
    toGuest.write({ type: 'finalEvents', ...part }),
  );
  const copies = isReliable
    ? 1
    : Math.min(FINAL_EVENT_COPIES, Math.floor(MAX_FINAL_MESSAGES / parts.length));
  // With a cursor of 0, no guest tries to come back for more.
  return {
    cursor: 0,
    bytes: record.length,
    messages: () => Array.from({ length: copies }, () => parts).flat(),
  };
}

/** A guest within so many seconds of the confirmed tick has caught up. */
const CAUGHT_UP_SECONDS = 0.5;
/** How many of one player's lost seats the host remembers. */
const MAX_FORMER_SEATS = 8;

/** The parts of a host that all of its `RemotePeer`s use. */
export interface HostContext {
  readonly matchId: string;
  readonly syncLayer: SyncLayer;
  readonly archive: EventArchive;
  readonly counter: TickCounter;
  readonly intake: CommandIntake;
  /** Removes and returns a guest's oldest command, if it is due in that tick. */
  nextCommand(guest: RemotePeer, tick: number): WaitingCommand | undefined;
  /** The host's time in milliseconds, without its own stalls. */
  now(): number;
}

/**
 * A guest's part in the match, as the host sees it.
 *
 *     watching ─── caught up ─── playing ─── never sends an input ─── suspended
 *        ├───── silent or slow ─────┘                                     │
 *        └────────────────────── the suspension ends ─────────────────────┘
 */
type RemotePeerState =
  | { readonly kind: 'watching' }
  | { readonly kind: 'suspended'; readonly untilTick: number }
  | {
      readonly kind: 'playing';
      /** The tick from which the guest's inputs count. */
      readonly from: number;
      /** For how many of the host's ticks the guest has held the match up, without a new input. */
      overdueTicks: number;
      /** The value of `overdueTicks` at the guest's latest report. */
      overdueTicksAtReport: number;
    };

/** The host's record of one guest. The inputs that the host accepts from a guest are final. */
export class RemotePeer implements Session<FromGuest> {
  readonly token: string;
  readonly timeSync = new TimeSync();
  /**
   * The first tick that the guest played, or is about to. Earlier private events were another
   * player's.
   */
  since: number | null = null;
  /** The desyncs that have yet to be reported to the host's subscribers. */
  readonly desyncs: Desync[] = [];

  #state: RemotePeerState = { kind: 'watching' };
  /** The guest's present connection, once the guest has reported over it. */
  #channel: RemotePeerChannel | undefined;
  readonly #speed: SpeedCheck;
  readonly #seatedAtTick: number;
  /** The last tick whose events the guest is known to have right. */
  #verifiedTick = 0;
  /** How often in a row the guest has timed out without a single input. */
  #falseStarts = 0;
  #serial = 0;
  #desyncTick = -1;
  readonly #offers: SnapshotOffers;

  constructor(
    private readonly host: HostContext,
    readonly seat: number,
    readonly formerSeats: readonly FormerSeat[],
    private readonly profile: PackedProfile | undefined,
  ) {
    this.#offers = new SnapshotOffers(host.syncLayer.checkpoints, host.archive);
    this.token = createSecretIn(host.matchId);
    this.#speed = new SpeedCheck(1000 / host.syncLayer.runner.game.hz);
    this.#seatedAtTick = host.syncLayer.confirmed;
  }

  get isPlaying(): boolean {
    return this.#state.kind === 'playing';
  }

  get roundTrip(): number {
    return this.#channel?.report?.ping ?? 0;
  }

  get #queue(): InputQueue {
    return this.host.syncLayer.queues[this.seat]!;
  }

  get #from(): number | null {
    return this.#state.kind === 'playing' ? this.#state.from : null;
  }

  reconnect(): void {
    this.#channel = undefined;
    this.#speed.skip();
  }

  receive(message: FromGuest, transport: LimitedTransport): void {
    if (message.type === 'desync') return this.#onDesync(message, transport);
    const { syncLayer } = this.host;
    const channel = (this.#channel ??= new RemotePeerChannel(
      transport,
      syncLayer.runner.game.input.bytes,
    ));
    const isFirst = !channel.report;
    const report = channel.receive(message, this.host.now());
    if (!report) return;
    if (report.have.length !== syncLayer.queues.length) {
      throw malformed('a report has the wrong seats');
    }
    // A guest that has come back without its game must not be waited for while it catches up.
    if (isFirst && report.from === null) this.deactivate();
    this.#onReport(report, transport);
    if (channel.isOfferDue(this.host.now()) && !this.#offers.isTraceDue(report))
      this.#offer(channel, report);
  }

  /** Looks for the first tick of a desync that the guest has found. Call it in a tick. */
  traceDesync(): void {
    const report = this.#channel?.report;
    if (this.#offers.isTraceDue(report)) this.#offers.trace(report!);
  }

  /** Activates a guest that has caught up. Its first tick leaves time for the notice to reach it. */
  activate(hasStarted: boolean): void {
    const { syncLayer } = this.host;
    const [queue, report] = [this.#queue, this.#channel?.report];
    if (this.#state.kind === 'suspended' && syncLayer.tick >= this.#state.untilTick) {
      this.#state = { kind: 'watching' };
    }
    if (this.#state.kind !== 'watching' || this.#speed.isSlow) return;
    if (!report?.ready || report.from !== null) return;
    // Each activation moves the queue on, so a guest that comes and goes could put its seat out of
    // reach.
    if (syncLayer.tick < queue.last - syncLayer.keptTicks) return;
    const { hz } = syncLayer.runner.game;
    const tripTicks = Math.ceil(Math.min(Math.max(report.ping / 1000, 0), 1) * hz);
    if (report.tick + tripTicks + CAUGHT_UP_SECONDS * hz < syncLayer.confirmed) return;
    if (hasStarted) queue.fill(queue.last + tripTicks, undefined);
    this.#state = {
      kind: 'playing',
      from: queue.last + 1,
      overdueTicks: 0,
      overdueTicksAtReport: 0,
    };
    this.since ??= queue.last + 1;
    queue.complete = (input, tick) => this.#complete(input, tick);
    this.timeSync.reset();
  }

  /** Takes the guest out of the game, right after the last of its inputs that the host has. */
  deactivate(): void {
    if (this.#state.kind !== 'playing') return;
    if (this.#queue.last >= this.#state.from) this.#queue.push(undefined);
    // The game never saw this guest join, so the seat's private events are still not its own.
    else if (this.since === this.#state.from) this.since = null;
    this.#state = { kind: 'watching' };
    if (this.#channel?.report) this.#channel.report = { ...this.#channel.report, ready: false };
  }

  /** Takes the guest out of the game for good, and returns every seat that its player has held. */
  vacate(): readonly FormerSeat[] {
    this.deactivate();
    if (this.since === null) return this.formerSeats;
    const held: FormerSeat = { seat: this.seat, since: this.since, until: this.#queue.last };
    return [...this.formerSeats, held].slice(-MAX_FORMER_SEATS);
  }

  /**
   * Counts one of the host's ticks, and deactivates a guest that has held the match up for too
   * long. If a guest keeps answering but never sends an input, each repeat suspends it for longer.
   *
   * @param awaited - The last tick that the slowest seats have sent, if the host is ahead of them.
   */
  checkOverdue(awaited: number | undefined, timeoutTicks: number): void {
    const state = this.#state;
    if (state.kind !== 'playing') return;
    state.overdueTicks = this.#queue.last === awaited ? state.overdueTicks + 1 : 0;
    if (state.overdueTicks <= timeoutTicks) return;

    // A guest that has fallen silent has only lost its link.
    const isFalseStart =
      this.#queue.last < state.from && state.overdueTicksAtReport > state.overdueTicks / 2;
    this.deactivate();
    const { tick, keptTicks } = this.host.syncLayer;
    if (!isFalseStart) this.#falseStarts = 0;
    else this.#state = { kind: 'suspended', untilTick: tick + this.#falseStarts++ * keptTicks };
  }

  /** Sends the guest the update and the chunks that are due in this frame. */
  send(started: boolean): void {
    const { queues, tick, checkpoints } = this.host.syncLayer;
    const formerSeats = this.formerSeats.filter(({ until }) => until > this.#verifiedTick);
    this.#channel?.send(this.host.now(), queues, () => ++this.#serial, {
      tick,
      lead: this.timeSync.lead,
      started,
      from: this.#from,
      since: this.since,
      checksums: checkpoints.list.slice(-2),
      formerSeats: formerSeats.length ? formerSeats : undefined,
    });
    this.#channel?.sendChunks();
  }

  finalEvents(): FinalEvents {
    const { archive, syncLayer } = this.host;
    const record = archive.write(this, this.#verifiedTick, syncLayer.confirmed);
    return writeFinalEvents(record, this.#channel?.transport.reliable ?? false);
  }

  /** Adds the guest's commands that are due to one of its inputs, and its profile to the first. */
  #complete(input: SeatInput, tick: number): SeatInput {
    const { host } = this;
    const commands =
      host.syncLayer.runner.game.commands &&
      host.intake.take(this.seat, tick, () => host.nextCommand(this, tick))?.player;
    const profile = tick === this.#from ? this.profile : undefined;
    return commands || profile ? { ...input, profile, commands } : input;
  }

  #onDesync(message: DesyncMessage, transport: LimitedTransport): void {
    const { checkedTick } = message;
    if (
      checkedTick > this.#desyncTick &&
      this.host.syncLayer.checkpoints.list.at(-1)!.tick >= checkedTick
    ) {
      this.#desyncTick = checkedTick;
      this.desyncs.push(readDesync(message, this.seat));
    }
    transport.send(toGuest.write({ type: 'desyncHeard', checkedTick }));
  }

  #onReport(report: Report, transport: LimitedTransport): void {
    const { syncLayer, counter } = this.host;
    this.#verifiedTick = Math.min(report.verified, syncLayer.confirmed);

    if (!report.ready || !syncLayer.tick) this.#speed.skip();
    else this.#speed.measure(report.speed, { ticks: counter.ticks, time: transport.now() });
    if (this.#speed.isSlow) this.deactivate();

    const [state, queue] = [this.#state, this.#queue];
    if (state.kind !== 'playing') return;
    state.overdueTicksAtReport = state.overdueTicks;
    if (report.from !== state.from) return;
    const { last } = queue;
    queue.read(report.inputs, syncLayer.tick + syncLayer.keptTicks);
    if (queue.last > last) state.overdueTicks = 0;
    this.timeSync.measure(syncLayer.tick, report);
  }

  /** Offers the snapshot that a report asks for, followed by the guest's events up to it. */
  #offer(channel: RemotePeerChannel, { need }: Report): void {
    const { archive, syncLayer } = this.host;
    if (archive.forgottenTick > Math.max(this.#verifiedTick, this.#seatedAtTick)) {
      const what = 'this guest has missed more events than the host keeps';
      throw limitError(what, 'on bytes of events', MAX_ARCHIVE_BYTES);
    }
    const { request, tick: wantedTick } = need!;
    const checkpoint = syncLayer.checkpoints.at(wantedTick) ?? syncLayer.checkpoints.list.at(-1)!;
    channel.offer(
      this.#offers.make(request, checkpoint, this, this.#verifiedTick),
      this.host.now(),
    );
  }
}
