/** One parent's children: found by name in constant time, and sorted by name only on request. */
export class Siblings<T extends { readonly name: string }> {
  /** Oldest first. */
  readonly byName = new Map<string, T>();
  #sorted: T[] = [];
  #unsorted = false;
  readonly #isPresent = (child: T): boolean => this.byName.get(child.name) === child;

  add(child: T): void {
    this.byName.set(child.name, child);
    this.#sorted.push(child);
    this.#unsorted = true;
  }

  delete(name: string): void {
    this.byName.delete(name);
    if (this.#sorted.length > 2 * this.byName.size) this.#sweep();
  }

  /** In the order for pushing onto a stack. Newcomers are merged in; the rest are sorted already. */
  lastNameFirst(): readonly T[] {
    if (this.#sorted.length > this.byName.size) this.#sweep();
    if (this.#unsorted) this.#sorted.sort((a, b) => (a.name < b.name ? 1 : -1));
    this.#unsorted = false;
    return this.#sorted;
  }

  #sweep(): void {
    this.#sorted = this.#sorted.filter(this.#isPresent);
  }
}
