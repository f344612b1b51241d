import type { GameEvent } from '../sim';
import { Advantage } from './advantage';
import type { Welcome } from './handshake';
import type { History } from './history';
import { HostLink } from './host-link';
import type { InputLog } from './input-log';
import { malformed } from './messages';
import { NetError, type NetFault } from './net-error';
import { MAX_PEERS, type Piece, toGuest, toHost, type Update } from './peer-protocol';
import { type Driving, HEARTBEAT, type Side } from './peer-side';
import { isStarted } from './pump';
import { Repair } from './repair';
import type { RollbackSettings } from './rollback-options';
import type { PeerStatus } from './rollback-types';
import { PIECE_RATE, PULL_INTERVAL } from './transfer';
import type { Connector } from './transport';

/** The faults that mean, once in a match, that its host has gone. */
const LOSSES: readonly NetFault[] = ['timeout', 'closed'];

/** How many spans of inputs may gather while a snapshot comes: ten minutes' worth. */
const GATHERED = 60;

const FIRST_REPORT = {
  type: 'report',
  tick: 0,
  lead: 0,
  ping: 0,
  ready: false,
  from: null,
  inputs: [1, /* @__PURE__ */ new Uint8Array()],
  need: null,
  desync: null,
} as const;

interface Seated<State, Input, Event extends GameEvent> {
  readonly seat: number;
  readonly history: History<State, Input, Event>;
  readonly repair: Repair<State, Input, Event>;
}

/** A peer that takes the match's final inputs from the host, its own among them. */
export class GuestSide<State, Input, Event extends GameEvent> implements Side<Input> {
  roundTrip = 0;
  readonly #link: HostLink<Update | Piece>;
  readonly #advantage = new Advantage();
  #welcome: Welcome | undefined;
  #seated: Seated<State, Input, Event> | undefined;
  /** The host's newest. */
  #update: Update | undefined;
  /** When the game last had a tick. */
  #tickedAt = -Infinity;
  #serial = 0;
  #now = 0;
  #pulledAt = -Infinity;
  #sent = { at: -Infinity, tick: 0 };

  constructor(
    host: Connector,
    private readonly settings: RollbackSettings,
    private readonly driving: Driving<State, Input, Event>,
  ) {
    const { messageBytes, messageRate, sendBuffer } = settings.limits;
    this.#link = new HostLink<Update | Piece>({
      ...settings,
      connector: host,
      timeout: settings.linkTimeout,
      // The host passes on the inputs of every seat, and sends the pieces that we ask for.
      limits: {
        messageBytes: MAX_PEERS * messageBytes,
        messageRate: MAX_PEERS * messageRate + PIECE_RATE,
        sendBuffer,
      },
      isStarted: () => isStarted(settings.loop),
      cursor: () => 0,
      claimed: () => {},
      read: (bytes) => toGuest.read(bytes),
      welcome: (welcome) => {
        this.#welcome = welcome;
        this.#seated?.repair.reconnect();
      },
      receive: (message) => {
        if (message.type === 'update') this.#read(message);
        else this.#seated?.repair.receive(message);
      },
    });
    this.#link.clock.roundTrip$.subscribe((time) => (this.roundTrip = time));
  }

  get status(): PeerStatus {
    if (this.#link.status === 'reconnecting') return 'interrupted';
    if (!this.#update) return 'connecting';
    if (!this.#update.started) return 'waiting';
    return this.outbox ? 'playing' : 'joining';
  }

  get outbox(): InputLog<Input> | undefined {
    return this.#update?.from == null ? undefined : this.#seated!.history.own;
  }

  get advantage(): number {
    return this.outbox ? this.#advantage.ticks : 0;
  }

  get goal(): number {
    const { tick, from } = this.#update!;
    return Math.min(
      tick + Math.floor(this.roundTrip / 2 / this.settings.step),
      (from ?? Infinity) - 1,
    );
  }

  receive(delta: number): void {
    this.#now += delta;
    try {
      this.#link.pump(delta);
    } catch (error) {
      const isLost = this.#seated && error instanceof NetError && LOSSES.includes(error.fault);
      throw isLost ? new NetError('host-lost', error.message, { cause: error }) : error;
    }
  }

  prepare(): boolean {
    this.#tickedAt = this.#now;
    if (!this.#update) return false;
    const { seat, history, repair } = this.#seated!;
    const { desync } = repair;
    repair.check(history.logs.some(({ last }, each) => this.#update!.inputs[each]![0] > last + 1));
    // Whatever the host says of `from`, no input is made up for a tick that is over.
    if (history.own.last < history.confirmed) history.own.restart(history.confirmed + 1);
    if (repair.desync && repair.desync !== desync) {
      this.driving.desync({ tick: repair.desync[0], seat, path: repair.desync[1] ?? undefined });
    }
    return this.#update.started && !repair.isBlocking;
  }

  send(): void {
    if (this.#link.status !== 'playing') return;
    if (!this.#seated) return this.#knock();
    const { seat, history, repair } = this.#seated;
    const { own, logs, tick } = history;
    this.#pull(repair);
    if (own.last === this.#sent.tick && this.#now < this.#sent.at + HEARTBEAT) return;

    const { started, from } = this.#update!;
    const isRunning = this.#now - this.#tickedAt <= 2 * this.settings.step;
    const report = toHost.write({
      type: 'report',
      serial: ++this.#serial,
      tick,
      lead: this.#advantage.lead,
      ping: this.roundTrip,
      have: logs.map(({ last }) => last),
      ready: !started || (isRunning && !repair.isBlocking),
      from,
      inputs: own.write(logs[seat]!.last),
      need: repair.need,
      desync: repair.desync,
    });
    this.#link.send(report);
    this.#sent = { at: this.#now, tick: own.last };
  }

  close(): void {
    this.#link.leave();
  }

  #pull(repair: Repair<State, Input, Event>): void {
    if (this.#now < this.#pulledAt + PULL_INTERVAL) return;
    const pull = repair.pull(this.#now, this.roundTrip);
    if (!pull) return;
    this.#link.send(toHost.write(pull));
    this.#pulledAt = this.#now;
  }

  /** The report of one who has nothing yet, which makes the host send updates. */
  #knock(): void {
    if (this.#now < this.#sent.at + HEARTBEAT) return;
    this.#sent.at = this.#now;
    const have = Array.from({ length: this.settings.seats }, () => 0);
    this.#link.send(toHost.write({ ...FIRST_REPORT, serial: ++this.#serial, have }));
  }

  /** Not at the welcome: until the host has heard from us, a break may cost us that seat. */
  #sitDown({ seat, token, seed }: Welcome): Seated<State, Input, Event> {
    if (seed === null || seat < 1 || seat >= this.settings.seats) throw malformed('a bad welcome');
    const history = this.driving.begin({ seat, token, lapses: 0 }, seed);
    return { seat, history, repair: new Repair(history) };
  }

  #read(update: Update): void {
    const { history, repair } = (this.#seated ??= this.#sitDown(this.#welcome!));
    const { logs, own, span } = history;
    if (update.serial <= (this.#update?.serial ?? -1)) return;
    if (update.inputs.length !== logs.length) throw malformed('an update has the wrong seats');
    if (update.from !== this.#update?.from) {
      own.restart(update.from ?? 1);
      this.#advantage.reset();
    }
    this.#update = update;

    repair.read(update);
    // A paused guest takes in only so much. Beyond that a snapshot is the quicker way back.
    logs.forEach((log, seat) => {
      const limit = repair.isBlocking ? log.first + GATHERED * span : history.tick + span;
      log.read(update.inputs[seat]!, limit);
    });
    if (update.from !== null) this.#advantage.measure(history.tick, update);
  }
}
