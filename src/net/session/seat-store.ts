import { hashData } from '../../math/hash';

/** A secret that an earlier page in this tab has left. */
export interface StoredSecret {
  readonly value: string;
  /** Whether that page may still be open: a duplicated tab starts with a copy of the storage. */
  readonly isInUse: boolean;
}

/** The version of the keys and values in `sessionStorage`. */
const STORAGE_FORMAT = 1;
/** A stored secret has one of these before it, which says whether its page is still using it. */
const OPEN_MARKER = 'open:';
export const CLOSED_MARKER = 'closed:';
/** How many matches of one page are searched for a secret that none of them has claimed. */
const MAX_MATCHES_SEARCHED = 16;

/** For each kind of secret, the indexes that this page's live matches have. */
const liveIndexes = new Map<string, Set<number>>();

/**
 * Keeps one match's secret in `sessionStorage`, so that a reload can take the seat back.
 *
 *     tickstream/1/seat/0/wss://example.com/rooms/lobby    closed:3f9a….12
 *
 * The key has the server and room, so a secret is never offered to another. It also has the match's
 * index among the page's live matches, so two players in one page each get their own seat back.
 * Where there is no storage, or the browser refuses it, nothing is kept.
 */
export class SeatStore {
  readonly #kind: string;
  readonly #liveIndexes: Set<number>;
  readonly #index: number;
  #saved: { readonly key: string; readonly value: string } | undefined;
  #isPageOpen = true;
  #isReleased = false;

  readonly #onPageChange = ({ type }: Event): void => {
    this.#isPageOpen = type === 'pageshow';
    this.#write();
  };

  /** @param kind - What the secret is, such as 'seat'. */
  constructor(kind: string) {
    this.#kind = kind;
    this.#liveIndexes = liveIndexes.get(kind) ?? new Set();
    liveIndexes.set(kind, this.#liveIndexes);
    let index = 0;
    while (this.#liveIndexes.has(index)) index++;
    this.#liveIndexes.add((this.#index = index));
    for (const type of PAGE_EVENTS) globalThis.addEventListener?.(type, this.#onPageChange);
  }

  /**
   * Takes the secret that was left for this match, or else a secret that no live match has claimed.
   */
  load(address: string): StoredSecret | undefined {
    const unclaimed = [...Array(MAX_MATCHES_SEARCHED).keys()].filter(
      (index) => !this.#liveIndexes.has(index),
    );
    for (const index of [this.#index, ...unclaimed]) {
      const key = this.#keyOf(address, index);
      const stored = withStorage((storage) => storage.getItem(key)) ?? '';
      const marker = [OPEN_MARKER, CLOSED_MARKER].find((each) => stored.startsWith(each));
      const value = marker && stored.slice(marker.length);
      if (!value) continue;
      withStorage((storage) => storage.removeItem(key));
      this.save(address, value);
      return { value, isInUse: marker === OPEN_MARKER };
    }
    return undefined;
  }

  save(address: string, value: string): void {
    if (this.#isReleased) return;
    const key = this.#keyOf(address, this.#index);
    if (key !== this.#saved?.key) this.forget();
    this.#saved = { key, value };
    this.#write();
  }

  /** Removes the secret, since its seat has gone. */
  forget(): void {
    const saved = this.#saved;
    this.#saved = undefined;
    if (saved) withStorage((storage) => storage.removeItem(saved.key));
  }

  /**
   * Ends the match's use of the store. A secret that was not forgotten stays for the next match.
   */
  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#isPageOpen = false;
    this.#write();
    this.#saved = undefined;
    this.#liveIndexes.delete(this.#index);
    for (const type of PAGE_EVENTS) globalThis.removeEventListener?.(type, this.#onPageChange);
  }

  #write(): void {
    const saved = this.#saved;
    const marker = this.#isPageOpen ? OPEN_MARKER : CLOSED_MARKER;
    if (saved) withStorage((storage) => storage.setItem(saved.key, marker + saved.value));
  }

  /**
   * Makes the storage key. A query may choose the room but also hold a password, so it is hashed.
   */
  #keyOf(address: string, index: number): string {
    const place = address.replace(/\?.*/, (query) => `?${hashData(query).toString(16)}`);
    return `${storageKeyPrefix(this.#kind)}${index}/${place}`;
  }
}

const PAGE_EVENTS = ['pagehide', 'pageshow'] as const;

/** The start of every storage key for one kind of secret. */
export function storageKeyPrefix(kind: string): string {
  return `tickstream/${STORAGE_FORMAT}/${kind}/`;
}

/** Uses the storage if it can. A sandboxed frame, blocked cookies or a full quota make it throw. */
export function withStorage<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return globalThis.sessionStorage && action(globalThis.sessionStorage);
  } catch {
    return undefined;
  }
}
