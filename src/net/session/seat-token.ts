import { distinctUntilKeyChanged, filter, type Observable } from 'rxjs';
import type { ValueEmitter } from '../../internal/emitter';
import type { Bookmark } from '../events';
import { type Hello, helloOf, type Identity, type WelcomeMessage } from './handshake';
import { SeatStore } from './seat-store';
import { createToken } from './secrets';

/** The seat that a player has been given. */
export interface SeatClaim {
  readonly seat: number;
  /**
   * A secret that takes the seat back. The token also says how far the player has read the events,
   * so it changes as they arrive.
   */
  readonly token: string;
  /**
   * How often this player has come back too late for their seat, and been given a free one. The
   * game then sees a newcomer. Only `rollback` reports the events of the absence.
   */
  readonly lapses: number;
}

/**
 * Where a player starts to read events after a welcome: past those that an earlier page or seat has
 * reported.
 */
export interface SeatStart extends Bookmark {
  /**
   * False if this client had the same seat before its connection broke. True again if the host has
   * since been restored from a save, because the match may have gone back in time.
   */
  readonly isNew: boolean;
}

const UNREAD: Bookmark = { cursor: 0 };

/**
 * Makes a seat's secret that names its match. A rollback host uses this, because its cursors count
 * the match's ticks and so hold in any seat. A room's cursors count one seat's events, so its
 * secrets name no match.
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
  /** The random id that distinguishes this client from another page with the same token. */
  readonly #client = createToken();
  readonly #store: SeatStore | undefined;
  #address: string | undefined;
  #secret: string | undefined;
  #bookmark = UNREAD;
  #instance: string | undefined;
  #seat = 0;
  #lapses = 0;
  /**
   * - 'inherited': the secret, if any, is an earlier page's.
   * - 'borrowed': the secret is that of a page which may still be open.
   * - 'offered': the host has welcomed this client.
   * - 'playing': the host has also sent this client the game.
   */
  #status: 'inherited' | 'borrowed' | 'offered' | 'playing' = 'inherited';

  /**
   * @param given - The `token` option. The token is stored only if the option is undefined.
   * @param kind - A spectator's token is stored apart, so that it never replaces a player's.
   */
  constructor(given: string | null | undefined, kind: 'seat' | 'spectator' = 'seat') {
    if (given === undefined) this.#store = new SeatStore(kind);
    else if (given !== null) this.#parse(given);
  }

  /** The seat and its token, or undefined until the first welcome. */
  get claim(): SeatClaim | undefined {
    if (!this.#isWelcomed) return undefined;
    const { cursor, unverified } = this.#bookmark;
    const token = `${this.#secret}.${cursor}${unverified ? `.${unverified}` : ''}`;
    return { seat: this.#seat, token, lapses: this.#lapses };
  }

  /** Whether the host has heard this client in its seat, and so keeps the seat through a break. */
  get isPlaying(): boolean {
    return this.#status === 'playing';
  }

  /** Makes the hello for a connection to that server and room. */
  hello(identity: Identity, address: string | undefined): Hello {
    if (address !== this.#address && this.#store && !this.#isWelcomed) {
      const stored = address === undefined ? undefined : this.#store.load(address);
      [this.#secret, this.#bookmark] = [undefined, UNREAD];
      if (stored) this.#parse(stored.value);
      this.#status = stored?.isInUse ? 'borrowed' : 'inherited';
    }
    this.#address = address;
    const isStored = this.#store && this.#status === 'inherited' && this.#secret !== undefined;
    const claim = this.#status === 'borrowed' ? 'if-away' : isStored ? 'stored' : null;
    return {
      ...helloOf(identity, this.#secret),
      client: this.#client,
      claim,
      cursor: this.#bookmark.cursor,
    };
  }

  welcome({ seat, token, instance }: WelcomeMessage): SeatStart {
    const isSameSeat = token === this.#secret;
    const isNew = !isSameSeat || !this.#isWelcomed || instance !== this.#instance;
    if (!isSameSeat) {
      // A seat that was only offered, or that is another open page's, was never this player's.
      const wasOurs = this.#status === 'playing' || this.#status === 'inherited';
      if (this.#secret !== undefined && wasOurs) this.#lapses++;
      const isSameReader = this.#status !== 'borrowed' && isSameMatch(token, this.#secret);
      if (!isSameReader) this.#bookmark = UNREAD;
      this.#secret = token;
    }
    if (isNew) this.#status = isSameSeat ? 'playing' : 'offered';
    this.#seat = seat ?? 0;
    this.#instance = instance;
    this.#save();
    return { isNew, ...this.#bookmark };
  }

  markPlaying(): void {
    this.#status = 'playing';
  }

  /** Whether this player has a seat whose events go further than they have read. */
  isBehind(cursor: number): boolean {
    return this.#secret !== undefined && this.#bookmark.cursor < cursor;
  }

  /** Moves the bookmark, and returns whether that changed the token. */
  moveTo(cursor: number, unverified: string | undefined): boolean {
    const isSame = cursor === this.#bookmark.cursor && unverified === this.#bookmark.unverified;
    if (!this.#isWelcomed || isSame) return false;
    this.#bookmark = { cursor, unverified };
    this.#save();
    return true;
  }

  /** Ends the claim. Unless the token is kept, a reload joins as a newcomer. */
  release(keepsToken: boolean): void {
    if (!keepsToken) this.#store?.forget();
    this.#store?.release();
  }

  get #isWelcomed(): boolean {
    return this.#status === 'offered' || this.#status === 'playing';
  }

  #parse(token: string): void {
    const [, secret = token, cursor = 0, unverified] =
      /^([^.]+)\.(\d{1,15})(?:\.(.+))?$/.exec(token) ?? [];
    [this.#secret, this.#bookmark] = [secret, { cursor: Number(cursor), unverified }];
  }

  #save(): void {
    if (this.#address !== undefined) this.#store?.save(this.#address, this.claim!.token);
  }
}

/**
 * Makes a match's `seat$`, which emits the first claim and each change of its token. A reconnection
 * to the same seat emits nothing.
 */
export function streamClaims(claim: ValueEmitter<SeatClaim | undefined>): Observable<SeatClaim> {
  return claim.asObservable().pipe(filter(Boolean), distinctUntilKeyChanged('token'));
}
