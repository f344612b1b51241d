import { ProfileEntry, type ProfileRow } from './profile-entry';

/** One finished run of a slot, a scope or a frame. */
export interface Span {
  readonly name: string;
  /** A slot's stage, 'scope' or 'frame'. */
  readonly category: string;
  readonly start: number;
  readonly duration: number;
}

export interface OpenScope {
  readonly entry: ProfileEntry;
  readonly category: string;
  readonly start: number;
  /** The time spent in nested scopes that have closed. */
  inner: number;
  isOpen: boolean;
  /** Whether the user must end the scope. A user may forget to, or may `await` first. */
  readonly isManual: boolean;
}

/** The limit keeps names that are made at run time, such as one an enemy, from filling the heap. */
const MAX_NAMES = 10_000;
/** More than the call stack allows, so only scopes that were never ended can reach this depth. */
const MAX_DEPTH = 20_000;
const OVERFLOW_NAME = '(other names)';

/** The scopes that are open, and the timings of those that have closed. */
export class ScopeStack {
  readonly #now: () => number;
  readonly #onClose: (span: Span) => void;
  readonly #entries = new Map<string, ProfileEntry>();
  #stack: OpenScope[] = [];

  constructor(now: () => number, onClose: (span: Span) => void) {
    this.#now = now;
    this.#onClose = onClose;
  }

  open(name: string, category: string, isManual = false): OpenScope {
    if (this.#stack.length >= MAX_DEPTH) this.dropUnended();
    const entry = this.#entryOf(name);
    entry.depth++;
    const scope = { entry, category, start: this.#now(), inner: 0, isOpen: true, isManual };
    this.#stack.push(scope);
    return scope;
  }

  /** Closes a scope, and any that were left open inside it. */
  close(scope: OpenScope): void {
    const end = this.#now();
    while (scope.isOpen) {
      const top = this.#stack.pop()!;
      const { entry, category, start, inner } = top;
      const duration = Math.max(0, end - start);
      top.isOpen = false;
      entry.depth--;
      entry.add(duration, inner);
      const parent = this.#stack.at(-1);
      if (parent) parent.inner += duration;
      this.#onClose({ name: entry.name, category, start, duration });
    }
  }

  /** Discards the manual scopes that the user has left open, without counting them. */
  dropUnended(): void {
    for (const scope of this.#stack) {
      if (!scope.isManual) continue;
      scope.isOpen = false;
      scope.entry.depth--;
    }
    this.#stack = this.#stack.filter(({ isOpen }) => isOpen);
  }

  /** One row for each name, the largest total first. */
  rows(): ProfileRow[] {
    const used = [...this.#entries.values()].filter(({ count }) => count);
    return used.map((entry) => entry.row()).sort((a, b) => b.total - a.total);
  }

  /** Forgets the timings. Scopes that are open close uncounted. */
  clear(): void {
    for (const scope of this.#stack.splice(0)) scope.isOpen = false;
    this.#entries.clear();
  }

  #entryOf(name: string): ProfileEntry {
    let entry = this.#entries.get(name);
    if (entry) return entry;
    if (this.#entries.size >= MAX_NAMES && name !== OVERFLOW_NAME)
      return this.#entryOf(OVERFLOW_NAME);
    this.#entries.set(name, (entry = new ProfileEntry(name)));
    return entry;
  }
}
