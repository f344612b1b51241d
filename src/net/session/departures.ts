import type { NetError } from '../transport';

/** What a guest still has to be told when its match ends, such as the last events. */
export interface FinalEvents {
  /** The guest's cursor once it has heard everything. */
  readonly cursor: number;
  /** Roughly how much memory they hold. */
  readonly bytes: number;
  /** The messages for a guest at that cursor. Without one, for the guest's present connection. */
  messages(cursor?: number): readonly Uint8Array[];
}

/** Why a guest's stay has ended. */
export interface Departure {
  readonly error: NetError;
  /** Set when the match has ended. A guest that was put out has no more to hear. */
  readonly seat?: {
    readonly index: number;
    readonly user: string | undefined;
    readonly lastWords: FinalEvents | undefined;
    /** The client that may still ask. One new page can take its place, as after a reload. */
    client: string | undefined;
    isInherited: boolean;
  };
}

const MAX_COUNT = 4096;
const MAX_BYTES = 64 * 2 ** 20;

/**
 * Remembers the guests that have been sent away. A goodbye can be lost with its connection, and the
 * guest then comes back. It must hear that goodbye, and not be given a new seat.
 *
 * The rooms of a server share one, since a room's name may belong to a new match by then. The
 * oldest departures are forgotten first.
 */
export class Departures {
  /** By the guest's token if its match has ended, and by its client's id if it was put out. */
  readonly #bySecret = new Map<string, Departure>();
  #bytes = 0;

  add(secret: string, departure: Departure): void {
    this.#delete(secret);
    this.#bySecret.set(secret, departure);
    this.#bytes += departure.seat?.lastWords?.bytes ?? 0;
    for (const oldest of this.#bySecret.keys()) {
      if (this.#bySecret.size <= MAX_COUNT && this.#bytes <= MAX_BYTES) break;
      this.#delete(oldest);
    }
  }

  get(secret: unknown): Departure | undefined {
    return this.#bySecret.get(secret as string);
  }

  #delete(secret: string): void {
    this.#bytes -= this.#bySecret.get(secret)?.seat?.lastWords?.bytes ?? 0;
    this.#bySecret.delete(secret);
  }
}
