import { ReplaySubject } from 'rxjs';
import { CHANNEL, type ColyseusSdkLike, type ColyseusSdkRoomLike } from '../sdk';
import { idOfUnseen, interceptJoin, type JoinRequest } from './join-request';
import { isExpired, refusalOf } from './refusals';
import { type StoredTicket, TicketStore } from './ticket-store';

/**
 * Finds one player's room. The finder takes the first of these ways that works:
 *
 * 1. The ticket of its last connection, or the one that it was given.
 * 2. A ticket that an earlier page stored for the same request.
 * 3. A free place in the room where its own has lapsed, or its seat in that room after a restart.
 * 4. The request that `join` makes, unless the room has said that it will be back.
 */
export class RoomFinder {
  readonly tickets = new ReplaySubject<string>(1);
  readonly #server: string;
  /** The store for tickets, or undefined if the user keeps the ticket. */
  readonly #store: TicketStore | undefined;
  #ticket: string | undefined;
  #requestId: string;
  #lastRoomId: string | undefined;
  /** A player is sent on only once, so that a stale entry cannot send it round in circles. */
  #wasRedirected = false;
  #isSpectator = false;
  #awaitsRestart = false;

  /** @param ticket - The `ticket` option. Unless that is undefined, nothing is stored. */
  constructor(
    private readonly client: ColyseusSdkLike,
    private readonly join: () => PromiseLike<ColyseusSdkRoomLike>,
    ticket: string | null | undefined,
  ) {
    const { hostname = '', port = '', pathname = '' } = client.settings ?? {};
    this.#server = `colyseus://${hostname}:${port}${pathname}`;
    this.#store = ticket === undefined ? new TicketStore() : undefined;
    this.#ticket = ticket ?? undefined;
    this.#requestId = idOfUnseen(join);
  }

  /** Returns to the player's place, and gives undefined if it has none. */
  async rejoin(): Promise<ColyseusSdkRoomLike | undefined> {
    const unseen = idOfUnseen(this.join);
    return this.#reconnect(this.#ticket ?? this.#claim(({ request }) => request === unseen));
  }

  /** Calls `join`. The result is the user's, and so may be anything. */
  async enter(): Promise<ColyseusSdkRoomLike | undefined> {
    return interceptJoin(this.client, this.join, (request) => this.#answer(request));
  }

  /** Records the room that the player is in, and its ticket. */
  keep({ roomId, reconnectionToken }: ColyseusSdkRoomLike): void {
    if (reconnectionToken === this.#ticket) return;
    this.#lastRoomId = roomId;
    this.#awaitsRestart = false;
    this.#ticket = reconnectionToken;
    this.#store?.update(this.#stored());
    this.tickets.next(reconnectionToken);
  }

  /** Colyseus holds no place for a spectator, who comes back by the room's id. */
  spectate(): void {
    this.#isSpectator = true;
    this.#ticket = undefined;
  }

  /** The room has been saved. Its places go with its process, but its id comes back. */
  awaitRestart(): void {
    this.#awaitsRestart = true;
    this.#ticket = undefined;
  }

  redirect(ticket: string): void {
    this.#wasRedirected = true;
    this.#ticket = ticket;
  }

  /** The name under which a match stores its token for that room, if storing is on. */
  addressOf({ roomId }: ColyseusSdkRoomLike): string | undefined {
    return this.#store && `${this.#server}/${roomId}`;
  }

  /**
   * Stores the ticket beside its seat's token, and returns false if the token is not stored yet.
   */
  store(seatSecret: string): boolean {
    return this.#store?.attach(seatSecret, this.#stored()) ?? true;
  }

  async #answer(request: JoinRequest): Promise<ColyseusSdkRoomLike> {
    this.#requestId = request.id;
    const isWanted = ({ request: id, ticket }: StoredTicket): boolean =>
      request.roomId === undefined ? id === request.id : ticket.startsWith(`${request.roomId}:`);
    const own = await this.#reconnect(this.#claim(isWanted));
    if (own) return own;

    const room = await this.#send(request);
    if (request.isSearch && !this.#wasRedirected) room.send(CHANNEL, request.id);
    return room;
  }

  async #send(request: JoinRequest): Promise<ColyseusSdkRoomLike> {
    const lastRoomId = this.#lastRoomId;
    const isForOneRoom = request.roomId !== undefined;
    if (lastRoomId === undefined || (isForOneRoom && !this.#awaitsRestart)) return request.send();
    try {
      return await request.sendTo(lastRoomId, this.#isSpectator ? 'spectate' : 'returning');
    } catch (cause) {
      if (!this.#awaitsRestart) return request.send();
      if (refusalOf('', cause)?.fault === 'denied') throw cause;
      // An error without Colyseus's code is tried again.
      throw new Error('the room is not back from its restart', { cause });
    }
  }

  #claim(isWanted: (stored: StoredTicket) => boolean): string | undefined {
    // A player who has been in a room has no use for what another match has left.
    if (this.#lastRoomId !== undefined) return undefined;
    return this.#store?.claim((stored) => stored.server === this.#server && isWanted(stored));
  }

  async #reconnect(ticket: string | undefined): Promise<ColyseusSdkRoomLike | undefined> {
    if (ticket === undefined) return undefined;
    const before = this.#ticket;
    try {
      const room = await this.client.reconnect(ticket);
      // Even if the room comes too late to be used, its ticket is the one that works.
      this.keep(room);
      return room;
    } catch (error) {
      // If the ticket has changed, an attempt that overlapped with this one has spent it.
      if (!isExpired(error) || this.#ticket !== before) {
        if (this.#ticket === undefined) this.#store?.release();
        throw error;
      }
      this.#ticket = undefined;
      this.#store?.forget();
      return undefined;
    }
  }

  #stored(): StoredTicket {
    return { server: this.#server, request: this.#requestId, ticket: this.#ticket! };
  }
}
