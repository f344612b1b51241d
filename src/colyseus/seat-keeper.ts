import { noop } from 'rxjs';
import type { RoomStats } from '../net';
import type { ClientLike, ColyseusRoomLike } from './colyseus-like';

/** One of the places that Colyseus counts towards `maxClients`. */
interface Place {
  seat: number | undefined;
  /** Gives the place up, while it is held for a player who is away. */
  release?: () => void;
}

/**
 * Makes Colyseus's places follow our seats. Our room alone decides how long a seat is kept, and
 * Colyseus holds the player's place, and so the room, for just as long.
 */
export class SeatKeeper {
  /** By session. */
  readonly #places = new Map<string, Place>();
  /** How many seats are kept with no place to match, and so are taken off `maxClients`. */
  #strays = 0;

  constructor(private readonly colyseus: ColyseusRoomLike) {}

  seat({ sessionId }: ClientLike, seat: number): void {
    for (const place of this.#places.values()) if (place.seat === seat) vacate(place);
    this.#places.set(sessionId, { seat });
  }

  /** Holds the place of a player whose connection has gone, if it has a seat. */
  hold(client: ClientLike): void {
    const place = this.#places.get(client.sessionId);
    if (place?.seat === undefined) return;
    const held = this.colyseus.allowReconnection(client, 'manual');
    held.catch(noop);
    place.release = () => held.reject?.(false);
  }

  /** Colyseus has freed the place. */
  forget({ sessionId }: ClientLike): void {
    this.#places.delete(sessionId);
  }

  /** Takes note of which seats our room has given out. */
  follow(players: RoomStats['players']): void {
    let strays = players.length;
    for (const place of this.#places.values()) {
      if (players.some(({ seat }) => seat === place.seat)) strays--;
      else vacate(place);
    }
    if (strays === this.#strays) return;
    const maxClients = this.colyseus.maxClients + this.#strays - strays;
    this.#strays = strays;
    // If Redis is out of reach, only the listing is stale: the room itself checks each newcomer.
    this.colyseus.setMatchmaking({ maxClients }).catch(noop);
  }
}

function vacate(place: Place): void {
  place.release?.();
  place.seat = place.release = undefined;
}
