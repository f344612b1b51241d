import type { Transport } from '../transport';
import { type Detour, ProbedTransport } from './probed-transport';

export type ProbedDriver = 'predict' | 'rollback guest' | 'rollback host';

/** The figures that a match works out only when a tool asks. Each is undefined while unknown. */
export interface Gauges {
  /** In milliseconds. For a host, the longest round trip to a guest. */
  roundTrip(): number | undefined;
  /** How many milliseconds behind their snapshots the others' entities are drawn. */
  interpolationDelay?(): number | undefined;
}

const probes = /* @__PURE__ */ new WeakMap<object, NetworkProbe>();

/** Returns a match's probe, or undefined for a match that has no connections of this kind. */
export function networkProbeOf(match: object): NetworkProbe | undefined {
  return probes.get(match);
}

/** One match's running totals and open connections. The match writes them, and tools read them. */
export class NetworkProbe {
  bytesSent = 0;
  bytesReceived = 0;
  /** How many times a prediction has proved wrong. */
  corrections = 0;
  /** How many ticks have waited for another peer's input. */
  stalls = 0;
  /** The listeners for the number of ticks that each rollback runs again. */
  readonly rollbackListeners = new Set<(ticks: number) => void>();
  readonly connections = new Set<ProbedTransport>();
  #detour: Detour | undefined;

  constructor(
    match: object,
    readonly driver: ProbedDriver,
    readonly gauges: Gauges,
  ) {
    probes.set(match, this);
  }

  /** Returns the transport that the match uses in place of a new connection's own. */
  watch(inner: Transport): Transport {
    const connection: ProbedTransport = new ProbedTransport(inner, this, () =>
      this.connections.delete(connection),
    );
    this.connections.add(connection);
    connection.reroute(this.#detour);
    return connection;
  }

  /**
   * Sends the open connections, and all later ones, through a detour, or directly again. Messages
   * that are still inside the previous detour are lost, so empty that detour first.
   */
  reroute(detour: Detour | undefined): void {
    if (detour === this.#detour) return;
    this.#detour = detour;
    for (const connection of this.connections) connection.reroute(detour);
  }

  noteRollback(ticks: number): void {
    for (const listener of this.rollbackListeners) listener(ticks);
  }
}
