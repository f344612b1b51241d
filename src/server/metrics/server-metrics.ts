import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import { defer, finalize, ignoreElements, interval, map, merge, Observable, share } from 'rxjs';
import { Emitter, Lifetime } from '../../internal/emitter';
import { isolateErrors } from '../../net/room';
import { type Goodbye, goodbyeToError, hostMessages, isGoodbye } from '../../net/session';
import type { BaseTransport, NetFault } from '../../net/transport';
import { timerClock } from '../../time/clocks';
import type { Clock } from '../../time/frames';
import type { Refusal, ServerStats, SlowRoom } from './stats';

/** How often `stats$` reports. */
const REPORT_INTERVAL_MS = 1000;
/** The rate of a probe timer, whose lateness is reported while no loop runs on `clock`. */
const PROBE_HZ = 20;

/** The facts about a connection that are reported if it is refused. */
export type ConnectionInfo = Omit<Refusal, 'fault' | 'reason'>;

/** Measures a server by its transports and its clock, whatever carries the bytes. */
export class ServerMetrics {
  readonly stats$: Observable<ServerStats>;
  readonly refusal$: Observable<Refusal>;
  readonly #lifetime = new Lifetime();
  readonly #refusals = new Emitter<Refusal>(this.#lifetime);
  #counters = createCounters();
  /** A histogram has a fixed size, so it does not grow while nobody reads `stats$`. */
  readonly #latenessUs: RecordableHistogram = createHistogram();
  #clients = 0;
  #clocks = 0;

  readonly #countReceived = ({ length }: Uint8Array): void => {
    this.#counters.messagesIn++;
    this.#counters.bytesIn += length;
  };

  constructor(
    private readonly call: string,
    private readonly countRooms: () => number,
    /** Returns the rooms that were slow since the last call. */
    private readonly takeSlowRooms: () => SlowRoom[] = () => [],
  ) {
    const probe$ = this.#measuredClock(PROBE_HZ, () => !this.#clocks).pipe(ignoreElements());
    const due$ = this.#lifetime.stream<number>((subscriber) => {
      this.takeSlowRooms();
      this.#reset();
      return merge(probe$, interval(REPORT_INTERVAL_MS)).subscribe(subscriber);
    });
    const stats$ = due$.pipe(
      map(() => this.#report()),
      share(),
    );
    this.stats$ = isolateErrors(call, stats$);
    this.refusal$ = isolateErrors(call, this.#refusals.asObservable());
  }

  /** A `timerClock` for the rooms' loop. A tick's lateness is measured when its work ends. */
  clock(hz: number): Clock {
    return defer(() => {
      this.#clocks++;
      return this.#measuredClock(hz, () => true);
    }).pipe(finalize(() => this.#clocks--));
  }

  /** Counts a transport as a client until it ends, and counts its traffic. */
  watch(transport: BaseTransport, connection: ConnectionInfo): void {
    this.#clients++;
    transport.monitor = {
      received: this.#countReceived,
      sent: (bytes) => {
        this.#counters.bytesOut += bytes.length;
        if (isGoodbye(bytes)) this.#recordRefusal(hostMessages.read(bytes) as Goodbye, connection);
      },
      ended: () => this.#clients--,
    };
  }

  close(): void {
    this.#lifetime.end();
  }

  #recordRefusal(goodbye: Goodbye, connection: ConnectionInfo): void {
    const { fault } = goodbyeToError(this.call, goodbye);
    const { refusals } = this.#counters;
    refusals[fault] = (refusals[fault] ?? 0) + 1;
    this.#refusals.emit({ ...connection, fault, reason: goodbye.reason });
    if (connection.cause === undefined || this.#refusals.observed) return;
    console.error('%s: a hook failed:', this.call, connection.cause);
  }

  #measuredClock(hz: number, counts: () => boolean): Clock {
    const step = 1000 / hz;
    return new Observable((subscriber) => {
      let last: number | undefined;
      return timerClock(hz).subscribe((deadline) => {
        subscriber.next(deadline);
        const lateness = performance.now() - deadline;
        // After a stall the clock skips deadlines. Each skipped deadline counts as an even later
        // tick.
        const ticks = last === undefined ? 1 : Math.round((deadline - last) / step);
        last = deadline;
        for (let i = 0; i < ticks && counts(); i++) {
          this.#latenessUs.record(Math.max(Math.round(1000 * (lateness + i * step)), 1));
        }
      });
    });
  }

  #report(): ServerStats {
    const { since, ...counts } = this.#counters;
    const at = (percentile: number): number => this.#latenessUs.percentile(percentile) / 1000;
    const stats = {
      duration: performance.now() - since,
      lateness: { p50: at(50), p99: at(99), max: at(100) },
      rooms: this.countRooms(),
      slowRooms: this.takeSlowRooms(),
      clients: this.#clients,
      ...counts,
    };
    this.#reset();
    return stats;
  }

  #reset(): void {
    this.#counters = createCounters();
    this.#latenessUs.reset();
  }
}

interface Counters {
  readonly since: number;
  messagesIn: number;
  bytesIn: number;
  bytesOut: number;
  readonly refusals: Partial<Record<NetFault, number>>;
}

function createCounters(): Counters {
  return { since: performance.now(), messagesIn: 0, bytesIn: 0, bytesOut: 0, refusals: {} };
}
