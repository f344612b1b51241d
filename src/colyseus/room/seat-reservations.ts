import { noop } from 'rxjs';
import type { RoomStats } from '../../net/room';
import type { ClientLike, ColyseusRoomLike } from '../sdk';
import { aliasToken, treatAsJoined } from './internals';

/** One of the places that Colyseus counts towards `maxClients`. */
interface Place {
  seat: number | undefined;
  /** The player's latest connection. */
  client: ClientLike;
  /**
   * The token that the player is coming back with. Colyseus spends a token before the player has
   * heard the next, so this one stays valid until the player has answered our room's welcome.
   */
  usedToken?: string | undefined;
  /** Gives the place up, while it is held for a player who is away. */
  release?: (() => void) | undefined;
}

/**
 * Makes Colyseus's places follow our seats. Our room alone decides how long a seat is kept, and
 * Colyseus holds the player's place, and so the room, for just as long.
 */
export class SeatReservations {
  /** The places by session id. */
  readonly #places = new Map<string, Place>();
  /** The session ids of the spectators. Each adds a place to `maxClients`, and so takes no player's. */
  readonly #spectators = new Set<string>();
  /** How many seats are kept with no place to match, and so are taken off `maxClients`. */
  #unmatchedSeats = 0;
  /** What has been added to the `maxClients` that the room's class gave. */
  #addedPlaces = 0;

  constructor(private readonly colyseus: ColyseusRoomLike) {}

  get hasSeats(): boolean {
    return [...this.#places.values()].some(({ seat }) => seat !== undefined);
  }

  get unmatchedSeats(): number {
    return this.#unmatchedSeats;
  }

  get spectators(): number {
    return this.#spectators.size;
  }

  /** Records a new connection, which may be to a place that was held. */
  onConnect(client: ClientLike): void {
    const place = this.#places.get(client.sessionId);
    if (!place) return;
    place.client = client;
    place.release = undefined;
  }

  seat(client: ClientLike, seat: number): void {
    const own = this.#places.get(client.sessionId) ?? { seat, client };
    for (const place of this.#places.values())
      if (place !== own && place.seat === seat) vacate(place);
    own.seat = seat;
    this.#places.set(client.sessionId, own);
  }

  spectate({ sessionId }: ClientLike): void {
    this.#spectators.add(sessionId);
    this.#resize();
  }

  /** The player has answered its welcome, so it has this connection's token. */
  confirm({ sessionId }: ClientLike): void {
    const place = this.#places.get(sessionId);
    if (place) place.usedToken = undefined;
  }

  /**
   * Records that a player is returning with a token, and returns the player's latest connection.
   */
  expect(token: string): ClientLike | undefined {
    for (const place of this.#places.values()) {
      if (token !== place.client.reconnectionToken && token !== place.usedToken) continue;
      place.usedToken = token;
      return place.client;
    }
    return undefined;
  }

  /**
   * Holds the place of a player whose connection has gone, if the player has a seat. Returns
   * whether the place is held.
   *
   * @param onEnd - Called when the player is back, or the place has been given up.
   */
  hold(client: ClientLike, onEnd: () => void): boolean {
    const place = this.#places.get(client.sessionId);
    if (place?.seat === undefined) return false;
    treatAsJoined(client);
    const held = this.colyseus.allowReconnection(client, 'manual');
    const { usedToken = client.reconnectionToken } = place;
    const unalias = aliasToken(this.colyseus, client.reconnectionToken, usedToken);
    const end = (): void => {
      unalias();
      onEnd();
    };
    held.then(end, end);
    place.release = () => held.reject?.(false);
    return true;
  }

  /** Forgets a place that Colyseus has freed. */
  forget({ sessionId }: ClientLike): void {
    this.#places.delete(sessionId);
    if (this.#spectators.delete(sessionId)) this.#resize();
  }

  /** Gives up every place. */
  releaseAll(): void {
    for (const place of this.#places.values()) vacate(place);
  }

  /** Matches the places, and `maxClients`, to the seats that the tickstream room has given out. */
  follow(players: RoomStats['players']): void {
    let unmatchedSeats = players.length;
    for (const place of this.#places.values()) {
      if (players.some(({ seat }) => seat === place.seat)) unmatchedSeats--;
      else vacate(place);
    }
    this.#unmatchedSeats = unmatchedSeats;
    this.#resize();
  }

  #resize(): void {
    const addedPlaces = this.#spectators.size - this.#unmatchedSeats;
    if (addedPlaces === this.#addedPlaces) return;
    const maxClients = this.colyseus.maxClients - this.#addedPlaces + addedPlaces;
    this.#addedPlaces = addedPlaces;
    // If Redis is out of reach, only the listing is stale: the room itself checks each newcomer.
    this.colyseus.setMatchmaking({ maxClients }).catch(noop);
  }
}

function vacate(place: Place): void {
  place.release?.();
  place.seat = place.release = undefined;
}
