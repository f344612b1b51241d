import { noop, Subscription } from 'rxjs';
import type { Room, RoomStats } from '../../net/room';
import { refuse } from '../../net/session';
import { type BaseTransport, NetError } from '../../net/transport';
import { CHANNEL, type ClientLike, type ColyseusRoomLike, userOf } from '../sdk';
import { fromClient } from './client-transport';
import { RejoinById } from './rejoin-by-id';
import { SeatReservations } from './seat-reservations';
import { type HeldPlace, UserPlaces } from './user-places';

/**
 * The state of a client that has acknowledged its join. Until then, Colyseus queues its messages.
 */
const JOINED = 1;
/** A close code that Colyseus takes for a drop, and not for the player's own wish to leave. */
const NORMAL_CLOSURE = 1000;
/** How long a player has to leave by itself, which shows that it has heard the end of the match. */
const LEAVE_TIMEOUT_MS = 1000;
/** The longest search that a client may name. An honest search is a short hash. */
const MAX_SEARCH_LENGTH = 64;

/** The members of a tickstream room that the bridge uses, whatever the game. */
type AnyRoom = Pick<Room<unknown>, 'stats$' | 'accept' | 'dispose'>;

/** The server's part in a new connection. */
export interface BridgeOwner {
  watch(transport: BaseTransport, client: ClientLike, user: string | undefined): void;
  /** Hands the connection to our room, which opens if need be. */
  join(transport: BaseTransport, client: ClientLike, user: string | undefined): void;
}

/** The bridge's state for one connection. */
interface Connection {
  /** Ends a connection that has said nothing yet, or that stays after the end of the match. */
  deadline: { clear(): void };
  transport?: BaseTransport;
  isWelcomed?: boolean;
  /** A place that another room holds for the same user. */
  elsewhere?: HeldPlace | undefined;
}

/** Joins a Colyseus room to a tickstream room. Each Colyseus client becomes a transport. */
export class Bridge {
  readonly #connections = new WeakMap<ClientLike, Connection>();
  /** The matchmaking request of each player whom any room would have suited, by session id. */
  readonly #searches = new Map<string, string>();
  readonly #seats: SeatReservations;
  readonly #userPlaces: UserPlaces;
  readonly #rejoinById: RejoinById;
  #room: AnyRoom | undefined;
  /**
   * Our room, once it has ended with seats taken. The ended room still sends those players the last
   * events.
   */
  #endedRoom: AnyRoom | undefined;

  /** @param times - The room's settings of these names, in milliseconds. */
  constructor(
    private readonly colyseus: ColyseusRoomLike,
    private readonly times: { readonly timeout: number; readonly reconnectWindow: number },
    private readonly owner: BridgeOwner,
  ) {
    this.#seats = new SeatReservations(colyseus);
    this.#userPlaces = new UserPlaces(colyseus, times.reconnectWindow);
    this.#rejoinById = new RejoinById(colyseus);
  }

  follow(room: AnyRoom): void {
    this.#room = room;
    const next = ({ players }: RoomStats): void => {
      this.#seats.follow(players);
      this.#rejoinById.relock();
    };
    room.stats$
      .subscribe({ next, error: noop })
      .add(() => (this.#seats.hasSeats ? this.#retire(room) : this.#seats.follow([])));
  }

  /** Handles a newcomer. Colyseus delivers the newcomer's messages once this has resolved. */
  async join(client: ClientLike): Promise<void> {
    const connection = this.onConnect(client);
    const user = userOf(client);
    const held = user === undefined ? undefined : await this.#userPlaces.find(user);
    // In this room, the user gets the seat back without being sent anywhere.
    if (!held?.ticket.startsWith(`${this.colyseus.roomId}:`)) connection.elsewhere = held;
  }

  onConnect(client: ClientLike): Connection {
    const connection = { deadline: this.#kickAfter(client, this.times.timeout) };
    this.#connections.set(client, connection);
    this.#seats.onConnect(client);
    return connection;
  }

  /** A player is about to come back with a token. Its old connection may still seem to be open. */
  expect(token: string): void {
    const client = this.#seats.expect(token);
    if (!client) return;
    // A page that still has the newest token's connection must not try to win its seat back.
    const transport = this.#connections.get(client)?.transport;
    if (transport && token === client.reconnectionToken) {
      refuse(transport, new NetError('replaced', 'another connection has taken over this seat'));
    }
    this.#kick(client);
  }

  /** Handles a newcomer's report of what it asked the matchmaker for. See `UserPlaces`. */
  receiveSearch(client: ClientLike, search: unknown): void {
    if (typeof search !== 'string' || search.length > MAX_SEARCH_LENGTH) return this.#kick(client);
    this.#searches.set(client.sessionId, search);
    const held = this.#connections.get(client)?.elsewhere;
    if (held?.search !== search) return;
    client.send(CHANNEL, held.ticket);
    this.#kick(client);
  }

  receive(client: ClientLike, bytes: unknown): void {
    if (client.state !== JOINED) return;
    // A client can address any value to a handler that is meant for bytes.
    if (!(bytes instanceof Uint8Array)) return this.#kick(client);
    // A subclass's `onJoin` may not have called ours.
    const connection = this.#connections.get(client) ?? this.onConnect(client);
    if (connection.isWelcomed) this.#seats.confirm(client);
    (connection.transport ?? this.#open(client, connection)).deliver(bytes);
  }

  /** Handles a lost connection, whose player may come back. */
  drop(client: ClientLike): void {
    this.#disconnect(client);
    const user = userOf(client);
    const rejoinRoutes = new Subscription();
    const isHeld = this.#seats.hold(client, () => rejoinRoutes.unsubscribe());
    if (!isHeld || user === undefined || this.#endedRoom) return;

    rejoinRoutes.add(this.#rejoinById.openFor(user));
    const search = this.#searches.get(client.sessionId);
    if (search === undefined) return;
    const ticket = `${this.colyseus.roomId}:${client.reconnectionToken}`;
    this.#userPlaces.add(user, { search, ticket });
    rejoinRoutes.add(() => this.#userPlaces.remove(user));
  }

  /** Handles a player who has left for good. */
  leave(client: ClientLike): void {
    this.#disconnect(client);
    this.#seats.forget(client);
    this.#searches.delete(client.sessionId);
  }

  /** Ends the game. The Colyseus room is ending too, so no place is held for the last events. */
  close(reason?: string): void {
    this.#seats.releaseAll();
    this.#room?.dispose(reason);
  }

  #open(client: ClientLike, connection: Connection): BaseTransport {
    const user = userOf(client);
    const transport = (connection.transport = fromClient(client, {
      seated: (seat) => {
        connection.isWelcomed = true;
        this.#seats.seat(client, seat);
      },
      close: (isOver) => {
        connection.deadline.clear();
        if (isOver) connection.deadline = this.#kickAfter(client, LEAVE_TIMEOUT_MS);
        else this.#kick(client);
      },
    }));
    this.owner.watch(transport, client, user);
    // A room that has ended times nobody out, so there the deadline stays.
    if (this.#endedRoom) this.#endedRoom.accept(transport, user);
    else {
      connection.deadline.clear();
      this.owner.join(transport, client, user);
    }
    return transport;
  }

  /** Takes no more newcomers, and holds the places of players who have yet to hear of the end. */
  #retire(room: AnyRoom): void {
    this.#endedRoom = room;
    this.colyseus.lock().catch(noop);
    this.colyseus.clock.setTimeout(() => this.#seats.releaseAll(), this.times.reconnectWindow);
  }

  #disconnect(client: ClientLike): void {
    const connection = this.#connections.get(client);
    connection?.transport?.close();
    connection?.deadline.clear();
  }

  #kickAfter(client: ClientLike, delayMs: number): { clear(): void } {
    return this.colyseus.clock.setTimeout(() => this.#kick(client), delayMs);
  }

  /**
   * Removes a client. Unlike closing the socket, a kick does not wait for a client that has stopped
   * reading.
   */
  #kick({ sessionId }: ClientLike): void {
    this.colyseus.kickClient(sessionId, NORMAL_CLOSURE);
  }
}
