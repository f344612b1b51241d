import { noop, Subscription } from 'rxjs';
import type { Room, RoomStats } from '../../net/room';
import { refuse } from '../../net/session';
import { type BaseTransport, NetError } from '../../net/transport';
import {
  CHANNEL,
  type ClientLike,
  type ColyseusRoomLike,
  isPlayersHello,
  type Purpose,
  userOf,
} from '../sdk';
import { fromClient } from './client-transport';
import { EntryById } from './entry-by-id';
import { isLockedExplicitly } from './internals';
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

/** A reservation whose connection fails stands for a while, so each restored seat allows several. */
const RESERVATIONS_PER_RESTORED_SEAT = 3;

/** The members of a tickstream room that the bridge uses, whatever the game. */
type AnyRoom = Pick<Room<unknown>, 'stats$' | 'locked' | 'accept' | 'dispose'>;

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
  /** Whether the client was let into a full or locked room only to watch. */
  readonly mayOnlyWatch: boolean;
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
  readonly #entryById: EntryById;
  #room: AnyRoom | undefined;
  /**
   * Our room, once it has ended with seats taken. The ended room still sends those players the last
   * events.
   */
  #endedRoom: AnyRoom | undefined;
  /** Whether Colyseus's room is locked because ours is. */
  #isLocked = false;
  #isRestored = false;
  /** Set while seats from a save wait for their players. Lets Colyseus end an empty room again. */
  #endRestore: (() => void) | undefined;

  /** @param settings - The room's settings of these names. Times are milliseconds. */
  constructor(
    private readonly colyseus: ColyseusRoomLike,
    private readonly settings: Readonly<
      Record<'timeout' | 'reconnectWindow' | 'spectators', number>
    >,
    private readonly owner: BridgeOwner,
  ) {
    this.#seats = new SeatReservations(colyseus);
    this.#userPlaces = new UserPlaces(colyseus, settings.reconnectWindow);
    this.#entryById = new EntryById(colyseus, (purpose) => this.#countVacancies(purpose));
  }

  /** Call this in `onCreate`, before our room opens. */
  create(isRestored: boolean): void {
    if (isRestored || this.settings.spectators) this.#entryById.openForVisitors();
    if (!isRestored) return;
    this.#isRestored = true;
    const { autoDispose } = this.colyseus;
    this.colyseus.autoDispose = false;
    this.#endRestore = () => {
      this.#endRestore = undefined;
      this.colyseus.autoDispose = autoDispose;
    };
  }

  follow(room: AnyRoom): void {
    this.#room = room;
    const next = ({ players }: RoomStats): void => {
      this.#seats.follow(players);
      if (!this.#seats.unmatchedSeats) this.#endRestore?.();
      this.followLock();
      this.#entryById.relock();
    };
    room.stats$.subscribe({ next, error: noop }).add(() => {
      this.#endRestore?.();
      // A restored room has no settings of its own for a second game.
      if (this.#seats.hasSeats || this.#isLocked || this.#isRestored) this.#retire(room);
      else this.#seats.follow([]);
    });
  }

  /** Tells the matchmaker whether our room is locked. */
  followLock(): void {
    const isLocked = this.#room?.locked ?? false;
    if (isLocked === this.#isLocked || this.#endedRoom) return;
    this.#isLocked = isLocked;
    // If Redis is out of reach, only the listing is stale: our room refuses newcomers itself.
    (isLocked ? this.colyseus.lock() : this.colyseus.unlock()).catch(noop);
    this.#entryById.relock();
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
    const connection = {
      deadline: this.#kickAfter(client, this.settings.timeout),
      mayOnlyWatch: this.#entryById.connect(client.sessionId) === 'spectate',
    };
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
    else if (connection.mayOnlyWatch && isPlayersHello(bytes))
      return this.#refusePlayer(client, connection);
    (connection.transport ?? this.#open(client, connection)).deliver(bytes);
  }

  /** Handles a lost connection, whose player may come back. */
  drop(client: ClientLike): void {
    this.#disconnect(client);
    const user = userOf(client);
    const rejoinRoutes = new Subscription();
    const isHeld = this.#seats.hold(client, () => rejoinRoutes.unsubscribe());
    if (!isHeld || user === undefined || this.#endedRoom) return;

    rejoinRoutes.add(this.#entryById.openFor(user));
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
    this.#entryById.forget(client.sessionId);
    this.#searches.delete(client.sessionId);
  }

  /** Ends the game. The Colyseus room is ending too, so no place is held for the last events. */
  close(reason?: string): void {
    this.#seats.releaseAll();
    this.#room?.dispose(reason);
  }

  #countVacancies(purpose: Purpose): number {
    if (this.#endedRoom) return 0;
    if (purpose === 'returning') {
      // Until our room's first report, every seat may be from the save.
      const seats = this.#seats.unmatchedSeats || this.colyseus.maxClients;
      return this.#endRestore ? RESERVATIONS_PER_RESTORED_SEAT * seats : 0;
    }
    // Our room's lock lets spectators in, but Colyseus's own lets nobody in.
    if (isLockedExplicitly(this.colyseus) && !this.#isLocked) return 0;
    return this.settings.spectators - this.#seats.spectators;
  }

  /** Our room may have a free seat, but Colyseus has promised it to somebody else. */
  #refusePlayer(client: ClientLike, connection: Connection): void {
    const error = this.#isLocked
      ? new NetError('locked', 'the room is locked')
      : new NetError('full', 'every seat is taken');
    refuse(connection.transport ?? this.#createTransport(client, connection), error);
  }

  #createTransport(client: ClientLike, connection: Connection): BaseTransport {
    const transport = (connection.transport = fromClient(client, {
      seated: (seat) => {
        connection.isWelcomed = true;
        if (seat === null) this.#seats.spectate(client);
        else this.#seats.seat(client, seat);
        this.#entryById.forget(client.sessionId);
      },
      close: (isOver) => {
        connection.deadline.clear();
        if (isOver) connection.deadline = this.#kickAfter(client, LEAVE_TIMEOUT_MS);
        else this.#kick(client);
      },
    }));
    this.owner.watch(transport, client, userOf(client));
    return transport;
  }

  #open(client: ClientLike, connection: Connection): BaseTransport {
    const user = userOf(client);
    const transport = this.#createTransport(client, connection);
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
    this.colyseus.clock.setTimeout(() => this.#seats.releaseAll(), this.settings.reconnectWindow);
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
