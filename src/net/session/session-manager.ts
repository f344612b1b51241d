import type { Subscription } from 'rxjs';
import {
  isLimitError,
  markRetryable,
  type MatchLimits,
  NetError,
  retryableLimitError,
  type Transport,
} from '../transport';
import { isText, isWhole, malformed } from '../wire';
import { type Departure, Departures } from './departures';
import type { FinalEvents } from './final-events';
import {
  type GuestMessage,
  type Hello,
  hostMessages,
  type Identity,
  refuse,
  requireIdentity,
  type Welcome,
} from './handshake';
import { LimitedTransport } from './limited-transport';

/** A host's record of the guest in one seat. */
export interface Session<Message> {
  readonly seat: number;
  readonly token: string;
  /** The authenticated user, if any. No other user can come back with this session's token. */
  readonly user?: string | undefined;
  /** Handles a message from the guest. Throw a `NetError` to have the guest expelled. */
  receive(message: Message, transport: LimitedTransport): void;
  /** Called when a new connection takes the seat, with the token or else as the same user. */
  reconnect(hasToken: boolean): void;
  /** Returns the events that the guest has yet to be sent, as the match ends. */
  finalEvents?(): FinalEvents;
}

/** The settings and callbacks that a host gives its `SessionManager`. Times are milliseconds. */
export interface SessionConfig<Guest, Message> {
  readonly identity: Identity;
  /** The seats for guests, in the order in which they are given out. */
  readonly seats: readonly number[];
  readonly seed: number | null;
  readonly maxDelay?: number;
  readonly timeout: number;
  readonly reconnectWindow: number;
  readonly limits: MatchLimits;
  /** Whether a seat is kept after `reconnectWindow` too, until a newcomer needs it. */
  readonly keepsSeatsUntilNeeded?: boolean;
  readonly departures?: Departures | undefined;
  read(bytes: Uint8Array): GuestMessage | Message;
  /** @param lapsedToken - The token that the newcomer came with, whose seat is not kept. */
  seat(seat: number, user: string | undefined, lapsedToken: string | undefined): Guest;
  unseat(guest: Guest): void;
}

interface Connection<Guest> {
  readonly transport: LimitedTransport;
  readonly user: string | undefined;
  readonly serial: number;
  subscription?: Subscription;
  guest?: Guest | undefined;
  /** The token that a newcomer came with, whose seat was not kept. */
  lapsedToken?: string | undefined;
  receivedAt: number;
}

/**
 * The life of a seat.
 *
 *     offered ─ its first message ─ connected ─ a break ─ away ─ the window ends ─ (free)
 *        └─ a break ─ (free)            └──────── its token, or its user ─┘
 *
 * A guest that has not answered its welcome may lack the token, so its seat is not kept.
 */
type SeatState<Guest> = { readonly client: string | undefined } & (
  | { readonly kind: 'offered' | 'connected'; readonly connection: Connection<Guest> }
  | { readonly kind: 'away'; readonly since: number }
);

/** A cursor that no guest has reached. */
const UNKNOWN_CURSOR = Number.MAX_SAFE_INTEGER;

/**
 * The host's end of every session: it accepts connections, gives out seats and keeps them for
 * guests who may come back.
 */
export class SessionManager<
  Guest extends Session<Message>,
  Message extends { readonly type: string },
> {
  readonly #config: SessionConfig<Guest, Message>;
  readonly #seats = new Map<Guest, SeatState<Guest>>();
  readonly #connections = new Set<Connection<Guest>>();
  readonly #departures: Departures;
  #closeError: NetError | undefined;
  #nextSerial = 0;
  #now = 0;

  constructor(config: SessionConfig<Guest, Message>) {
    this.#config = config;
    this.#departures = config.departures ?? new Departures();
  }

  get sessions(): Iterable<Guest> {
    return this.#seats.keys();
  }

  get isEmpty(): boolean {
    return !this.#seats.size;
  }

  /** Whether a guest has answered its welcome. The game must not see a guest before that. */
  hasAnswered(guest: Guest): boolean {
    return this.#seats.get(guest)?.kind !== 'offered';
  }

  transportOf(guest: Guest): LimitedTransport | undefined {
    const state = this.#seats.get(guest);
    return state && state.kind !== 'away' ? state.connection.transport : undefined;
  }

  accept(inner: Transport, user?: string): void {
    const transport = new LimitedTransport(inner, this.#config.limits, this.#config.timeout);
    const serial = this.#nextSerial++;
    const connection: Connection<Guest> = { transport, user, serial, receivedAt: this.#now };
    this.#connections.add(connection);
    connection.subscription = transport.message$.subscribe({
      next: (bytes) => this.#onMessage(connection, bytes),
      error: (error: unknown) =>
        isLimitError(error) ? this.#refuse(connection, error) : this.#close(connection),
      complete: () => this.#close(connection),
    });
    if (!this.#connections.has(connection)) connection.subscription.unsubscribe();
    this.#limitUnseated();
  }

  /**
   * Closes connections that have been silent for too long, and frees the seats that have lapsed.
   */
  update(delta: number): void {
    const { timeout, keepsSeatsUntilNeeded } = this.#config;
    for (const connection of this.#connections) {
      if (this.#now - connection.receivedAt < timeout) continue;
      this.#close(connection, new NetError('timeout', `nothing came for ${timeout} ms`));
    }
    this.#now += delta;
    if (!keepsSeatsUntilNeeded) for (const guest of this.#expiredGuests()) this.#unseat(guest);
  }

  /** Ends a guest's session. A connected guest gets the error, and does not come back by itself. */
  expel(guest: Guest, error: NetError): void {
    const state = this.#seats.get(guest);
    if (state && state.kind !== 'away') {
      this.#banClient(state, error);
      this.#close(state.connection, error);
    }
    this.#unseat(guest);
  }

  /**
   * Ends the match. Every guest gets its final events and the error, including guests that connect
   * later. Only the first call counts.
   */
  closeAll(error: NetError): void {
    if (this.#closeError) return;
    this.#closeError = error;
    for (const [guest, state] of this.#seats) {
      const { seat: index, user } = guest;
      const finalEvents = guest.finalEvents?.();
      const seat = { index, user, finalEvents, client: state.client, isInherited: false };
      this.#departures.add(guest.token, { error, seat });
      if (state.kind !== 'away') this.#sendFinalEvents(state.connection, { error, seat });
    }
    // A guest that has yet to say hello may have a seat, and so final events to come back for.
    for (const connection of this.#connections) this.#close(connection, error, UNKNOWN_CURSOR);
    this.#seats.clear();
  }

  #onMessage(connection: Connection<Guest>, bytes: Uint8Array): void {
    if (!this.#connections.has(connection)) return;
    try {
      this.#dispatch(connection, this.#config.read(bytes));
      // No message keeps a connection without a seat alive.
      if (connection.guest) connection.receivedAt = this.#now;
    } catch (error) {
      this.#refuse(
        connection,
        error instanceof NetError ? error : malformed('a message could not be taken in'),
      );
    }
  }

  #refuse(connection: Connection<Guest>, error: NetError): void {
    if (!this.#connections.has(connection)) return;
    if (connection.guest) this.expel(connection.guest, error);
    else this.#close(connection, error);
  }

  /**
   * Closes the oldest unseated connection if there are too many. A real guest says hello at once,
   * so idle connections cannot keep it out.
   */
  #limitUnseated(): void {
    const { unseated } = this.#config.limits;
    const waiting = [...this.#connections].filter(({ guest }) => !guest);
    if (waiting.length <= unseated) return;
    const limit = retryableLimitError('too many connections have no seat', 'unseated', unseated);
    this.#close(waiting[0]!, limit);
  }

  #dispatch(connection: Connection<Guest>, received: GuestMessage | Message): void {
    const { transport, guest } = connection;
    const message = received as GuestMessage;
    switch (message.type) {
      case 'hello':
        return this.#onHello(connection, message);
      case 'ping':
        return transport.send(
          hostMessages.write({ type: 'pong', sent: message.sent, time: transport.now() }),
        );
      case 'leave':
        this.#close(connection);
        return guest && this.#unseat(guest);
      default: {
        if (!guest) return;
        const state = this.#seats.get(guest)!;
        if (state.kind === 'offered') this.#seats.set(guest, { ...state, kind: 'connected' });
        return guest.receive(received as Message, transport);
      }
    }
  }

  #onHello(connection: Connection<Guest>, hello: Hello): void {
    requireIdentity(this.#config.identity, hello);
    if (!connection.guest) {
      const client = isText(hello.client) ? hello.client : undefined;
      if (this.#answerDeparted(connection, hello, client)) return;
      if (this.#closeError) throw this.#closeError;
      const returning = this.#reclaimSeat(connection, hello, client);
      const kind = returning && this.hasAnswered(returning) ? 'connected' : 'offered';
      connection.guest = returning ?? this.#seatNewcomer(connection, hello);
      this.#seats.set(connection.guest, { kind, connection, client });
    }
    const { seat, token } = connection.guest;
    connection.transport.send(hostMessages.write(this.#welcomeTo(seat, token)));
  }

  #welcomeTo(seat: number, token: string): Welcome {
    const { reconnectWindow, seed, maxDelay } = this.#config;
    return { type: 'welcome', seat, token, reconnectWindow, seed, maxDelay };
  }

  /**
   * Repeats the goodbye for a guest that may have missed it. Returns whether there was a goodbye.
   */
  #answerDeparted(
    connection: Connection<Guest>,
    hello: Hello,
    client: string | undefined,
  ): boolean {
    const ban = this.#departures.get(client);
    if (ban) throw ban.error;
    const departure = this.#departures.get(hello.token);
    const seat = departure?.seat;
    if (!seat || seat.user !== connection.user) return false;

    const cursor = isWhole(hello.cursor) ? hello.cursor : 0;
    if (client !== seat.client) {
      // A new page that has missed nothing has come for the next match.
      if (seat.isInherited || cursor >= (seat.finalEvents?.cursor ?? 0)) return false;
      [seat.client, seat.isInherited] = [client, true];
    }
    const welcome = { ...this.#welcomeTo(seat.index, hello.token as string), isOver: true };
    connection.transport.send(hostMessages.write(welcome));
    this.#sendFinalEvents(connection, departure, cursor);
    return true;
  }

  /** Sends a guest its final events, and then the goodbye, which says how far those events go. */
  #sendFinalEvents(
    connection: Connection<Guest>,
    { error, seat }: Departure,
    cursor?: number,
  ): void {
    const finalEvents = seat?.finalEvents;
    for (const bytes of finalEvents?.messages(cursor) ?? []) connection.transport.sendLast(bytes);
    this.#close(connection, error, finalEvents?.cursor);
  }

  #seatNewcomer(connection: Connection<Guest>, { token, claim }: Hello): Guest {
    // A token that was copied from a page that may still be open is not this player's.
    connection.lapsedToken = isText(token) && claim !== 'if-away' ? token : undefined;
    const { seats } = this.#config;
    if (this.#seats.size === seats.length) this.#freeSeatFor(connection);
    const taken = new Set(Array.from(this.sessions, ({ seat }) => seat));
    const seat = seats.find((each) => !taken.has(each));
    if (seat === undefined) throw this.#fullError();
    return this.#config.seat(seat, connection.user, connection.lapsedToken);
  }

  /** Frees a seat that was only offered to the same player's previous page, or else an expired seat. */
  #freeSeatFor({ lapsedToken, user, serial }: Connection<Guest>): void {
    for (const state of this.#seats.values()) {
      if (state.kind !== 'offered' || lapsedToken === undefined) continue;
      const other = state.connection;
      const isSamePlayer = other.lapsedToken === lapsedToken && other.user === user;
      if (isSamePlayer && other.serial < serial) return this.#close(other);
    }
    const [expired] = this.#expiredGuests();
    if (expired) this.#unseat(expired);
  }

  /**
   * Makes the refusal for a full match, which is worth a retry while a seat is only offered. That
   * offer may have gone to the previous page of a player who has no token yet, over a connection
   * whose break the host has not noticed.
   */
  #fullError(): NetError {
    const error = new NetError('full', `every seat is taken${this.#describeKept()}`);
    const hasOffer = [...this.#seats.values()].some(({ kind }) => kind === 'offered');
    return hasOffer ? markRetryable(error) : error;
  }

  /** Explains why a room that looks half empty is full. */
  #describeKept(): string {
    const kept = [...this.#seats.values()].filter(({ kind }) => kind === 'away').length;
    if (!kept) return '';
    return ` (${kept} ${kept === 1 ? 'is kept for a player' : 'are kept for players'} who may come back)`;
  }

  /** Hands a guest the seat that its token names, or else a seat that its user is away from. */
  #reclaimSeat(
    { serial, user }: Connection<Guest>,
    { token, claim }: Hello,
    client: string | undefined,
  ): Guest | undefined {
    const seats = [...this.#seats];
    const isStoredToken = claim === 'if-away';
    const [guest, state] =
      seats.find(
        ([each, { kind }]) => each.token === token && (kind === 'away' || !isStoredToken),
      ) ??
      seats.find(
        ([each, { kind }]) => kind === 'away' && user !== undefined && each.user === user,
      ) ??
      [];
    if (!guest || !state) return undefined;
    if (guest.user !== user) throw new NetError('denied', "this token is another user's");

    const replaced = new NetError('replaced', 'another connection has taken over this seat');
    if (state.kind !== 'away') {
      // A hello may arrive late, over a connection that its guest has since given up.
      if (serial < state.connection.serial) throw replaced;
      state.connection.guest = undefined;
      this.#close(state.connection, replaced);
    }
    if (state.client !== client) this.#banClient(state, replaced);
    guest.reconnect(guest.token === token);
    return guest;
  }

  #banClient({ client }: SeatState<Guest>, error: NetError): void {
    if (client !== undefined) this.#departures.add(client, { error });
  }

  *#expiredGuests(): Generator<Guest> {
    const { reconnectWindow } = this.#config;
    for (const [guest, state] of this.#seats) {
      if (state.kind === 'away' && this.#now - state.since >= reconnectWindow) yield guest;
    }
  }

  #close(connection: Connection<Guest>, error?: NetError, cursor?: number): void {
    if (!this.#connections.delete(connection)) return;
    const { transport, subscription, guest } = connection;
    subscription?.unsubscribe();
    const state = guest && this.#seats.get(guest);
    if (state?.kind === 'offered') this.#unseat(guest!);
    else if (state)
      this.#seats.set(guest, { kind: 'away', since: this.#now, client: state.client });
    if (error) refuse(transport, error, cursor);
    else transport.close();
  }

  #unseat(guest: Guest): void {
    if (this.#seats.delete(guest)) this.#config.unseat(guest);
  }
}
