import type { NetError } from '../transport';
import type { FinalEvents } from './final-events';

/** Why a guest's session has ended. */
export interface Departure {
  readonly error: NetError;
  /** Set when the match has ended. An expelled guest has no final events. */
  readonly seat?: {
    readonly index: number;
    readonly user: string | undefined;
    readonly finalEvents: FinalEvents | undefined;
    /**
     * The client that may fetch the final events. One new page can take its place after a reload.
     */
    client: string | undefined;
    isInherited: boolean;
  };
}

const MAX_DEPARTURES = 4096;
const MAX_FINAL_EVENT_BYTES = 64 * 2 ** 20;

/**
 * Remembers the guests that have been sent away. A goodbye can be lost with its connection, and the
 * guest then comes back. That guest must get the goodbye, and not a new seat.
 *
 * The rooms of a server share one instance, since a room's name may belong to a new match by then.
 * The oldest departures are forgotten first.
 */
export class Departures {
  /** Keyed by the guest's token if its match has ended, and by its client id if it was expelled. */
  readonly #bySecret = new Map<string, Departure>();
  #bytes = 0;

  add(secret: string, departure: Departure): void {
    // Until its stack is read, an error holds on to the calls that made it, and so to the whole
    // guest.
    Reflect.get(departure.error, 'stack');
    this.#delete(secret);
    this.#bySecret.set(secret, departure);
    this.#bytes += departure.seat?.finalEvents?.bytes ?? 0;
    for (const oldest of this.#bySecret.keys()) {
      if (this.#bySecret.size <= MAX_DEPARTURES && this.#bytes <= MAX_FINAL_EVENT_BYTES) break;
      this.#delete(oldest);
    }
  }

  get(secret: unknown): Departure | undefined {
    return this.#bySecret.get(secret as string);
  }

  #delete(secret: string): void {
    this.#bytes -= this.#bySecret.get(secret)?.seat?.finalEvents?.bytes ?? 0;
    this.#bySecret.delete(secret);
  }
}
