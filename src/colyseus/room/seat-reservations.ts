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
  /** How many seats are kept with no place to match, and so are taken off `maxClients`. */
  #unmatchedSeats = 0;

  constructor(private readonly colyseus: ColyseusRoomLike) {}

  get hasSeats(): boolean {
    return [...this.#places.values()].some(({ seat }) => seat !== undefined);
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
    if (unmatchedSeats === this.#unmatchedSeats) return;
    const maxClients = this.colyseus.maxClients + this.#unmatchedSeats - unmatchedSeats;
    this.#unmatchedSeats = unmatchedSeats;
    // If Redis is out of reach, only the listing is stale: the room itself checks each newcomer.
    this.colyseus.setMatchmaking({ maxClients }).catch(noop);
  }
}

function vacate(place: Place): void {
  place.release?.();
  place.seat = place.release = undefined;
}
