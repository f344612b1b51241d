import type { Subscription } from 'rxjs';
import {
  isPastLimit,
  markPassing,
  type MatchLimits,
  NetError,
  passingLimit,
  type Transport,
} from '../transport';
import { isText, isWhole, malformed } from '../wire';
import { type Departure, Departures, type FinalEvents } from './departures';
import {
  fromHost,
  type GuestMessage,
  type Hello,
  type Identity,
  refuse,
  requireIdentity,
  type Welcome,
} from './handshake';
import { LimitedTransport } from './limited-transport';

/** What a host keeps for the guest in one seat. */
export interface Session<Message> {
  readonly seat: number;
  readonly token: string;
  /** Whom its connection was accepted for. Nobody else can come back with its token. */
  readonly user?: string | undefined;
  /** Throws a `NetError` to have the guest expelled. */
  receive(message: Message, transport: LimitedTransport): void;
  /** A new connection has taken its seat: with the token, or else as its user. */
  reconnect(hasToken: boolean): void;
  /** What it still has to be told, as the match ends. */
  lastWords?(): FinalEvents;
}

/** The host that a seating serves. Times are milliseconds. */
export interface SessionConfig<Member, Message> {
  readonly identity: Identity;
  /** The seats for guests, in the order in which they are given out. */
  readonly seats: readonly number[];
  readonly seed: number | null;
  readonly maxDelay?: number;
  readonly timeout: number;
  readonly reconnectWindow: number;
  readonly limits: MatchLimits;
  /** Whether a seat is kept after that window too, until a newcomer needs it. */
  readonly isPatient?: boolean;
  readonly departures?: Departures | undefined;
  read(bytes: Uint8Array): GuestMessage | Message;
  /** @param lapsedToken - The token that the newcomer came with, whose seat is not kept. */
  seat(seat: number, user: string | undefined, lapsedToken: string | undefined): Member;
  unseat(member: Member): void;
}

interface Connection<Member> {
  readonly transport: LimitedTransport;
  readonly user: string | undefined;
  readonly serial: number;
  subscription?: Subscription;
  member?: Member | undefined;
  heardAt: number;
}

/**
 *     offered ─ its first message ─ connected ─ a break ─ away ─ the window ends ─ (free)
 *        └─ a break ─ (free)            └──────── its token, or its user ─┘
 *
 * A guest that has not answered its welcome may lack the token, so its seat is not kept.
 */
type SeatState<Member> = { readonly client: string | undefined } & (
  | { readonly kind: 'offered' | 'connected'; readonly connection: Connection<Member> }
  | { readonly kind: 'away'; readonly since: number }
);

/** A cursor that no guest has reached. */
const UNKNOWN_CURSOR = Number.MAX_SAFE_INTEGER;

/** A host's connections and seats: who may sit down, who has gone, and who has come back. */
export class SessionManager<
  Member extends Session<Message>,
  Message extends { readonly type: string },
> {
  readonly #house: SessionConfig<Member, Message>;
  readonly #seats = new Map<Member, SeatState<Member>>();
  readonly #connections = new Set<Connection<Member>>();
  readonly #departures: Departures;
  #farewell: NetError | undefined;
  #accepted = 0;
  #now = 0;

  constructor(house: SessionConfig<Member, Message>) {
    this.#house = house;
    this.#departures = house.departures ?? new Departures();
  }

  get members(): Iterable<Member> {
    return this.#seats.keys();
  }

  get isEmpty(): boolean {
    return !this.#seats.size;
  }

  /** Whether the guest has answered its welcome. The game must not see one that has not. */
  hasAnswered(member: Member): boolean {
    return this.#seats.get(member)?.kind !== 'offered';
  }

  transportOf(member: Member): LimitedTransport | undefined {
    const state = this.#seats.get(member);
    return state && state.kind !== 'away' ? state.connection.transport : undefined;
  }

  accept(unguarded: Transport, user?: string): void {
    const transport = new LimitedTransport(unguarded, this.#house.limits, this.#house.timeout);
    const serial = this.#accepted++;
    const connection: Connection<Member> = { transport, user, serial, heardAt: this.#now };
    this.#connections.add(connection);
    connection.subscription = transport.message$.subscribe({
      next: (bytes) => this.#hear(connection, bytes),
      error: (error: unknown) =>
        isPastLimit(error) ? this.#refuse(connection, error) : this.#close(connection),
      complete: () => this.#close(connection),
    });
    if (!this.#connections.has(connection)) connection.subscription.unsubscribe();
    this.#limitUnseated();
  }

  /** Closes what has been silent for too long, and frees the seats of those who did not return. */
  sweep(delta: number): void {
    const { timeout, isPatient } = this.#house;
    for (const connection of this.#connections) {
      if (this.#now - connection.heardAt < timeout) continue;
      this.#close(connection, new NetError('timeout', `nothing came for ${timeout} ms`));
    }
    this.#now += delta;
    if (!isPatient) for (const member of this.#overdue()) this.#unseat(member);
  }

  /** Ends a member's stay. A connected one is told why, and does not come back by itself. */
  expel(member: Member, error: NetError): void {
    const state = this.#seats.get(member);
    if (state && state.kind !== 'away') {
      this.#putOut(state, error);
      this.#close(state.connection, error);
    }
    this.#unseat(member);
  }

  /** Tells every guest its last words and why it is over, and later ones too. The first call counts. */
  closeAll(error: NetError): void {
    if (this.#farewell) return;
    this.#farewell = error;
    for (const [member, state] of this.#seats) {
      const { seat: index, user } = member;
      const lastWords = member.lastWords?.();
      const seat = { index, user, lastWords, client: state.client, isInherited: false };
      this.#departures.add(member.token, { error, seat });
      if (state.kind !== 'away') this.#dismiss(state.connection, { error, seat });
    }
    // A guest that has yet to greet may have a seat, and so last words to ask for.
    for (const connection of this.#connections) this.#close(connection, error, UNKNOWN_CURSOR);
    this.#seats.clear();
  }

  #hear(connection: Connection<Member>, bytes: Uint8Array): void {
    if (!this.#connections.has(connection)) return;
    try {
      this.#answer(connection, this.#house.read(bytes));
      // Nothing but a greeting keeps a connection without a seat alive.
      if (connection.member) connection.heardAt = this.#now;
    } catch (error) {
      this.#refuse(
        connection,
        error instanceof NetError ? error : malformed('a message could not be taken in'),
      );
    }
  }

  #refuse(connection: Connection<Member>, error: NetError): void {
    if (!this.#connections.has(connection)) return;
    if (connection.member) this.expel(connection.member, error);
    else this.#close(connection, error);
  }

  /** The oldest goes: a guest greets at once, so idle connections cannot keep it out. */
  #limitUnseated(): void {
    const { unseated } = this.#house.limits;
    const waiting = [...this.#connections].filter(({ member }) => !member);
    if (waiting.length <= unseated) return;
    const limit = passingLimit('too many connections have no seat', 'unseated', unseated);
    this.#close(waiting[0]!, limit);
  }

  #answer(connection: Connection<Member>, received: GuestMessage | Message): void {
    const { transport, member } = connection;
    const message = received as GuestMessage;
    switch (message.type) {
      case 'hello':
        return this.#welcome(connection, message);
      case 'ping':
        return transport.send(
          fromHost.write({ type: 'pong', sent: message.sent, time: transport.now() }),
        );
      case 'leave':
        this.#close(connection);
        return member && this.#unseat(member);
      default: {
        if (!member) return;
        const state = this.#seats.get(member)!;
        if (state.kind === 'offered') this.#seats.set(member, { ...state, kind: 'connected' });
        return member.receive(received as Message, transport);
      }
    }
  }

  #welcome(connection: Connection<Member>, hello: Hello): void {
    requireIdentity(this.#house.identity, hello);
    if (!connection.member) {
      const client = isText(hello.client) ? hello.client : undefined;
      if (this.#answerDeparted(connection, hello, client)) return;
      if (this.#farewell) throw this.#farewell;
      const returning = this.#returning(connection, hello, client);
      const kind = returning && this.hasAnswered(returning) ? 'connected' : 'offered';
      connection.member = returning ?? this.#newcomer(connection, hello);
      this.#seats.set(connection.member, { kind, connection, client });
    }
    const { seat, token } = connection.member;
    connection.transport.send(fromHost.write(this.#welcomeTo(seat, token)));
  }

  #welcomeTo(seat: number, token: string): Welcome {
    const { reconnectWindow, seed, maxDelay } = this.#house;
    return { type: 'welcome', seat, token, reconnectWindow, seed, maxDelay };
  }

  /** Repeats the goodbye of a guest that may have missed it, and tells whether there was one. */
  #answerDeparted(
    connection: Connection<Member>,
    hello: Hello,
    client: string | undefined,
  ): boolean {
    const putOut = this.#departures.get(client);
    if (putOut) throw putOut.error;
    const departure = this.#departures.get(hello.token);
    const seat = departure?.seat;
    if (!seat || seat.user !== connection.user) return false;

    const cursor = isWhole(hello.cursor) ? hello.cursor : 0;
    if (client !== seat.client) {
      // A new page that has missed nothing has come for the next match.
      if (seat.isInherited || cursor >= (seat.lastWords?.cursor ?? 0)) return false;
      [seat.client, seat.isInherited] = [client, true];
    }
    const welcome = { ...this.#welcomeTo(seat.index, hello.token as string), isOver: true };
    connection.transport.send(fromHost.write(welcome));
    this.#dismiss(connection, departure, cursor);
    return true;
  }

  /** Sends a guest its last words, and then the goodbye, which says how far those go. */
  #dismiss(connection: Connection<Member>, { error, seat }: Departure, cursor?: number): void {
    const lastWords = seat?.lastWords;
    for (const bytes of lastWords?.messages(cursor) ?? []) connection.transport.sendLast(bytes);
    this.#close(connection, error, lastWords?.cursor);
  }

  #newcomer({ user }: Connection<Member>, { token, claim }: Hello): Member {
    const { seats } = this.#house;
    const [overdue] = this.#seats.size === seats.length ? this.#overdue() : [];
    if (overdue) this.#unseat(overdue);
    const taken = new Set(Array.from(this.members, ({ seat }) => seat));
    const seat = seats.find((each) => !taken.has(each));
    if (seat === undefined) throw this.#fullError();
    // A token that was copied from a page that may still be open is not this player's.
    return this.#house.seat(seat, user, isText(token) && claim !== 'if-away' ? token : undefined);
  }

  /**
   * The refusal is worth a retry while a seat is only offered. That offer may have gone to this very
   * player's previous page, over a connection whose break the host has yet to notice.
   */
  #fullError(): NetError {
    const error = new NetError('full', `every seat is taken${this.#describeKept()}`);
    const hasOffer = [...this.#seats.values()].some(({ kind }) => kind === 'offered');
    return hasOffer ? markPassing(error) : error;
  }

  /** Why a room that looks half empty may be full. */
  #describeKept(): string {
    const kept = [...this.#seats.values()].filter(({ kind }) => kind === 'away').length;
    if (!kept) return '';
    return ` (${kept} ${kept === 1 ? 'is kept for a player' : 'are kept for players'} who may come back)`;
  }

  /** Hands a guest the seat that its token names, or else a seat that its user is away from. */
  #returning(
    { serial, user }: Connection<Member>,
    { token, claim }: Hello,
    client: string | undefined,
  ): Member | undefined {
    const seats = [...this.#seats];
    const isStoredToken = claim === 'if-away';
    const [member, state] =
      seats.find(
        ([each, { kind }]) => each.token === token && (kind === 'away' || !isStoredToken),
      ) ??
      seats.find(
        ([each, { kind }]) => kind === 'away' && user !== undefined && each.user === user,
      ) ??
      [];
    if (!member || !state) return undefined;
    if (member.user !== user) throw new NetError('denied', "this token is another user's");

    const replaced = new NetError('replaced', 'another connection has taken over this seat');
    if (state.kind !== 'away') {
      // A greeting may come late, over a connection that its guest has since given up.
      if (serial < state.connection.serial) throw replaced;
      state.connection.member = undefined;
      this.#close(state.connection, replaced);
    }
    if (state.client !== client) this.#putOut(state, replaced);
    member.reconnect(member.token === token);
    return member;
  }

  #putOut({ client }: SeatState<Member>, error: NetError): void {
    if (client !== undefined) this.#departures.add(client, { error });
  }

  *#overdue(): Generator<Member> {
    const { reconnectWindow } = this.#house;
    for (const [member, state] of this.#seats) {
      if (state.kind === 'away' && this.#now - state.since >= reconnectWindow) yield member;
    }
  }

  #close(connection: Connection<Member>, error?: NetError, cursor?: number): void {
    if (!this.#connections.delete(connection)) return;
    const { transport, subscription, member } = connection;
    subscription?.unsubscribe();
    const state = member && this.#seats.get(member);
    if (state?.kind === 'offered') this.#unseat(member!);
    else if (state)
      this.#seats.set(member, { kind: 'away', since: this.#now, client: state.client });
    if (error) refuse(transport, error, cursor);
    else transport.close();
  }

  #unseat(member: Member): void {
    if (this.#seats.delete(member)) this.#house.unseat(member);
  }
}
