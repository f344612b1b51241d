import type { Observable } from 'rxjs';
import type { NetFault } from '../../net/transport';

/** What a server did since its last report. Times are milliseconds. */
export interface ServerStats {
  /** The time that the report covers: about a second. */
  readonly duration: number;
  /**
   * From when a tick was due until every room had run it. Where no loop of the server's own is
   * running, it is how late a timer fires.
   */
  readonly lateness: { readonly p50: number; readonly p99: number; readonly max: number };
  /** The rooms or meetings that are open now. */
  readonly rooms: number;
  /** The rooms that could not keep up. */
  readonly slowRooms: readonly SlowRoom[];
  /** The connections that are let in and open now, with a seat or not. */
  readonly clients: number;
  readonly messagesIn: number;
  /** The bytes of messages, without those of WebSocket and TCP. */
  readonly bytesIn: number;
  readonly bytesOut: number;
  /** How many there were of each fault that occurred. */
  readonly refusals: Readonly<Partial<Record<NetFault, number>>>;
}

/** A room that skipped ticks so that others could keep their pace, or whose ticks outlast a step. */
export interface SlowRoom {
  readonly name: string;
  /** The mean milliseconds of the ticks that it ran, or 0 if it ran none. */
  readonly tickDuration: number;
  /** By how many ticks its game fell behind the other rooms. */
  readonly skippedTicks: number;
}

/** A connection that the server ended, with what it told the client. */
export interface Refusal {
  readonly fault: NetFault;
  readonly reason: string;
  /** The room or meeting, unless its name or the path was the fault. */
  readonly name: string | undefined;
  /** The client's IP address. Behind a proxy that is not in `proxies`, it is the proxy's. */
  readonly address: string | undefined;
  /** What `authenticate` returned. */
  readonly user?: string | undefined;
  /** What a hook threw. The client is not told. While nothing listens, it goes to `console.error`. */
  readonly cause?: unknown;
}

/** The streams for monitoring. They complete when the server closes. */
export interface Monitored {
  /** A report about once a second. */
  readonly stats$: Observable<ServerStats>;
  readonly refusal$: Observable<Refusal>;
}
