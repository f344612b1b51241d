import type { Bookmark } from '../events';
import { type Hello, helloOf, type Identity, type Welcome } from './handshake';
import type { SeatClaim } from './seat-claims';
import { SeatStore } from './seat-store';
import { createToken } from './secrets';

/** Where a player starts after a welcome: past what an earlier page or seat has told, if any. */
export interface SeatStart extends Bookmark {
  /** False if this client had the same seat before its connection broke. */
  readonly isNew: boolean;
}

const UNREAD: Bookmark = { cursor: 0 };

/**
 * A seat's secret that names its match. It is for a host whose cursors count the match's ticks, and
 * so hold in any of its seats. A room's cursors count one seat's events, and its secrets name no match.
 */
export function createSecretIn(matchId: string): string {
  return `${matchId}-${createToken()}`;
}

function isSameMatch(secret: string, other: string | undefined): boolean {
  const matchPrefix = secret.slice(0, secret.indexOf('-') + 1);
  return matchPrefix !== '' && other !== undefined && other.startsWith(matchPrefix);
}

/**
 * A guest's claim to its seat, across connections and reloads.
 *
 * The token that users see is the host's secret and a `Bookmark`, which says how far the player has
 * read the match's events, so that the next page goes on from there.
 *
 *     secret.cursor    or    secret.cursor.unverified
 */
export class SeatToken {
  /** Tells this client from another page that has the same token. */
  readonly #client = createToken();
  readonly #store: SeatStore | undefined;
  #address: string | undefined;
  #secret: string | undefined;
  #bookmark = UNREAD;
  #seat = 0;
  #lapses = 0;
  /**
   * - 'inherited': the secret, if any, is an earlier page's. 'borrowed': that page may still be open.
   * - 'offered': the host has welcomed this client. 'playing': it has also sent it the game.
   */
  #standing: 'inherited' | 'borrowed' | 'offered' | 'playing' = 'inherited';

  /** @param given - The `token` option. Unless that is undefined, nothing is stored. */
  constructor(given: string | null | undefined) {
    if (given === undefined) this.#store = new SeatStore('seat');
    else if (given !== null) this.#adopt(given);
  }

  /** Undefined until the first welcome. */
  get claim(): SeatClaim | undefined {
    if (!this.#isWelcomed) return undefined;
    const { cursor, unverified } = this.#bookmark;
    const token = `${this.#secret}.${cursor}${unverified ? `.${unverified}` : ''}`;
    return { seat: this.#seat, token, lapses: this.#lapses };
  }

  /** The greeting for a connection to that server and room. */
  hello(identity: Identity, address: string | undefined): Hello {
    if (address !== this.#address && this.#store && !this.#isWelcomed) {
      const stored = address === undefined ? undefined : this.#store.load(address);
      [this.#secret, this.#bookmark] = [undefined, UNREAD];
      if (stored) this.#adopt(stored.value);
      this.#standing = stored?.isInUse ? 'borrowed' : 'inherited';
    }
    this.#address = address;
    const claim = this.#standing === 'borrowed' ? 'if-away' : null;
    return {
      ...helloOf(identity, this.#secret),
      client: this.#client,
      claim,
      cursor: this.#bookmark.cursor,
    };
  }

  welcome({ seat, token }: Welcome): SeatStart {
    const isSameSeat = token === this.#secret;
    const isNew = !isSameSeat || !this.#isWelcomed;
    if (!isSameSeat) {
      // A seat that was only offered, or that is another open page's, was never this player's.
      const wasOurs = this.#standing === 'playing' || this.#standing === 'inherited';
      if (this.#secret !== undefined && wasOurs) this.#lapses++;
      const isSameReader = this.#standing !== 'borrowed' && isSameMatch(token, this.#secret);
      if (!isSameReader) this.#bookmark = UNREAD;
      this.#secret = token;
    }
    if (isNew) this.#standing = isSameSeat ? 'playing' : 'offered';
    this.#seat = seat;
    this.#save();
    return { isNew, ...this.#bookmark };
  }

  notePlaying(): void {
    this.#standing = 'playing';
  }

  /** Whether this player has a seat whose events go further than they have read. */
  isBehind(cursor: number): boolean {
    return this.#secret !== undefined && this.#bookmark.cursor < cursor;
  }

  /** Moves the bookmark, and tells whether that changed the token. */
  moveTo(cursor: number, unverified: string | undefined): boolean {
    const isSame = cursor === this.#bookmark.cursor && unverified === this.#bookmark.unverified;
    if (!this.#isWelcomed || isSame) return false;
    this.#bookmark = { cursor, unverified };
    this.#save();
    return true;
  }

  /** Ends the claim. Unless the seat may still be kept, a reload joins as a newcomer. */
  release(maySeatBeKept: boolean): void {
    if (!maySeatBeKept) this.#store?.forget();
    this.#store?.release();
  }

  get #isWelcomed(): boolean {
    return this.#standing === 'offered' || this.#standing === 'playing';
  }

  #adopt(token: string): void {
    const [, secret = token, cursor = 0, unverified] =
      /^([^.]+)\.(\d{1,15})(?:\.(.+))?$/.exec(token) ?? [];
    [this.#secret, this.#bookmark] = [secret, { cursor: Number(cursor), unverified }];
  }

  #save(): void {
    if (this.#address !== undefined) this.#store?.save(this.#address, this.claim!.token);
  }
}
