import type { NetError } from '../transport';
import type { FinalEvents } from './final-events';
import type { WelcomeMessage } from './handshake';

/** Why a guest's session has ended. */
export interface Departure {
  readonly error: NetError;
  /** Set when the match has ended. An expelled guest has no final events. */
  readonly seat?: FinalSeat;
}

/** What a match that has ended keeps for one guest. */
export interface FinalSeat {
  readonly user: string | undefined;
  readonly finalEvents: FinalEvents | undefined;
  /** The messages of the command channel's last report. */
  readonly outcomes: readonly Uint8Array[];
  readonly result: Uint8Array | undefined;
  /** The guest's welcome, which is repeated before the final events. */
  readonly welcome: Omit<WelcomeMessage, 'token'>;
  /** The client that may fetch all this. One new page can take its place after a reload. */
  client: string | undefined;
  isInherited: boolean;
  /** Whether a goodbye has been sent. It may still have been lost. */
  wasTold: boolean;
}

function bytesOf(departure: Departure | undefined): number {
  const seat = departure?.seat;
  if (!seat) return 0;
  const outcomeBytes = seat.outcomes.reduce((sum, { length }) => sum + length, 0);
  return (seat.finalEvents?.bytes ?? 0) + outcomeBytes + (seat.result?.length ?? 0);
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
  /** Keyed by the token's hash if the match has ended, and by the client id of an expelled guest. */
  readonly #bySecret = new Map<string, Departure>();
  #bytes = 0;

  add(secret: string, departure: Departure): void {
    // Until its stack is read, an error holds on to the calls that made it, and so to the whole
    // guest.
    Reflect.get(departure.error, 'stack');
    this.#delete(secret);
    this.#bySecret.set(secret, departure);
    this.#bytes += bytesOf(departure);
    for (const oldest of this.#bySecret.keys()) {
      if (this.#bySecret.size <= MAX_DEPARTURES && this.#bytes <= MAX_FINAL_EVENT_BYTES) break;
      this.#delete(oldest);
    }
  }

  get(secret: unknown): Departure | undefined {
    return this.#bySecret.get(secret as string);
  }

  #delete(secret: string): void {
    this.#bytes -= bytesOf(this.#bySecret.get(secret));
    this.#bySecret.delete(secret);
  }
}
