import type { GameEvent } from '../../sim/definition';
import { type EventArchive, type FormerSeat, joinBytes, MAX_ARCHIVE_BYTES } from '../events';
import {
  createSecretIn,
  type LimitedTransport,
  type FinalEvents,
  MAX_FINAL_PARTS,
  type Session,
  FINAL_PART_BYTES,
  split,
} from '../session';
import { pastLimit } from '../transport';
import { encode, malformed } from '../wire';
import { Advantage } from './frame-advantage';
import type { InputLog } from './input-queue';
import { type FromGuest, type Report, toGuest } from './peer-protocol';
import { SpeedCheck, type TickCounter } from './peer-speed';
import { GuestLine } from './remote-peer-channel';
import type { History } from './rollback-buffer';
import type { Desync } from './rollback-types';

/** A host that has left cannot be asked again, so over an unreliable transport it sends copies. */
const COPIES = 8;
/** Fewer copies are sent of a long record, so that the messages fit a guest's inbox. */
const MAX_MESSAGES = 2 * MAX_FINAL_PARTS;

/** The messages that carry a guest's last events, as the host leaves. */
export function writeLastWords(record: Uint8Array, isReliable: boolean): FinalEvents {
  const parts = split(record, FINAL_PART_BYTES).map((part) =>
    toGuest.write({ type: 'last', ...part }),
  );
  const copies = isReliable ? 1 : Math.min(COPIES, Math.floor(MAX_MESSAGES / parts.length));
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

/** What a host shares with all of its guests. */
export interface Hosting<State, Input, Event extends GameEvent> {
  readonly matchId: string;
  readonly history: History<State, Input, Event>;
  readonly archive: EventArchive;
  readonly counter: TickCounter;
  /** The host's time in milliseconds, without its own stalls. */
  now(): number;
}

/**
 *     watching ─ it has caught up ─ playing ─ it never sends an input ─ suspended
 *        ├──── it is silent or slow ───┘                                    │
 *        └──────────────────────── the suspension ends ─────────────────────┘
 */
type GuestState =
  | { readonly kind: 'watching' }
  | { readonly kind: 'suspended'; readonly untilTick: number }
  | {
      readonly kind: 'playing';
      /** The tick from which its inputs count. */
      readonly from: number;
      /** For how many of the host's ticks it has held the match up, without a new input. */
      overdue: number;
      /** What `overdue` was at its latest report. */
      overdueWhenHeard: number;
    };

/** What the host knows of one guest. The inputs that it accepts from it are final. */
export class Guest<State, Input, Event extends GameEvent> implements Session<FromGuest> {
  readonly token: string;
  readonly advantage = new Advantage();
  /** The first tick that it played, or is about to. Private events before it were another player's. */
  since: number | null = null;
  /** A desync that the host's subscribers have not been told of. */
  desync: Desync | undefined;

  #state: GuestState = { kind: 'watching' };
  /** Its present connection, once it has reported over that. */
  #line: GuestLine | undefined;
  readonly #speed: SpeedCheck;
  readonly #seatedAtTick: number;
  /** The last tick whose events it is known to have right. */
  #verified = 0;
  /** How often in a row it has timed out without a single input. */
  #falseStarts = 0;
  #serial = 0;
  #desyncTick = -1;

  constructor(
    private readonly hosting: Hosting<State, Input, Event>,
    readonly seat: number,
    readonly formerSeats: readonly FormerSeat[],
  ) {
    this.token = createSecretIn(hosting.matchId);
    this.#speed = new SpeedCheck(1000 / hosting.history.runner.game.hz);
    this.#seatedAtTick = hosting.history.confirmed;
  }

  get isPlaying(): boolean {
    return this.#state.kind === 'playing';
  }

  get roundTrip(): number {
    return this.#line?.report?.ping ?? 0;
  }

  get #log(): InputLog<Input> {
    return this.hosting.history.logs[this.seat]!;
  }

  get #from(): number | null {
    return this.#state.kind === 'playing' ? this.#state.from : null;
  }

  reconnect(): void {
    this.#line = undefined;
    this.#speed.skip();
  }

  receive(message: FromGuest, transport: LimitedTransport): void {
    const { history } = this.hosting;
    const line = (this.#line ??= new GuestLine(transport, history.runner.game.input.bytes));
    const isFirst = !line.report;
    const report = line.receive(message, this.hosting.now());
    if (!report) return;
    if (report.have.length !== history.logs.length) throw malformed('a report has the wrong seats');
    // A guest that has come back without its game must not be waited for while it catches up.
    if (isFirst && report.from === null) this.bench();
    this.#read(report, transport);
    if (line.isOfferDue(this.hosting.now())) this.#offer(line, report);
  }

  /** Activates a guest that has caught up. Its first tick leaves time for the notice to reach it. */
  admit(hasStarted: boolean): void {
    const { history } = this.hosting;
    const [log, report] = [this.#log, this.#line?.report];
    if (this.#state.kind === 'suspended' && history.tick >= this.#state.untilTick) {
      this.#state = { kind: 'watching' };
    }
    if (this.#state.kind !== 'watching' || this.#speed.isSlow) return;
    if (!report?.ready || report.from !== null) return;
    // Each admission moves its log on, so one that comes and goes could put its seat out of reach.
    if (history.tick < log.last - history.span) return;
    const { hz } = history.runner.game;
    const trip = Math.ceil(Math.min(Math.max(report.ping / 1000, 0), 1) * hz);
    if (report.tick + trip + CAUGHT_UP_SECONDS * hz < history.confirmed) return;
    if (hasStarted) log.fill(log.last + trip, undefined);
    this.#state = { kind: 'playing', from: log.last + 1, overdue: 0, overdueWhenHeard: 0 };
    this.since ??= log.last + 1;
    this.advantage.reset();
  }

  /** Takes the guest out of the game, right after the last of its inputs that the host has. */
  bench(): void {
    if (this.#state.kind !== 'playing') return;
    if (this.#log.last >= this.#state.from) this.#log.push(undefined);
    // The game never saw this guest join, so the seat's private events are still not its own.
    else if (this.since === this.#state.from) this.since = null;
    this.#state = { kind: 'watching' };
    if (this.#line?.report) this.#line.report = { ...this.#line.report, ready: false };
  }

  /** Takes the guest out of the game for good, and returns every seat that its player has held. */
  vacate(): readonly FormerSeat[] {
    this.bench();
    if (this.since === null) return this.formerSeats;
    const held: FormerSeat = [this.seat, this.since, this.#log.last];
    return [...this.formerSeats, held].slice(-MAX_FORMER_SEATS);
  }

  /**
   * Counts one of the host's ticks, and benches a guest that has held the match up for too long.
   * If it keeps answering but never sends an input, each repeat suspends it for longer.
   *
   * @param awaited - The last tick that the slowest seats have sent, if the host is ahead of them.
   */
  checkOverdue(awaited: number | undefined, timeoutTicks: number): void {
    const state = this.#state;
    if (state.kind !== 'playing') return;
    state.overdue = this.#log.last === awaited ? state.overdue + 1 : 0;
    if (state.overdue <= timeoutTicks) return;

    // A guest that has fallen silent has only lost its link.
    const isFalseStart = this.#log.last < state.from && state.overdueWhenHeard > state.overdue / 2;
    this.bench();
    const { tick, span } = this.hosting.history;
    if (!isFalseStart) this.#falseStarts = 0;
    else this.#state = { kind: 'suspended', untilTick: tick + this.#falseStarts++ * span };
  }

  /** Sends what is due in this frame. */
  send(started: boolean): void {
    const { logs, tick, checkpoints } = this.hosting.history;
    const formerSeats = this.formerSeats.filter(([, , until]) => until > this.#verified);
    this.#line?.send(this.hosting.now(), logs, () => ++this.#serial, {
      tick,
      lead: this.advantage.lead,
      started,
      from: this.#from,
      since: this.since,
      checksums: checkpoints.list.slice(-2).map(({ tick, checksum }) => [tick, checksum]),
      formerSeats: formerSeats.length ? formerSeats : undefined,
    });
  }

  lastWords(): FinalEvents {
    const { archive, history } = this.hosting;
    const record = archive.write(this, this.#verified, history.confirmed);
    return writeLastWords(record, this.#line?.transport.reliable ?? false);
  }

  #read(report: Report, transport: LimitedTransport): void {
    const { history, counter } = this.hosting;
    this.#verified = Math.min(report.verified, history.confirmed);
    const [tick = -1, path] = report.desync ?? [];
    if (tick > this.#desyncTick && tick <= history.confirmed) {
      this.#desyncTick = tick;
      this.desync = { tick, seat: this.seat, path: path ?? undefined };
    }

    if (!report.ready || !history.tick) this.#speed.skip();
    else this.#speed.measure(report.speed, [counter.ticks, transport.now()]);
    if (this.#speed.isSlow) this.bench();

    const [state, log] = [this.#state, this.#log];
    if (state.kind !== 'playing') return;
    state.overdueWhenHeard = state.overdue;
    if (report.from !== state.from) return;
    const { last } = log;
    log.read(report.inputs, history.tick + history.span);
    if (log.last > last) state.overdue = 0;
    this.advantage.measure(history.tick, report);
  }

  /** Offers the snapshot that a report asks for, followed by the guest's events up to it. */
  #offer(line: GuestLine, { need }: Report): void {
    const { archive, history } = this.hosting;
    if (archive.forgottenTick > Math.max(this.#verified, this.#seatedAtTick)) {
      const what = 'this guest has missed more events than the host keeps';
      throw pastLimit(what, 'on bytes of events', MAX_ARCHIVE_BYTES);
    }
    const [request, wantedTick] = need!;
    const checkpoint = history.checkpoints.at(wantedTick) ?? history.checkpoints.list.at(-1)!;
    const { tick } = checkpoint;
    const snapshot = (checkpoint.bytes ??= encode(checkpoint.data));
    const bytes = joinBytes([snapshot, archive.write(this, this.#verified, tick)]);
    line.offer({ request, tick, bytes, snapshotBytes: snapshot.length }, this.hosting.now());
  }
}
