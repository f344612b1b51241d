import type { Subscription } from 'rxjs';
import { Guard } from './guard';
import { fromHost, type GuestMessage, type Hello, type Identity } from './handshake';
import { refuse, requireIdentity } from './handshake';
import { isPastLimit, type MatchLimits, pastLimit } from './limits';
import { malformed } from './messages';
import { NetError } from './net-error';
import type { Transport } from './transport';

/** What a host keeps for the guest in one seat. */
export interface Occupant<Message> {
  readonly seat: number;
  readonly token: string;
  /** Whom its connection was accepted for. Nobody else can come back with its token. */
  readonly user?: string | undefined;
  /** Whether it has answered its welcome. One that has not may lack the token to come back with. */
  readonly hasAnswered: boolean;
  /** Throws a `NetError` to have the guest expelled. */
  receive(message: Message): void;
  /** A new connection has taken its seat. */
  reconnect(): void;
}

/** The host that a seating serves. Times are milliseconds. */
export interface House<Member, Message> {
  readonly identity: Identity;
  /** The seats for guests, in the order in which they are given out. */
  readonly seats: readonly number[];
  readonly seed: number | null;
  readonly timeout: number;
  readonly reconnectWindow: number;
  readonly limits: MatchLimits;
  /** Whether a seat is kept after that window too, until a newcomer needs it. */
  readonly isPatient?: boolean;
  read(bytes: Uint8Array): GuestMessage | Message;
  seat(seat: number, user: string | undefined): Member;
  unseat(member: Member): void;
}

interface Connection<Member> {
  readonly transport: Guard;
  readonly user: string | undefined;
  subscription?: Subscription;
  member?: Member | undefined;
  readonly serial: number;
  heardAt: number;
}

/** A host's connections and seats: who may sit down, who has gone, and who has come back. */
export class Seating<Member extends Occupant<Message>, Message extends { readonly type: string }> {
  readonly #house: House<Member, Message>;
  /** Each member, with its connection or else the time at which that went. */
  readonly #members = new Map<Member, Connection<Member> | number>();
  readonly #connections = new Set<Connection<Member>>();
  #farewell: NetError | undefined;
  #accepted = 0;
  #now = 0;

  constructor(house: House<Member, Message>) {
    this.#house = house;
  }

  get members(): Iterable<Member> {
    return this.#members.keys();
  }

  get isEmpty(): boolean {
    return !this.#members.size;
  }

  transportOf(member: Member): Guard | undefined {
    const link = this.#members.get(member);
    return typeof link === 'object' ? link.transport : undefined;
  }

  accept(unguarded: Transport, user?: string): void {
    const transport = new Guard(unguarded, this.#house.limits, this.#house.timeout);
    if (this.#farewell) return refuse(transport, this.#farewell);
    const connection: Connection<Member> = {
      transport,
      user,
      serial: this.#accepted++,
      heardAt: this.#now,
    };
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

  /** Ends a member's stay, with the reason. */
  expel(member: Member, error: NetError): void {
    const link = this.#members.get(member);
    if (typeof link === 'object') this.#close(link, error);
    this.#unseat(member);
  }

  /** Tells every guest why it is over, and later ones too. Only the first call counts. */
  closeAll(error: NetError): void {
    this.#farewell ??= error;
    for (const connection of this.#connections) this.#close(connection, error);
    this.#members.clear();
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
    this.#close(waiting[0]!, pastLimit('too many connections have no seat', 'unseated', unseated));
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
      default:
        return member?.receive(received as Message);
    }
  }

  #welcome(connection: Connection<Member>, hello: Hello): void {
    const { identity, reconnectWindow, seed } = this.#house;
    requireIdentity(identity, hello);
    connection.member ??=
      hello.token == null ? this.#newcomer(connection) : this.#returning(hello.token, connection);
    this.#members.set(connection.member, connection);
    const { seat, token } = connection.member;
    connection.transport.send(
      fromHost.write({ type: 'welcome', seat, token, reconnectWindow, seed }),
    );
  }

  #newcomer({ user }: Connection<Member>): Member {
    const { seats } = this.#house;
    const [overdue] = this.#members.size === seats.length ? this.#overdue() : [];
    if (overdue) this.#unseat(overdue);
    const taken = new Set(Array.from(this.members, ({ seat }) => seat));
    const seat = seats.find((each) => !taken.has(each));
    if (seat === undefined)
      throw new NetError('full', `every seat is taken${this.#describeKept()}`);
    return this.#house.seat(seat, user);
  }

  /** Why a room that looks half empty may be full. */
  #describeKept(): string {
    const kept = [...this.members].filter((member) => !this.transportOf(member)).length;
    if (!kept) return '';
    return ` (${kept} ${kept === 1 ? 'is kept for a player' : 'are kept for players'} who may come back)`;
  }

  #returning(token: unknown, { serial, user }: Connection<Member>): Member {
    for (const [member, link] of this.#members) {
      if (member.token !== token) continue;
      if (member.user !== user) throw new NetError('denied', "this token is another user's");
      if (typeof link === 'object') {
        const replaced = new NetError('replaced', 'another connection has taken over this seat');
        // A greeting may come late, over a connection that its guest has since given up.
        if (serial < link.serial) throw replaced;
        link.member = undefined;
        this.#close(link, replaced);
      }
      member.reconnect();
      return member;
    }
    throw new NetError('token', 'no seat is kept for this token. Join afresh');
  }

  *#overdue(): Generator<Member> {
    for (const [member, link] of this.#members) {
      if (typeof link === 'number' && this.#now - link >= this.#house.reconnectWindow) yield member;
    }
  }

  #close(connection: Connection<Member>, error?: NetError): void {
    if (!this.#connections.delete(connection)) return;
    const { transport, subscription, member } = connection;
    subscription?.unsubscribe();
    if (member?.hasAnswered) this.#members.set(member, this.#now);
    else if (member) this.#unseat(member);
    if (error) refuse(transport, error);
    else transport.close();
  }

  #unseat(member: Member): void {
    if (this.#members.delete(member)) this.#house.unseat(member);
  }
}
