import type { Subscription } from 'rxjs';
import type { Game, GameEvent } from '../sim/simulation';
import type { TickInput } from '../sim/tick-input';
import { requireIdentity, toReason } from './handshake';
import { Member } from './member';
import { NetError } from './net-error';
import { type ClientMessage, fromClient, fromServer, type ServerMessage } from './room-protocol';
import type { RoomSettings } from './room-types';
import { nowAt, type Transport } from './transport';

interface Connection<M> {
  readonly transport: Transport;
  subscription?: Subscription;
  member?: M | undefined;
  /** When it was last heard from; `undefined` stands for the next `sweep`. */
  heard: number | undefined;
}

type Settings = Required<Pick<RoomSettings, 'timeout' | 'reconnectWindow' | 'maxDelay'>>;

/** A room's connections and seats: who may sit down, who has gone, and who has come back. */
export class Seating<State, Input, Event extends GameEvent> {
  /** Each member, with its connection or else the time at which that went. */
  readonly members = new Map<
    Member<State, Input, Event>,
    Connection<Member<State, Input, Event>> | number
  >();
  /** The room's latest tick. */
  #tick = 0;
  #now = 0;
  readonly #game: Game<State, Input, Event>;
  readonly #settings: Settings;
  readonly #connections = new Set<Connection<Member<State, Input, Event>>>();
  /** The seats given up since the last tick. The game must see each empty, if only once. */
  readonly #vacated = new Set<number>();

  constructor(game: Game<State, Input, Event>, settings: Settings) {
    this.#game = game;
    this.#settings = settings;
  }

  accept(transport: Transport): void {
    const connection: Connection<Member<State, Input, Event>> = { transport, heard: undefined };
    const lose = (): void => this.#close(connection);
    this.#connections.add(connection);
    connection.subscription = transport.message$.subscribe({
      next: (bytes) => this.#hear(connection, bytes),
      error: lose,
      complete: lose,
    });
    if (!this.#connections.has(connection)) connection.subscription.unsubscribe();
  }

  /** The input for the next tick. */
  take(): TickInput {
    const tick = ++this.#tick;
    const inputs = Array.from({ length: this.#game.seats }, (): TickInput[number] => undefined);
    for (const { seat, isPlaying, inputs: buffer } of this.members.keys()) {
      const input = buffer.take(tick);
      if (isPlaying && !this.#vacated.has(seat)) inputs[seat] = input;
    }
    this.#vacated.clear();
    return inputs;
  }

  /** Closes what has been silent for too long, and frees the seats of those who did not return. */
  sweep(delta: number): void {
    const { timeout, reconnectWindow } = this.#settings;
    const now = (this.#now += delta);
    for (const connection of this.#connections) {
      if (now - (connection.heard ??= now) <= timeout) continue;
      this.#close(connection, new NetError('timeout', `nothing came for ${timeout} ms`));
    }
    for (const [member, link] of this.members) {
      if (typeof link === 'number' && now - link >= reconnectWindow) this.#unseat(member);
    }
  }

  /** Ends a member's stay, with the reason. */
  expel(member: Member<State, Input, Event>, error: NetError): void {
    const link = this.members.get(member);
    if (typeof link === 'object') this.#close(link, error);
    this.#unseat(member);
  }

  closeAll(error: NetError): void {
    for (const connection of this.#connections) this.#close(connection, error);
    this.members.clear();
  }

  #hear(connection: Connection<Member<State, Input, Event>>, bytes: Uint8Array): void {
    if (!this.#connections.has(connection)) return;
    try {
      this.#answer(connection, fromClient.read(bytes));
      // Nothing but a greeting keeps a connection without a seat alive.
      if (connection.member) connection.heard = undefined;
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      if (connection.member) this.expel(connection.member, error);
      else this.#close(connection, error);
    }
  }

  #answer(connection: Connection<Member<State, Input, Event>>, message: ClientMessage): void {
    const { transport, member } = connection;
    if (message.type === 'input') member?.receive(message, this.#tick);
    else if (message.type === 'ping') {
      send(transport, { type: 'pong', sent: message.sent, time: nowAt(transport) });
    } else if (message.type === 'leave') {
      this.#close(connection);
      if (member) this.#unseat(member);
    } else {
      requireIdentity(this.#game, message);
      const { seat, token } = member ?? this.#seat(connection, message.token);
      const { reconnectWindow } = this.#settings;
      send(transport, { type: 'welcome', seat, token, reconnectWindow });
    }
  }

  #seat(
    connection: Connection<Member<State, Input, Event>>,
    token: unknown,
  ): Member<State, Input, Event> {
    const member = token == null ? this.#newMember() : this.#returningMember(token);
    this.members.set(member, connection);
    return (connection.member = member);
  }

  #newMember(): Member<State, Input, Event> {
    const { seats, hz } = this.#game;
    const taken = new Set(Array.from(this.members.keys(), ({ seat }) => seat));
    let seat = 0;
    while (taken.has(seat)) seat++;
    if (seat === seats) throw new NetError('full', `all ${seats} seats of the room are taken`);
    return new Member(this.#game, seat, (this.#settings.maxDelay * hz) / 1000);
  }

  #returningMember(token: unknown): Member<State, Input, Event> {
    for (const [member, link] of this.members) {
      if (member.token !== token) continue;
      if (typeof link === 'object') {
        link.member = undefined;
        this.#close(link, new NetError('replaced', 'another connection has taken over this seat'));
      }
      member.reconnect();
      return member;
    }
    throw new NetError('token', 'no seat is kept for this token. Join afresh, without it');
  }

  #close(connection: Connection<Member<State, Input, Event>>, error?: NetError): void {
    if (!this.#connections.delete(connection)) return;
    const { transport, subscription, member } = connection;
    subscription?.unsubscribe();
    if (member?.isPlaying) this.members.set(member, this.#now);
    // One that never answered its welcome may not have the token, and could not come back.
    else if (member) this.#unseat(member);
    if (error) refuse(transport, error);
    else transport.close();
  }

  #unseat(member: Member<State, Input, Event>): void {
    if (this.members.delete(member)) this.#vacated.add(member.seat);
  }
}

export function send(transport: Transport, message: ServerMessage): void {
  transport.send(fromServer.write(message));
}

/** Tells a client why, and closes its connection. */
export function refuse(transport: Transport, error: NetError): void {
  send(transport, { type: 'goodbye', ...toReason(error) });
  transport.close();
}
