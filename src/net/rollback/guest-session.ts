import type { GameEvent } from '../../sim/definition';
import { readRecord } from '../events';
import { type LimitedTransport, FinalEventsReader, CHUNK_REQUEST_INTERVAL_MS } from '../session';
import { malformed } from '../wire';
import { Advantage } from './frame-advantage';
import type { InputLog } from './input-queue';
import { Outflow, StreamEnds } from './peer-flow';
import { type FromHost, type Report, toHost, type Update } from './peer-protocol';
import type { Driving } from './peer-role';
import { Repair } from './resync';
import type { History } from './rollback-buffer';

/** How many spans of inputs may gather while a snapshot comes: ten minutes' worth. */
const GATHERED_SPANS = 60;

/** What a report says of the guest's loop and link, which outlive a session. */
export interface Pulse extends Pick<Report, 'ping' | 'speed'> {
  readonly now: number;
  readonly isRunning: boolean;
  nextSerial(): number;
}

/**
 * A guest's play in one seat, over any number of connections. A guest whose seat has lapsed starts
 * another session, since its new seat may be in another match.
 */
export class GuestSession<State, Input, Event extends GameEvent> {
  readonly advantage = new Advantage();
  /** The host's newest. */
  update: Update;
  readonly #repair: Repair<State, Input, Event>;
  readonly #lastWords = new FinalEventsReader();
  #heardEnds: StreamEnds;
  #outflow: Outflow | undefined;
  /** The last tick whose inputs it takes. The host may rely on that, so it never goes down. */
  #room = 0;
  #sentTick = 0;
  #pulledAt = -Infinity;

  constructor(
    readonly history: History<State, Input, Event>,
    private readonly driving: Driving<State, Input, Event>,
    first: Update,
  ) {
    this.#repair = new Repair(history, (progress) => driving.download(progress));
    this.#heardEnds = new StreamEnds(this.#inputBytes);
    this.update = { ...first, serial: -1, from: null };
    this.#read(first);
  }

  /** Where the player's inputs go, while they count. */
  get outbox(): InputLog<Input> | undefined {
    return this.update.from === null ? undefined : this.history.own;
  }

  get #inputBytes(): number {
    return this.history.runner.game.input.bytes;
  }

  /** Starts on a new connection to the same seat. */
  reconnect(): void {
    this.#heardEnds = new StreamEnds(this.#inputBytes);
    this.#repair.reconnect();
  }

  receive(message: FromHost, now: number): void {
    if (message.type === 'update') this.#read(message);
    else if (message.type === 'piece') this.#repair.receive(message, now);
    else if (message.type === 'repeat') {
      const { update } = this;
      const inputs = this.#heardEnds.expand(message.counts);
      const tick = update.tick + message.ticks;
      this.#read({ ...update, serial: update.serial + 1, tick, inputs });
    } else {
      const record = this.#lastWords.read(message);
      if (record) this.history.events.conclude(readRecord(record));
    }
  }

  /** Looks after the history before a tick, and tells whether the game may run. */
  prepare(): boolean {
    const [{ history, update }, repair] = [this, this.#repair];
    const { desync } = repair;
    repair.check(history.logs.some(({ last }, seat) => update.inputs[seat]![0] > last + 1));
    // Whatever the host says of `from`, no input is made up for a tick that is over.
    if (history.own.last < history.confirmed) history.own.restart(history.confirmed + 1);
    if (repair.desync && repair.desync !== desync) {
      const [tick, path] = repair.desync;
      this.driving.desync({ tick, seat: history.events.seat, path: path ?? undefined });
    }
    return update.started && !repair.isBlocking;
  }

  send(transport: LimitedTransport, pulse: Pulse): void {
    if (this.#outflow?.transport !== transport) {
      this.#outflow = new Outflow(transport, this.#inputBytes);
    }
    this.#report(this.#outflow, pulse);
    const { now, ping } = pulse;
    if (now < this.#pulledAt + CHUNK_REQUEST_INTERVAL_MS || !transport.hasRoom()) return;
    const pull = this.#repair.pull(now, transport.reliable ? undefined : ping);
    if (!pull) return;
    transport.send(toHost.write(pull));
    this.#pulledAt = now;
  }

  #report(outflow: Outflow, pulse: Pulse): void {
    const { own, logs, tick, events } = this.history;
    const { started, from } = this.update;
    const { need, desync, isBlocking } = this.#repair;
    const ready = !started || (pulse.isRunning && !isBlocking);
    const inputs = own.write(outflow.known(0, Math.max(logs[events.seat]!.last, own.first - 1)));
    const decision = outflow.decide(pulse.now, {
      streams: [inputs],
      newest: own.last,
      status: [ready, from, need, desync],
      mayRepeat: ([count]) => tick === this.#sentTick + count!,
    });
    if (!decision) return;

    const serial = pulse.nextSerial();
    this.#sentTick = tick;
    if (decision !== 'full') {
      return outflow.transport.send(toHost.write({ type: 'repeat', count: decision[0]! }));
    }
    const report = toHost.write({
      type: 'report',
      serial,
      tick,
      lead: this.advantage.lead,
      ping: Math.round(pulse.ping),
      speed: pulse.speed,
      have: logs.map(({ last }) => last),
      room: this.#makeRoom(),
      verified: events.verifiedTick,
      ready,
      from,
      inputs,
      need,
      desync,
    });
    outflow.transport.send(report);
  }

  /** A paused guest takes in only so much. Beyond that a snapshot is the quicker way back. */
  #makeRoom(): number {
    const { logs, tick, span } = this.history;
    const first = Math.max(...logs.map((log) => log.first));
    const wanted = this.#repair.isBlocking ? first + GATHERED_SPANS * span : tick + span;
    return (this.#room = Math.max(this.#room, wanted));
  }

  #read(update: Update): void {
    const { logs, own, events, tick } = this.history;
    if (update.serial <= this.update.serial) return;
    if (update.inputs.length !== logs.length) throw malformed('an update has the wrong seats');
    if (update.from !== this.update.from) {
      own.restart(update.from ?? 1);
      this.#outflow?.restart();
      this.advantage.reset();
    }
    this.update = update;
    this.#heardEnds.note(update.inputs);
    events.since = update.since;
    events.formerSeats = update.formerSeats ?? [];
    events.presentTick = update.tick;

    this.#repair.read(update);
    const room = this.#makeRoom();
    logs.forEach((log, seat) => log.read(update.inputs[seat]!, room));
    if (update.from !== null) this.advantage.measure(tick, update);
  }
}
