import { noop } from 'rxjs';
import { type ColyseusRoomLike, userOf } from '../sdk';
import { interceptReservations, listAsPrivateWhile } from './internals';

/** A place that is held for a user, and the session that last claimed it through `joinById`. */
interface Pass {
  readonly user: string;
  sessionId?: string;
}

/**
 * Lets `joinById` bring a user into a full or locked room that holds a place for them.
 *
 * The matchmaker refuses a room that is listed as locked before it asks who the user is. So while
 * such a place is held, the room is listed as private instead. Searches still pass it by, but
 * `joinById` gets as far as `onAuth` and a reservation, which the room refuses to everyone else.
 */
export class RejoinById {
  readonly #passes = new Set<Pass>();
  #isInstalled = false;
  /** Whether a user has come in beside their own held place, so that Colyseus counts them twice. */
  #isOverbooked = false;

  constructor(private readonly colyseus: ColyseusRoomLike) {}

  /** Lets that user in, until the function that this returns is called. */
  openFor(user: string): () => void {
    if (!this.#isInstalled) this.#install();
    const pass = { user };
    this.#passes.add(pass);
    this.#publish({});
    return () => {
      this.#passes.delete(pass);
      this.#publish({});
    };
  }

  /** Colyseus unlocks a room whenever a place is freed, even if it is still full. Call this often. */
  relock(): void {
    if (!this.#isOverbooked || this.colyseus.locked) return;
    this.#isOverbooked = false;
    this.#publish({ maxClients: this.colyseus.maxClients });
  }

  /**
   * Patches the room. This waits for the first pass, since a room has no listing during
   * construction.
   */
  #install(): void {
    this.#isInstalled = true;
    const isOpen = (): boolean => this.#passes.size > 0 && this.colyseus.locked;
    listAsPrivateWhile(this.colyseus, isOpen);
    interceptReservations(this.colyseus, (sessionId, auth) =>
      isOpen() ? this.#admit(sessionId, userOf({ auth })) : undefined,
    );
  }

  /** A pass admits one session at a time, so that it cannot fill a locked room's free seats. */
  #admit(sessionId: string, user: string | undefined): boolean {
    for (const pass of this.#passes) {
      if (pass.user !== user || this.colyseus.hasReservedSeat(pass.sessionId ?? '')) continue;
      pass.sessionId = sessionId;
      this.#isOverbooked = true;
      return true;
    }
    return false;
  }

  /** Updates the room's listing. If Redis is out of reach, only the listing goes stale. */
  #publish(updates: { maxClients?: number }): void {
    this.colyseus.setMatchmaking(updates).catch(noop);
  }
}
