import type { Observable, Subscription } from 'rxjs';
import { EventArchive, type FormerSeat } from '../events';
import { createToken, SessionManager } from '../session';
import { NetError, type Transport } from '../transport';
import type { InputQueue } from './input-queue';
import { type FromGuest, toHost } from './peer-protocol';
import type { DriverCallbacks, PeerRole, PeerStatus } from './peer-role';
import { RemotePeer } from './remote-peer';
import type { RollbackSettings } from './rollback-settings';
import { TickCounter } from './speed-check';
import type { SyncLayer } from './sync-layer';

/** How many lapsed tokens the host remembers. The oldest are forgotten first. */
const MAX_LAPSED_TOKENS = 1024;

/**
 * The peer whose input queues are the match's record. Only the host decides at which tick a guest
 * joins or leaves, so the match has one history however the links fail.
 */
export class RollbackHost implements PeerRole {
  readonly catchUpTick = 0;
  readonly #syncLayer: SyncLayer;
  readonly #sessions: SessionManager<RemotePeer, FromGuest>;
  readonly #subscription: Subscription;
  readonly #counter: TickCounter;
  /** By lapsed token, the seats that its player has held. Their private events stay that player's. */
  readonly #formerSeats = new Map<string | undefined, readonly FormerSeat[]>();
  #started = false;
  #now = 0;

  constructor(
    guests: Observable<Transport>,
    private readonly settings: RollbackSettings,
    private readonly driver: DriverCallbacks,
  ) {
    const syncLayer = driver.begin(0, settings.seed);
    driver.claim({ seat: 0, token: createToken(), lapses: 0 });
    this.#syncLayer = syncLayer;
    const counter = (this.#counter = new TickCounter(settings));
    const archive = new EventArchive();
    syncLayer.events.since = 0;
    syncLayer.onEvents = (tick, events) => {
      for (const event of events) archive.add(tick, event);
      // Nothing can prove the host's own events wrong.
      syncLayer.events.verify(tick - 1);
    };
    const host = { matchId: createToken(), syncLayer, archive, counter, now: () => this.#now };
    this.#sessions = new SessionManager({
      ...settings,
      seats: syncLayer.queues.map((_, seat) => seat).slice(1),
      timeout: settings.connectionTimeout,
      keepsSeatsUntilNeeded: true,
      read: (bytes) => toHost.read(bytes),
      seat: (seat, _user, lapsedToken) =>
        new RemotePeer(host, seat, this.#formerSeats.get(lapsedToken) ?? []),
      unseat: (guest) => this.#unseat(guest),
    });
    // A match that has started goes on if the signalling that brought its guests fails.
    this.#subscription = guests.subscribe({
      next: (transport) => this.#sessions.accept(driver.probe.watch(transport)),
      error: (error: unknown) => this.#started || driver.fail(error),
    });
  }

  get status(): PeerStatus {
    return this.#started ? 'playing' : 'waiting';
  }

  get connected(): readonly number[] {
    const sessions = this.#sessions;
    const seats = [...sessions.sessions]
      .filter((guest) => sessions.hasAnswered(guest) && sessions.transportOf(guest))
      .map(({ seat }) => seat);
    return this.#syncLayer.queues.map((_, seat) => seat).filter((seat) => seats.includes(seat));
  }

  get outbox(): InputQueue {
    return this.#syncLayer.queues[0]!;
  }

  get roundTrip(): number {
    return Math.max(0, ...this.#players().map(({ roundTrip }) => roundTrip));
  }

  get advantage(): number {
    const advantages = this.#players().map(({ timeSync }) => timeSync.advantageTicks);
    return advantages.length ? Math.max(...advantages) : 0;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    this.#sessions.update(delta);
    for (const guest of this.#sessions.sessions) {
      while (guest.desyncs.length) this.driver.desync(guest.desyncs.shift()!);
      const isConnected = this.#sessions.transportOf(guest) !== undefined;
      if (!this.#started && !isConnected) guest.deactivate();
      else if (isConnected) guest.activate(this.#started);
    }
    this.#started ||= 1 + this.#players().length >= this.settings.players;
  }

  prepare(): boolean {
    if (!this.#started) return false;
    const { queues, tick, complete } = this.#syncLayer;
    const { timeout, step, inputDelayTicks } = this.settings;
    this.#counter.count();
    for (const guest of this.#sessions.sessions) guest.traceDesync();
    // Guests that are ahead of the slowest are only waiting for it, like the host.
    const awaited = complete < this.outbox.last ? complete : undefined;
    for (const guest of this.#players()) guest.checkOverdue(awaited, timeout / step);
    const taken = this.#players().map(({ seat }) => seat);
    queues.forEach((queue, seat) => {
      if (seat && !taken.includes(seat)) queue.fill(tick + 1 + inputDelayTicks, undefined);
    });
    return true;
  }

  send(): void {
    for (const guest of this.#sessions.sessions) {
      if (this.#sessions.transportOf(guest)) guest.send(this.#started);
    }
  }

  close(hasFailed: boolean): void {
    this.#subscription.unsubscribe();
    const reason = hasFailed ? "the host's game has failed" : 'the host has left';
    this.#sessions.closeAll(new NetError('host-lost', reason));
  }

  #unseat(guest: RemotePeer): void {
    const [held, byToken] = [guest.vacate(), this.#formerSeats];
    if (held.length) byToken.set(guest.token, held);
    if (byToken.size > MAX_LAPSED_TOKENS) byToken.delete(byToken.keys().next().value);
  }

  #players(): RemotePeer[] {
    return [...this.#sessions.sessions].filter(({ isPlaying }) => isPlaying);
  }
}
