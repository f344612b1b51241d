import { noop } from 'rxjs';
import { type ColyseusRoomLike, type Purpose, purposeOf, userOf } from '../sdk';
import { interceptReservations, isReserved, listAsPrivateWhile } from './internals';

/** A place that is held for a user, and the session that last claimed it through `joinById`. */
interface Pass {
  readonly user: string;
  sessionId?: string;
}

/** A session that was let into a full room, until our room has welcomed it. */
interface Visitor {
  readonly purpose: Purpose;
  isConnected: boolean;
}

/** Says how many more clients our room could take for that purpose, if it is full for others. */
export type Vacancies = (purpose: Purpose) => number;

/**
 * Lets `joinById` into a full or locked room. That is for a user whose place is held, for a
 * spectator, and for a player whose seat came from a save.
 *
 * The matchmaker refuses a room that is listed as locked before it asks who the user is. So while
 * one of these may come, the room is listed as private instead. Searches still pass it by, but
 * `joinById` gets as far as `onAuth` and a reservation, which the room refuses to everyone else.
 */
export class EntryById {
  readonly #passes = new Set<Pass>();
  /** The visitors by session id. */
  readonly #visitors = new Map<string, Visitor>();
  #isInstalled = false;
  #expectsVisitors = false;

  constructor(
    private readonly colyseus: ColyseusRoomLike,
    private readonly vacancies: Vacancies,
  ) {}

  /** Lets that user in, until the function that this returns is called. */
  openFor(user: string): () => void {
    this.#install();
    const pass = { user };
    this.#passes.add(pass);
    this.#publish({});
    return () => {
      this.#passes.delete(pass);
      this.#publish({});
    };
  }

  /** Lets in clients who state a purpose for which there is a vacancy. Call this in `onCreate`. */
  openForVisitors(): void {
    this.#install();
    this.#expectsVisitors = true;
  }

  /** Records a new connection, and gives the purpose for which it was let into a full room. */
  connect(sessionId: string): Purpose | undefined {
    const visitor = this.#visitors.get(sessionId);
    if (visitor) visitor.isConnected = true;
    return visitor?.purpose;
  }

  /** Stops counting a session against the vacancies: our room counts it now, or it has gone. */
  forget(sessionId: string): void {
    this.#visitors.delete(sessionId);
  }

  /** Colyseus unlocks a room whenever a place is freed, even if it is still full. Call this often. */
  relock(): void {
    const { colyseus } = this;
    if (!colyseus.locked && colyseus.hasReachedMaxClients()) {
      this.#publish({ maxClients: colyseus.maxClients });
    }
  }

  /** Patches the room. That cannot be done during construction, when a room has no listing yet. */
  #install(): void {
    if (this.#isInstalled) return;
    this.#isInstalled = true;
    const isOpen = (): boolean =>
      (this.#passes.size > 0 || this.#expectsVisitors) && this.colyseus.locked;
    listAsPrivateWhile(this.colyseus, isOpen);
    interceptReservations(this.colyseus, (sessionId, options, auth) =>
      isOpen()
        ? this.#admitUser(sessionId, userOf({ auth })) || this.#admitVisitor(sessionId, options)
        : undefined,
    );
  }

  /** A pass admits one session at a time, so that it cannot fill a locked room's free seats. */
  #admitUser(sessionId: string, user: string | undefined): boolean {
    for (const pass of this.#passes) {
      if (pass.user !== user || this.colyseus.hasReservedSeat(pass.sessionId ?? '')) continue;
      pass.sessionId = sessionId;
      return true;
    }
    return false;
  }

  #admitVisitor(sessionId: string, options: unknown): boolean {
    const stated = purposeOf(options);
    if (!stated) return false;
    for (const [id, { isConnected }] of this.#visitors) {
      if (!isConnected && !isReserved(this.colyseus, id)) this.#visitors.delete(id);
    }
    // A connector cannot tell a spectator from a player who asks for a restored room by its id.
    const candidates: Purpose[] = stated === 'spectate' ? ['returning', 'spectate'] : [stated];
    const purpose = candidates.find((each) => this.#countVisitors(each) < this.vacancies(each));
    if (purpose) this.#visitors.set(sessionId, { purpose, isConnected: false });
    return purpose !== undefined;
  }

  #countVisitors(purpose: Purpose): number {
    return [...this.#visitors.values()].filter((visitor) => visitor.purpose === purpose).length;
  }

  /** Updates the room's listing. If Redis is out of reach, only the listing goes stale. */
  #publish(updates: { maxClients?: number }): void {
    this.colyseus.setMatchmaking(updates).catch(noop);
  }
}
