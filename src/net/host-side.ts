import type { Observable, Subscription } from 'rxjs';
import type { GameEvent } from '../sim';
import { Guest } from './guest';
import type { History } from './history';
import type { InputLog } from './input-log';
import { NetError } from './net-error';
import { type Pull, type Report, toGuest, toHost } from './peer-protocol';
import { type Driving, HEARTBEAT, type Side } from './peer-side';
import type { RollbackSettings } from './rollback-options';
import type { PeerStatus } from './rollback-types';
import { Seating } from './seating';
import { createToken } from './secrets';
import type { Transport } from './transport';

/**
 * The peer whose logs are the match. It alone says from which tick a guest plays, and at which it
 * has left, so however the links fail there is one history.
 */
export class HostSide<State, Input, Event extends GameEvent> implements Side<Input> {
  readonly goal = 0;
  readonly #history: History<State, Input, Event>;
  readonly #seating: Seating<Guest<State, Input, Event>, Report | Pull>;
  readonly #subscription: Subscription;
  #started = false;
  #sinceSent = 0;
  /** The sum of the logs' last ticks, as it was at the last sending. */
  #sent = 0;

  constructor(
    guests: Observable<Transport>,
    private readonly settings: RollbackSettings,
    private readonly driving: Driving<State, Input, Event>,
  ) {
    const history = driving.begin({ seat: 0, token: createToken(), lapses: 0 }, settings.seed);
    this.#history = history;
    this.#seating = new Seating({
      ...settings,
      seats: history.logs.map((_, seat) => seat).slice(1),
      timeout: settings.linkTimeout,
      isPatient: true,
      read: (bytes) => toHost.read(bytes),
      seat: (seat) => new Guest(history, seat),
      unseat: (guest) => guest.bench(),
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

  get outbox(): InputLog<Input> {
    return this.#history.logs[0]!;
  }

  get roundTrip(): number {
    return Math.max(0, ...this.#players().map(({ report }) => report?.ping ?? 0));
  }

  get advantage(): number {
    const advantages = this.#players().map(({ advantage }) => advantage.ticks);
    return advantages.length ? Math.max(...advantages) : 0;
  }

  receive(delta: number): void {
    this.#sinceSent += delta;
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
    for (const guest of this.#players()) {
      // Those who are ahead of the last are only waiting for it, like us.
      const isLast = guest.log.last === complete && complete < this.outbox.last;
      guest.overdue = isLast ? guest.overdue + 1 : 0;
      if (guest.overdue * step > timeout) guest.timeOut();
    }
    const taken = this.#players().map(({ seat }) => seat);
    logs.forEach((log, seat) => {
      if (seat && !taken.includes(seat)) log.fill(tick + 1 + inputDelayTicks, undefined);
    });
    return true;
  }

  send(): void {
    const news = this.#history.logs.reduce((sum, { last }) => sum + last, 0);
    const isDue = news !== this.#sent || this.#sinceSent >= HEARTBEAT;
    if (isDue) [this.#sent, this.#sinceSent] = [news, 0];
    for (const guest of this.#seating.members) {
      const transport = guest.report && this.#seating.transportOf(guest);
      if (!transport) continue;
      if (isDue) transport.send(toGuest.write(guest.update(this.#started)));
      for (const piece of guest.pieces()) transport.send(toGuest.write(piece));
    }
  }

  close(hasFailed: boolean): void {
    this.#subscription.unsubscribe();
    const reason = hasFailed ? "the host's game has failed" : 'the host has left';
    this.#seating.closeAll(new NetError('host-lost', reason));
  }

  #players(): Guest<State, Input, Event>[] {
    return [...this.#seating.members].filter(({ from }) => from !== null);
  }
}
