import type { Observable } from 'rxjs';
import type { NetFault } from '../../net/transport';

/** A server's activity since its last report. Times are milliseconds. */
export interface ServerStats {
  /** The time that the report covers: about a second. */
  readonly duration: number;
  /**
   * The time from when a tick was due until every room had run it. While no loop of the server's
   * own is running, this is how late a timer fires.
   */
  readonly lateness: { readonly p50: number; readonly p99: number; readonly max: number };
  /** The rooms or meetings that are open now. */
  readonly rooms: number;
  /** The rooms that could not keep up. */
  readonly slowRooms: readonly SlowRoom[];
  /** The admitted connections that are open now, with a seat or not. */
  readonly clients: number;
  readonly messagesIn: number;
  /** The bytes of messages, without those of WebSocket and TCP. */
  readonly bytesIn: number;
  readonly bytesOut: number;
  /** The number of refusals for each fault that occurred. */
  readonly refusals: Readonly<Partial<Record<NetFault, number>>>;
}

/** A room that skipped ticks so that others could keep their pace, or whose ticks outlast a step. */
export interface SlowRoom {
  readonly name: string;
  /** The mean duration of the room's ticks in milliseconds, or 0 if it ran none. */
  readonly tickDuration: number;
  /** How many ticks the room skipped, and so fell behind the other rooms. */
  readonly skippedTicks: number;
}

/** A connection that the server ended, with the reason that the client was given. */
export interface Refusal {
  readonly fault: NetFault;
  readonly reason: string;
  /** The room or meeting, unless its name or the path was the fault. */
  readonly name: string | undefined;
  /** The client's IP address. Behind a proxy that is not in `proxies`, it is the proxy's. */
  readonly address: string | undefined;
  /** The user's id, as `authenticate` returned it. */
  readonly user?: string | undefined;
  /**
   * The error that a hook threw, which the client is not shown. While `refusal$` has no subscriber,
   * the error goes to `console.error`.
   */
  readonly cause?: unknown;
}

/** The streams for monitoring. They complete when the server closes. */
export interface Monitored {
  /** A report about once a second. */
  readonly stats$: Observable<ServerStats>;
  readonly refusal$: Observable<Refusal>;
}
