import { CLOSED_MARKER, storageKeyPrefix, withStorage } from '../../net/session';

const SEAT_PREFIX = /* @__PURE__ */ storageKeyPrefix('seat');
const TICKET_PREFIX = /* @__PURE__ */ storageKeyPrefix('ticket');

/** A ticket, with the server and request that it belongs to. */
export interface StoredTicket {
  readonly server: string;
  /** The id of the matchmaking request that led to the ticket. */
  readonly request: string;
  readonly ticket: string;
}

/** The keys whose tickets this page's connectors are coming back with. */
const claimedKeys = new Set<string>();

/**
 * Keeps one connector's ticket in `sessionStorage`, beside the token that its match stores:
 *
 *     tickstream/1/seat/0/colyseus://example.com:443/Ab3x      the match's token
 *     tickstream/1/ticket/0/colyseus://example.com:443/Ab3x    the ticket
 *
 * A ticket counts only while that token is there. So none is stored for a match with a `token`
 * option, none outlives its seat, and a duplicated tab leaves the first tab's place alone.
 */
export class TicketStore {
  /** The key of this connector's ticket, once that is known. */
  #key: string | undefined;

  /** Claims the first ticket that `isWanted`, of those that an earlier page or match has left. */
  claim(isWanted: (stored: StoredTicket) => boolean): string | undefined {
    this.release();
    return withStorage((storage) => {
      for (const key of keysOf(storage, TICKET_PREFIX)) {
        const token = storage.getItem(key.replace(TICKET_PREFIX, SEAT_PREFIX));
        if (token === null) storage.removeItem(key);
        if (!token?.startsWith(CLOSED_MARKER) || claimedKeys.has(key)) continue;
        const stored = JSON.parse(storage.getItem(key)!) as StoredTicket;
        if (!isWanted(stored)) continue;
        claimedKeys.add((this.#key = key));
        return stored.ticket;
      }
      return undefined;
    });
  }

  /** Stores a ticket beside the token with that secret, and says whether there is such a token. */
  attach(seatSecret: string, stored: StoredTicket): boolean {
    const seatKey = withStorage((storage) =>
      keysOf(storage, SEAT_PREFIX).find((key) => storage.getItem(key)?.includes(seatSecret)),
    );
    if (seatKey === undefined) return false;
    this.release();
    this.#key = seatKey.replace(SEAT_PREFIX, TICKET_PREFIX);
    this.update(stored);
    return true;
  }

  /** Replaces the ticket that was claimed or attached, if there is one. */
  update(stored: StoredTicket): void {
    const key = this.#key;
    if (key !== undefined) withStorage((storage) => storage.setItem(key, JSON.stringify(stored)));
  }

  /** Removes a ticket that has lapsed. */
  forget(): void {
    const key = this.#key;
    if (key !== undefined) withStorage((storage) => storage.removeItem(key));
    this.release();
  }

  /** Leaves the ticket for another attempt to claim. */
  release(): void {
    if (this.#key !== undefined) claimedKeys.delete(this.#key);
    this.#key = undefined;
  }
}

/**
 * The keys with a prefix, in the order of the page's matches. A match's index follows the prefix.
 */
function keysOf(storage: Storage, prefix: string): string[] {
  const indexOf = (key: string): number => parseInt(key.slice(prefix.length));
  return Array.from({ length: storage.length }, (_, i) => storage.key(i)!)
    .filter((key) => key.startsWith(prefix))
    .sort((a, b) => indexOf(a) - indexOf(b));
}
