import { hashData } from '../../math/hash';

/** A secret that an earlier page in this tab has left. */
export interface StoredSecret {
  readonly value: string;
  /** Whether that page may still be open: a duplicated tab starts with a copy of the storage. */
  readonly isInUse: boolean;
}

/** The version of the keys and values in `sessionStorage`. */
const FORMAT = 1;
/** How many matches of one page are searched for a secret that none of them has claimed. */
const MAX_INDEX = 16;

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
  readonly #live: Set<number>;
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
    this.#live = liveIndexes.get(kind) ?? new Set();
    liveIndexes.set(kind, this.#live);
    let index = 0;
    while (this.#live.has(index)) index++;
    this.#live.add((this.#index = index));
    for (const type of PAGE_EVENTS) globalThis.addEventListener?.(type, this.#onPageChange);
  }

  /** Takes the secret that was left for this match, or else for one that the page has not made. */
  load(address: string): StoredSecret | undefined {
    const unclaimed = [...Array(MAX_INDEX).keys()].filter((index) => !this.#live.has(index));
    for (const index of [this.#index, ...unclaimed]) {
      const key = this.#keyOf(address, index);
      const [, state, value] =
        /^(open|closed):(.+)$/.exec(use((it) => it.getItem(key)) ?? '') ?? [];
      if (value === undefined) continue;
      use((storage) => storage.removeItem(key));
      this.save(address, value);
      return { value, isInUse: state === 'open' };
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
    if (saved) use((storage) => storage.removeItem(saved.key));
  }

  /** Ends the match's use of the store. A secret that was not forgotten is left for the next. */
  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#isPageOpen = false;
    this.#write();
    this.#saved = undefined;
    this.#live.delete(this.#index);
    for (const type of PAGE_EVENTS) globalThis.removeEventListener?.(type, this.#onPageChange);
  }

  #write(): void {
    const saved = this.#saved;
    const state = this.#isPageOpen ? 'open' : 'closed';
    if (saved) use((storage) => storage.setItem(saved.key, `${state}:${saved.value}`));
  }

  /** A query may choose the room, but it may also hold a password. So only its hash is stored. */
  #keyOf(address: string, index: number): string {
    const place = address.replace(/\?.*/, (query) => `?${hashData(query).toString(16)}`);
    return `tickstream/${FORMAT}/${this.#kind}/${index}/${place}`;
  }
}

const PAGE_EVENTS = ['pagehide', 'pageshow'] as const;

/** A sandboxed frame, blocked cookies or a full quota make the storage throw. */
function use<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return globalThis.sessionStorage && action(globalThis.sessionStorage);
  } catch {
    return undefined;
  }
}
