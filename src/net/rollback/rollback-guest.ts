import type { GameEvent } from '../../sim/definition';
import { type Bookmark, type EventRecord, readBookmark } from '../events';
import {
  ClientConnection,
  isStarted,
  MAX_CHUNKS_PER_SECOND,
  type SeatStart,
  type Welcome,
} from '../session';
import { type Connector, NetError, type NetFault } from '../transport';
import { malformed } from '../wire';
import { GuestSession } from './guest-session';
import type { InputLog } from './input-queue';
import { type FromHost, MAX_PEERS, toGuest, toHost, type Update } from './peer-protocol';
import type { Driving, Side } from './peer-role';
import { TickCounter } from './peer-speed';
import type { RollbackSettings } from './rollback-options';
import type { PeerStatus } from './rollback-types';

/** The faults that mean, once in a match, that its host has gone. */
const LOSSES: readonly NetFault[] = ['timeout', 'closed'];

/** How often the first report is repeated over an unreliable transport. */
const KNOCK_INTERVAL_MS = 33;

const FIRST_REPORT = {
  type: 'report',
  tick: 0,
  lead: 0,
  ping: 0,
  speed: [0, 0],
  room: 0,
  ready: false,
  from: null,
  inputs: [1, /* @__PURE__ */ new Uint8Array()],
  need: null,
  desync: null,
} as const;

/**
 *     unseated ─ a welcome ─ welcomed ─ the first update ─ seated
 *                               └─── a welcome to another seat ──┘
 *
 * The game starts at the update: until the host has heard from a guest, a break may cost it the seat.
 */
type Stage<State, Input, Event extends GameEvent> =
  | { readonly kind: 'unseated' }
  | {
      readonly kind: 'welcomed';
      readonly seat: number;
      readonly seed: number;
      /** How far an earlier page or seat has told the events, and the same once it is read. */
      readonly bookmark: Bookmark;
      readonly told: EventRecord<Event>;
      knockAt: number;
    }
  | { readonly kind: 'seated'; readonly session: GuestSession<State, Input, Event> };

/** A peer that takes the match's final inputs from the host, its own among them. */
export class GuestSide<State, Input, Event extends GameEvent> implements Side<Input> {
  roundTrip = 0;
  readonly #link: ClientConnection<FromHost>;
  readonly #counter: TickCounter;
  #stage: Stage<State, Input, Event> = { kind: 'unseated' };
  /** When the game last had a tick. */
  #tickedAt = -Infinity;
  #serial = 0;
  #now = 0;

  constructor(
    host: Connector,
    private readonly settings: RollbackSettings,
    private readonly driving: Driving<State, Input, Event>,
  ) {
    const { messageBytes, messageRate, sendBuffer } = settings.limits;
    this.#counter = new TickCounter(settings);
    this.#link = new ClientConnection<FromHost>({
      ...settings,
      connector: host,
      timeout: settings.linkTimeout,
      // A host that has been away for so long has gone, and its match with it.
      rejoinTime: 0,
      // The host passes on the inputs of every seat, and sends the pieces that we ask for.
      limits: {
        messageBytes: MAX_PEERS * messageBytes,
        messageRate: MAX_PEERS * messageRate + MAX_CHUNKS_PER_SECOND,
        sendBuffer,
      },
      isStarted: () => isStarted(settings.loop),
      cursor: () => this.#bookmark.cursor,
      unverified: () => this.#bookmark.unverified,
      // The player gets the token before the first report, which makes the host keep the seat for it.
      claimed: (claim) => driving.claim(claim),
      read: (bytes) => toGuest.read(bytes),
      welcome: (welcome, start) => this.#takeWelcome(welcome, start),
      receive: (message) => {
        if (this.#session) this.#session.receive(message, this.#now);
        else if (message.type === 'update') this.#sitDown(message);
      },
    });
    this.#link.clock.roundTrip$.subscribe((time) => (this.roundTrip = time));
  }

  get status(): PeerStatus {
    if (this.#link.status === 'reconnecting') return 'interrupted';
    if (!this.#session) return 'connecting';
    if (!this.#session.update.started) return 'waiting';
    return this.outbox ? 'playing' : 'joining';
  }

  get connected(): readonly number[] {
    return this.#link.transport ? [0] : [];
  }

  get outbox(): InputLog<Input> | undefined {
    return this.#session?.outbox;
  }

  get advantage(): number {
    return this.outbox ? this.#session!.advantage.ticks : 0;
  }

  get goal(): number {
    const { tick, from } = this.#session!.update;
    return Math.min(
      tick + Math.floor(this.roundTrip / 2 / this.settings.step),
      (from ?? Infinity) - 1,
    );
  }

  get #session(): GuestSession<State, Input, Event> | undefined {
    return this.#stage.kind === 'seated' ? this.#stage.session : undefined;
  }

  get #bookmark(): Bookmark {
    const stage = this.#stage;
    return stage.kind === 'welcomed' ? stage.bookmark : this.#session!.history.events.bookmark;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    try {
      this.#link.pump(delta);
    } catch (error) {
      this.#session?.history.events.end();
      const isLost = this.#session && error instanceof NetError && LOSSES.includes(error.fault);
      throw isLost ? new NetError('host-lost', error.message, { cause: error }) : error;
    }
  }

  prepare(): boolean {
    this.#tickedAt = this.#now;
    this.#counter.count();
    return this.#session?.prepare() ?? false;
  }

  send(): void {
    this.#link.refreshClaim();
    const [{ transport }, stage] = [this.#link, this.#stage];
    if (!transport) return;
    if (stage.kind === 'seated') {
      stage.session.send(transport, {
        now: this.#now,
        ping: this.roundTrip,
        speed: [this.#counter.ticks, Math.round(transport.now())],
        isRunning: this.#now - this.#tickedAt <= 2 * this.settings.step,
        nextSerial: () => ++this.#serial,
      });
    } else if (stage.kind === 'welcomed' && this.#now >= stage.knockAt) {
      // The report of a guest that has nothing yet makes the host send updates.
      stage.knockAt = transport.reliable ? Infinity : this.#now + KNOCK_INTERVAL_MS;
      const have = Array.from({ length: this.settings.seats }, () => 0);
      const own = { serial: ++this.#serial, have, verified: stage.told.after };
      transport.send(toHost.write({ ...FIRST_REPORT, ...own }));
    }
  }

  close(): void {
    this.#link.leave();
  }

  #takeWelcome({ seat, seed }: Welcome, { isNew, ...bookmark }: SeatStart): void {
    if (!isNew && this.#session) return this.#session.reconnect();
    if (seed === null || seat < 1 || seat >= this.settings.seats) throw malformed('a bad welcome');
    this.#session?.history.events.end();
    this.#stage = {
      kind: 'welcomed',
      seat,
      seed,
      bookmark,
      told: readBookmark(bookmark),
      knockAt: 0,
    };
  }

  #sitDown(update: Update): void {
    const stage = this.#stage;
    if (stage.kind !== 'welcomed') return;
    const history = this.driving.begin(stage.seat, stage.seed);
    history.events.resume(stage.told);
    this.#stage = { kind: 'seated', session: new GuestSession(history, this.driving, update) };
  }
}
