import { type ProfileRow, Section } from './profile-entry';

/** A closed run. */
export interface Span {
  readonly name: string;
  /** A slot's stage, 'scope' or 'frame'. */
  readonly category: string;
  readonly start: number;
  readonly duration: number;
}

export interface OpenScope {
  readonly section: Section;
  readonly category: string;
  readonly start: number;
  /** Time spent in the scopes that have closed inside it. */
  inner: number;
  isOpen: boolean;
  /** Whether its end is up to the user, who may forget it or `await` first. */
  readonly byHand: boolean;
}

/** Names made at run time, one for each enemy, must not fill the heap. */
const MAX_NAMES = 10_000;
/** Deeper than the call stack lets real nesting go. */
const MAX_DEPTH = 20_000;
const OVERFLOW = '(other names)';

/** The scopes that are open, and the timings of those that have closed. */
export class ScopeStack {
  readonly #now: () => number;
  readonly #onClose: (span: Span) => void;
  readonly #sections = new Map<string, Section>();
  #stack: OpenScope[] = [];

  constructor(now: () => number, onClose: (span: Span) => void) {
    this.#now = now;
    this.#onClose = onClose;
  }

  open(name: string, category: string, byHand = false): OpenScope {
    if (this.#stack.length >= MAX_DEPTH) this.dropStrays();
    const section = this.#sectionOf(name);
    section.depth++;
    const scope = { section, category, start: this.#now(), inner: 0, isOpen: true, byHand };
    this.#stack.push(scope);
    return scope;
  }

  /** Closes a scope, and any that were left open inside it. */
  close(scope: OpenScope): void {
    const end = this.#now();
    while (scope.isOpen) {
      const top = this.#stack.pop()!;
      const { section, category, start, inner } = top;
      const duration = Math.max(0, end - start);
      top.isOpen = false;
      section.depth--;
      section.add(duration, inner);
      const parent = this.#stack.at(-1);
      if (parent) parent.inner += duration;
      this.#onClose({ name: section.name, category, start, duration });
    }
  }

  /** Forgets the scopes that the user has left open. They are not counted. */
  dropStrays(): void {
    for (const scope of this.#stack) {
      if (!scope.byHand) continue;
      scope.isOpen = false;
      scope.section.depth--;
    }
    this.#stack = this.#stack.filter(({ isOpen }) => isOpen);
  }

  /** The largest total first. */
  rows(): ProfileRow[] {
    const used = [...this.#sections.values()].filter(({ count }) => count);
    return used.map((section) => section.row()).sort((a, b) => b.total - a.total);
  }

  /** Forgets the timings. Scopes that are open close uncounted. */
  clear(): void {
    for (const scope of this.#stack.splice(0)) scope.isOpen = false;
    this.#sections.clear();
  }

  #sectionOf(name: string): Section {
    let section = this.#sections.get(name);
    if (section) return section;
    if (this.#sections.size >= MAX_NAMES && name !== OVERFLOW) return this.#sectionOf(OVERFLOW);
    this.#sections.set(name, (section = new Section(name)));
    return section;
  }
}
