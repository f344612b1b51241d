import { noop, Observable, ReplaySubject } from 'rxjs';
import { Emitter, Lifetime } from '../../internal/emitter';
import type { Transport } from '../transport';
import type { MeetSettings } from './meeting';
import { IncomingLink } from './peer-link';
import type { ReconnectingSignalingSocket } from './reconnecting-socket';
import { MEET, type ServerMessage, type Via } from './signaling-protocol';

/**
 * The host's side of a lobby. The host stays until `guest$` has no subscriber and every transport
 * that it emitted is closed.
 */
export class LobbyHost {
  readonly via = new ReplaySubject<Via>(1);
  /** Ends `guest$`. An error that nobody hears is not reported, since a later subscriber gets it. */
  readonly #lifetime = new Lifetime(noop);
  readonly #guests = new Emitter<Transport>(this.#lifetime);
  readonly #links = new Map<number, IncomingLink>();
  /** An open link is in `#waiting` until `guest$` has a subscriber, and then in `#handedOver`. */
  readonly #waiting = new Set<IncomingLink>();
  readonly #handedOver = new Set<IncomingLink>();
  #wasUsed = false;

  readonly guest$ = new Observable<Transport>((subscriber) => {
    this.#wasUsed = true;
    // The order matters: the subscriber must have left the emitter before `#closeIfDone` runs.
    this.#guests.asObservable().subscribe(subscriber);
    subscriber.add(() => this.#closeIfDone());
    this.#handOver();
  });

  constructor(
    private readonly settings: MeetSettings,
    private readonly socket: ReconnectingSignalingSocket,
  ) {}

  receive(message: ServerMessage): void {
    switch (message.type) {
      case 'hosting':
        return this.#reconcileGuests(message.guests);
      case 'came':
        return this.#addLink(message.guest);
      case 'went':
        return this.#links
          .get(message.guest)
          ?.onServerLost(message.broke ? guestSocketError() : undefined);
      case 'fromGuest':
        return this.#links.get(message.guest)?.receive(message.signal);
      default:
    }
  }

  /** Handles the loss of the server. No new guest can come, but guests with a data channel stay. */
  onServerLost(error: unknown): void {
    for (const link of this.#links.values()) link.onServerLost(error);
    this.#lifetime.end({ error });
  }

  close(): void {
    // The socket closes first, so that the server tells the guests that their host has left.
    this.socket.close();
    this.#wasUsed = false;
    for (const link of this.#links.values()) link.end();
    this.#lifetime.end();
    this.via.complete();
  }

  #addLink(guest: number): void {
    const { socket } = this;
    const link: IncomingLink = new IncomingLink(this.settings, {
      forward: (signal) => socket.send({ type: 'toGuest', guest, signal }),
      buffered: () => socket.buffered,
      open: (via) => {
        this.#waiting.add(link);
        this.#handOver();
        this.via.next(via);
      },
      end: () => {
        socket.send({ type: 'drop', guest });
        this.#links.delete(guest);
        this.#waiting.delete(link);
        this.#handedOver.delete(link);
        this.#closeIfDone();
      },
    });
    this.#links.set(guest, link);
  }

  /** While our socket was broken, guests may have gone, or come and been left unanswered. */
  #reconcileGuests(guests: readonly number[]): void {
    for (const [guest, link] of this.#links)
      if (!guests.includes(guest)) link.onServerLost(guestSocketError());
    for (const guest of guests)
      if (!this.#links.has(guest)) this.socket.send({ type: 'drop', guest });
  }

  #handOver(): void {
    for (const link of this.#waiting) {
      if (!this.#guests.observed) return;
      this.#waiting.delete(link);
      this.#handedOver.add(link);
      this.#guests.emit(link.transport);
    }
  }

  #closeIfDone(): void {
    if (this.#wasUsed && !this.#guests.observed && !this.#handedOver.size) this.close();
  }
}

function guestSocketError(): Error {
  return new Error(`${MEET}: the guest's connection to the server broke`);
}
