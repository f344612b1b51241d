/** Counts how many of something, such as connections or rooms, each network holds. */
export class AddressQuota {
  readonly #counts = new Map<string, number>();

  constructor(readonly limit: number) {}

  /** @param network - From `Addresses.networkOf`. An undefined network is exempt. */
  isSpent(network: string | undefined): boolean {
    return network !== undefined && (this.#counts.get(network) ?? 0) >= this.limit;
  }

  take(network: string | undefined): void {
    this.#add(network, 1);
  }

  release(network: string | undefined): void {
    this.#add(network, -1);
  }

  #add(network: string | undefined, change: number): void {
    if (network === undefined) return;
    const count = (this.#counts.get(network) ?? 0) + change;
    if (count) this.#counts.set(network, count);
    else this.#counts.delete(network);
  }
}
