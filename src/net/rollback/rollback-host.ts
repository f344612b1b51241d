import type { Observable, Subscription } from 'rxjs';
import type { GameEvent } from '../../sim/definition';
import { EventArchive, type FormerSeat } from '../events';
import { createToken, SessionManager } from '../session';
import { NetError, type Transport } from '../transport';
import type { InputLog } from './input-queue';
import { type FromGuest, toHost } from './peer-protocol';
import type { Driving, Side } from './peer-role';
import { TickCounter } from './peer-speed';
import { Guest } from './remote-peer';
import type { History } from './rollback-buffer';
import type { RollbackSettings } from './rollback-options';
import type { PeerStatus } from './rollback-types';

/** How many lapsed tokens the host remembers. The oldest are forgotten first. */
const MAX_LAPSED_TOKENS = 1024;

/**
 * The peer whose logs are the match. It alone says from which tick a guest plays, and at which it
 * has left, so however the links fail there is one history.
 */
export class HostSide<State, Input, Event extends GameEvent> implements Side<Input> {
  readonly goal = 0;
  readonly #history: History<State, Input, Event>;
  readonly #seating: SessionManager<Guest<State, Input, Event>, FromGuest>;
  readonly #subscription: Subscription;
  readonly #counter: TickCounter;
  /** By lapsed token, the seats that its player has held. Their private events stay that player's. */
  readonly #formerSeats = new Map<string | undefined, readonly FormerSeat[]>();
  #started = false;
  #now = 0;

  constructor(
    guests: Observable<Transport>,
    private readonly settings: RollbackSettings,
    private readonly driving: Driving<State, Input, Event>,
  ) {
    const history = driving.begin(0, settings.seed);
    driving.claim({ seat: 0, token: createToken(), lapses: 0 });
    this.#history = history;
    const counter = (this.#counter = new TickCounter(settings));
    const archive = new EventArchive();
    history.events.since = 0;
    history.onEvents = (tick, events) => {
      for (const event of events) archive.add(tick, event);
      // Nothing can prove the host's own events wrong.
      history.events.verify(tick - 1);
    };
    const hosting = { matchId: createToken(), history, archive, counter, now: () => this.#now };
    this.#seating = new SessionManager({
      ...settings,
      seats: history.logs.map((_, seat) => seat).slice(1),
      timeout: settings.linkTimeout,
      keepsSeatsUntilNeeded: true,
      read: (bytes) => toHost.read(bytes),
      seat: (seat, _user, lapsedToken) =>
        new Guest(hosting, seat, this.#formerSeats.get(lapsedToken) ?? []),
      unseat: (guest) => this.#unseat(guest),
    });
    // A match outlives the means by which its peers met.
    this.#subscription = guests.subscribe({
      next: (transport) => this.#seating.accept(transport),
      error: (error: unknown) => this.#started || driving.fail(error),
    });
  }

  get status(): PeerStatus {
    return this.#started ? 'playing' : 'waiting';
  }

  get connected(): readonly number[] {
    const seating = this.#seating;
    const seats = [...seating.members]
      .filter((guest) => seating.hasAnswered(guest) && seating.transportOf(guest))
      .map(({ seat }) => seat);
    return this.#history.logs.map((_, seat) => seat).filter((seat) => seats.includes(seat));
  }

  get outbox(): InputLog<Input> {
    return this.#history.logs[0]!;
  }

  get roundTrip(): number {
    return Math.max(0, ...this.#players().map(({ roundTrip }) => roundTrip));
  }

  get advantage(): number {
    const advantages = this.#players().map(({ advantage }) => advantage.ticks);
    return advantages.length ? Math.max(...advantages) : 0;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    this.#seating.sweep(delta);
    for (const guest of this.#seating.members) {
      if (guest.desync) this.driving.desync(guest.desync);
      guest.desync = undefined;
      const isConnected = this.#seating.transportOf(guest) !== undefined;
      if (!this.#started && !isConnected) guest.bench();
      else if (isConnected) guest.admit(this.#started);
    }
    this.#started ||= 1 + this.#players().length >= this.settings.players;
  }

  prepare(): boolean {
    if (!this.#started) return false;
    const { logs, tick, complete } = this.#history;
    const { timeout, step, inputDelayTicks } = this.settings;
    this.#counter.count();
    // Guests that are ahead of the slowest are only waiting for it, like the host.
    const awaited = complete < this.outbox.last ? complete : undefined;
    for (const guest of this.#players()) guest.checkOverdue(awaited, timeout / step);
    const taken = this.#players().map(({ seat }) => seat);
    logs.forEach((log, seat) => {
      if (seat && !taken.includes(seat)) log.fill(tick + 1 + inputDelayTicks, undefined);
    });
    return true;
  }

  send(): void {
    for (const guest of this.#seating.members) {
      if (this.#seating.transportOf(guest)) guest.send(this.#started);
    }
  }

  close(hasFailed: boolean): void {
    this.#subscription.unsubscribe();
    const reason = hasFailed ? "the host's game has failed" : 'the host has left';
    this.#seating.closeAll(new NetError('host-lost', reason));
  }

  #unseat(guest: Guest<State, Input, Event>): void {
    const [held, byToken] = [guest.vacate(), this.#formerSeats];
    if (held.length) byToken.set(guest.token, held);
    if (byToken.size > MAX_LAPSED_TOKENS) byToken.delete(byToken.keys().next().value);
  }

  #players(): Guest<State, Input, Event>[] {
    return [...this.#seating.members].filter(({ isPlaying }) => isPlaying);
  }
}
