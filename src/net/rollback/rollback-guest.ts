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
import type { InputQueue } from './input-queue';
import { type FromHost, MAX_PEERS, toGuest, toHost, type Update } from './peer-protocol';
import type { DriverCallbacks, PeerRole, PeerStatus } from './peer-role';
import type { RollbackSettings } from './rollback-settings';
import { TickCounter } from './speed-check';

/** The faults that mean that the host has gone, if the guest was in a match. */
const HOST_LOST_FAULTS: readonly NetFault[] = ['timeout', 'closed'];

/** How often the first report is repeated over an unreliable transport. */
const FIRST_REPORT_INTERVAL_MS = 33;

const FIRST_REPORT = {
  type: 'report',
  tick: 0,
  lead: 0,
  ping: 0,
  speed: { ticks: 0, time: 0 },
  room: 0,
  ready: false,
  from: null,
  inputs: { first: 1, bytes: /* @__PURE__ */ new Uint8Array() },
  need: null,
} as const;

/**
 * A guest's way into the match.
 *
 *     unseated ─ a welcome ─ welcomed ─ the first update ─ seated
 *                               └─── a welcome to another seat ──┘
 *
 * The game starts at the update: until the host has heard from a guest, a break may cost it the
 * seat.
 */
type GuestState =
  | { readonly kind: 'unseated' }
  | {
      readonly kind: 'welcomed';
      readonly seat: number;
      readonly seed: number;
      /**
       * How far an earlier page or seat has reported the events. `reported` is the same, decoded.
       */
      readonly bookmark: Bookmark;
      readonly reported: EventRecord<GameEvent>;
      firstReportAt: number;
    }
  | { readonly kind: 'seated'; readonly session: GuestSession };

/** A guest's role. A guest takes every seat's final inputs from the host, including its own. */
export class RollbackGuest implements PeerRole {
  roundTrip = 0;
  readonly #connection: ClientConnection<FromHost>;
  readonly #counter: TickCounter;
  #state: GuestState = { kind: 'unseated' };
  /** When the game last had a tick. */
  #tickedAt = -Infinity;
  #serial = 0;
  #now = 0;

  constructor(
    host: Connector,
    private readonly settings: RollbackSettings,
    private readonly driver: DriverCallbacks,
  ) {
    const { messageBytes, messageRate, sendBuffer } = settings.limits;
    this.#counter = new TickCounter(settings);
    this.#connection = new ClientConnection<FromHost>({
      ...settings,
      connector: host,
      timeout: settings.connectionTimeout,
      // A host that has been away for so long has gone, and its match with it.
      rejoinTimeMs: 0,
      // The host passes on the inputs of every seat, and sends the chunks that the guest requests.
      limits: {
        messageBytes: MAX_PEERS * messageBytes,
        messageRate: MAX_PEERS * messageRate + MAX_CHUNKS_PER_SECOND,
        sendBuffer,
      },
      probe: driver.probe,
      isStarted: () => isStarted(settings.loop),
      cursor: () => this.#bookmark.cursor,
      unverified: () => this.#bookmark.unverified,
      // The player gets the token before the first report, which makes the host keep the seat for
      // it.
      onClaim: (claim) => driver.claim(claim),
      read: (bytes) => toGuest.read(bytes),
      onWelcome: (welcome, start) => this.#onWelcome(welcome, start),
      onMessage: (message) => {
        if (this.#session) this.#session.receive(message, this.#now);
        else if (message.type === 'update') this.#startSession(message);
      },
    });
    this.#connection.clock.roundTrip$.subscribe((time) => (this.roundTrip = time));
  }

  get status(): PeerStatus {
    if (this.#connection.status === 'reconnecting') return 'interrupted';
    if (!this.#session) return 'connecting';
    if (!this.#session.update.started) return 'waiting';
    return this.outbox ? 'playing' : 'joining';
  }

  get connected(): readonly number[] {
    return this.#connection.transport ? [0] : [];
  }

  get outbox(): InputQueue | undefined {
    return this.#session?.outbox;
  }

  get advantage(): number {
    return this.outbox ? this.#session!.timeSync.advantageTicks : 0;
  }

  get catchUpTick(): number {
    const { tick, from } = this.#session!.update;
    return Math.min(
      tick + Math.floor(this.roundTrip / 2 / this.settings.step),
      (from ?? Infinity) - 1,
    );
  }

  get #session(): GuestSession | undefined {
    return this.#state.kind === 'seated' ? this.#state.session : undefined;
  }

  get #bookmark(): Bookmark {
    const state = this.#state;
    return state.kind === 'welcomed' ? state.bookmark : this.#session!.syncLayer.events.bookmark;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    try {
      this.#connection.poll(delta);
    } catch (error) {
      this.#session?.syncLayer.events.end();
      const isLost =
        this.#session && error instanceof NetError && HOST_LOST_FAULTS.includes(error.fault);
      throw isLost ? new NetError('host-lost', error.message, { cause: error }) : error;
    }
  }

  prepare(): boolean {
    this.#tickedAt = this.#now;
    this.#counter.count();
    return this.#session?.prepare() ?? false;
  }

  send(): void {
    this.#connection.refreshClaim();
    const [{ transport }, state] = [this.#connection, this.#state];
    if (!transport) return;
    if (state.kind === 'seated') {
      state.session.send(transport, {
        now: this.#now,
        ping: this.roundTrip,
        speed: { ticks: this.#counter.ticks, time: Math.round(transport.now()) },
        isRunning: this.#now - this.#tickedAt <= 2 * this.settings.step,
        nextSerial: () => ++this.#serial,
      });
    } else if (state.kind === 'welcomed' && this.#now >= state.firstReportAt) {
      // The host sends updates only once it has had a report.
      state.firstReportAt = transport.reliable ? Infinity : this.#now + FIRST_REPORT_INTERVAL_MS;
      const have = Array.from({ length: this.settings.seats }, () => 0);
      const fields = { serial: ++this.#serial, have, verified: state.reported.after };
      transport.send(toHost.write({ ...FIRST_REPORT, ...fields }));
    }
  }

  close(): void {
    this.#connection.leave();
  }

  #onWelcome({ seat, seed }: Welcome, { isNew, ...bookmark }: SeatStart): void {
    if (!isNew && this.#session) return this.#session.reconnect();
    if (seed === null || seat < 1 || seat >= this.settings.seats) throw malformed('a bad welcome');
    this.#session?.syncLayer.events.end();
    this.#state = {
      kind: 'welcomed',
      seat,
      seed,
      bookmark,
      reported: readBookmark(bookmark),
      firstReportAt: 0,
    };
  }

  #startSession(update: Update): void {
    const state = this.#state;
    if (state.kind !== 'welcomed') return;
    const syncLayer = this.driver.begin(state.seat, state.seed);
    syncLayer.events.resume(state.reported);
    this.#state = { kind: 'seated', session: new GuestSession(syncLayer, this.driver, update) };
  }
}
