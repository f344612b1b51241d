import type { GameEvent } from '../sim';
import { Advantage } from './advantage';
import { encode } from './codec';
import type { History } from './history';
import type { InputLog } from './input-log';
import { malformed } from './messages';
import type { Piece, Pull, Report, Update } from './peer-protocol';
import type { Desync } from './rollback-types';
import type { Occupant } from './seating';
import { createToken } from './secrets';
import { MAX_PULL, pieceOf } from './transfer';

/** The most pieces that wait to be sent to one guest. */
const MAX_WANTED = 4 * MAX_PULL;

/** A guest within so many seconds of the confirmed tick has caught up. */
const CAUGHT_UP = 0.5;

/** What the host knows of one guest. The inputs that it accepts from it are final. */
export class Guest<State, Input, Event extends GameEvent> implements Occupant<Report | Pull> {
  readonly token = createToken();
  readonly advantage = new Advantage();
  /** The tick from which its inputs count, while they do. */
  from: number | null = null;
  /** For how many of the host's ticks it has held the match up, without a new input. */
  overdue = 0;
  /** Its newest on the present connection. */
  report: Report | undefined;
  /** A desync that the host's subscribers have not been told of. */
  desync: Desync | undefined;

  /** How often in a row it has timed out without a single input, and when it may try again. */
  #falseStarts = 0;
  #restsUntil = 0;
  /** What `overdue` was at its latest report. */
  #heardAt = 0;
  #serial = 0;
  #desyncTick = -1;
  #offer: { request: number; tick: number; bytes: Uint8Array } | undefined;
  readonly #wanted: number[] = [];

  constructor(
    private readonly history: History<State, Input, Event>,
    readonly seat: number,
  ) {}

  get log(): InputLog<Input> {
    return this.history.logs[this.seat]!;
  }

  reconnect(): void {
    this.report = this.#offer = undefined;
  }

  receive(message: Report | Pull): void {
    if (message.type === 'report') this.#read(message);
    else if (message.pieces.length > MAX_PULL)
      throw malformed(`over ${MAX_PULL} pieces were asked for`);
    else if (message.request === this.#offer?.request && this.#wanted.length < MAX_WANTED) {
      this.#wanted.push(...message.pieces);
    }
  }

  /** Has it play, if it has caught up, from a tick that leaves it the time to hear of that. */
  admit(hasStarted: boolean): void {
    const { log, report, history } = this;
    if (this.from !== null || !report?.ready || report.from !== null) return;
    // Each admission moves its log on, so one that comes and goes could put its seat out of reach.
    if (history.tick < Math.max(this.#restsUntil, log.last - history.span)) return;
    const { hz } = history.runner.game;
    const trip = Math.ceil(Math.min(Math.max(report.ping / 1000, 0), 1) * hz);
    if (report.tick + trip + CAUGHT_UP * hz < history.confirmed) return;
    if (hasStarted) log.fill(log.last + trip, undefined);
    this.from = log.last + 1;
    this.overdue = 0;
    this.advantage.reset();
  }

  /** Has it leave, right after the last of its inputs that we have. */
  bench(): void {
    if (this.from === null) return;
    if (this.log.last >= this.from) this.log.push(undefined);
    this.from = null;
    this.report &&= { ...this.report, ready: false };
  }

  /** Benches it for holding the match up. If it does nothing else, it sits out longer each time. */
  timeOut(): void {
    const { tick, span } = this.history;
    // One that has fallen silent has only lost its link.
    const isFalseStart = this.log.last < this.from! && this.#heardAt > this.overdue / 2;
    this.#restsUntil = isFalseStart ? tick + this.#falseStarts * span : 0;
    this.#falseStarts = isFalseStart ? this.#falseStarts + 1 : 0;
    this.bench();
  }

  /** What to tell it now, once it has reported. */
  update(started: boolean): Update {
    const { logs, tick, checkpoints } = this.history;
    const { have, need } = this.report!;
    if (!need) this.#offer = undefined;
    else if (need[0] !== this.#offer?.request) {
      const checkpoint = checkpoints.at(need[1]) ?? checkpoints.list.at(-1)!;
      const bytes = (checkpoint.bytes ??= encode(checkpoint.data));
      this.#offer = { request: need[0], tick: checkpoint.tick, bytes };
    }
    const offer = this.#offer;
    return {
      type: 'update',
      serial: ++this.#serial,
      tick,
      lead: this.advantage.lead,
      started,
      from: this.from,
      inputs: logs.map((log, seat) => log.write(have[seat]!)),
      checksums: checkpoints.list.slice(-2).map(({ tick, checksum }) => [tick, checksum]),
      offer: offer ? [offer.request, offer.tick, offer.bytes.length] : null,
    };
  }

  /** The pieces of its snapshot to send in this frame. */
  pieces(): Piece[] {
    const offer = this.#offer;
    const indexes = this.#wanted.splice(0, offer ? 2 * MAX_PULL : Infinity);
    if (!offer) return [];
    const { request, bytes } = offer;
    return indexes.map((index) => ({
      type: 'piece',
      request,
      index,
      bytes: pieceOf(bytes, index),
    }));
  }

  #read(report: Report): void {
    const { history, log, seat } = this;
    if (report.serial <= (this.report?.serial ?? 0)) return;
    if (report.have.length !== history.logs.length) throw malformed('a report has the wrong seats');
    // It has come back without its game, and the others should not wait while it catches up.
    if (!this.report && report.from === null) this.bench();
    this.report = report;
    this.#heardAt = this.overdue;

    const [tick = -1, path] = report.desync ?? [];
    if (tick > this.#desyncTick && tick <= history.confirmed) {
      this.#desyncTick = tick;
      this.desync = { tick, seat, path: path ?? undefined };
    }
    if (this.from === null || report.from !== this.from) return;
    const { last } = log;
    log.read(report.inputs, history.tick + history.span);
    if (log.last > last) this.overdue = 0;
    this.advantage.measure(history.tick, report);
  }
}
