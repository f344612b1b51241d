import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import { defer, finalize, interval, map, merge, Observable, ReplaySubject, share } from 'rxjs';
import { ignoreElements, Subject, takeUntil } from 'rxjs';
import { isolateErrors } from '../../net/room';
import { errorOf, fromHost, type Goodbye, isGoodbye } from '../../net/session';
import type { BaseTransport, NetFault } from '../../net/transport';
import { timerClock } from '../../time/clocks';
import type { Clock } from '../../time/frames';
import type { Refusal, ServerStats, SlowRoom } from './stats';

/** The milliseconds between reports. */
const PERIOD = 1000;
/** The rate of the timer whose lateness stands in while no loop runs on the meter's clock. */
const PROBE_HZ = 20;

/** What is known of a connection, for its refusal. */
export type Visitor = Omit<Refusal, 'fault' | 'reason'>;

/** Measures a server by its transports and its clock, whatever carries the bytes. */
export class ServerMetrics {
  readonly stats$: Observable<ServerStats>;
  readonly refusal$: Observable<Refusal>;
  readonly #refusals = new Subject<Refusal>();
  readonly #closed = new ReplaySubject<void>(1);
  #tally = createTally();
  /** In microseconds. Its size is fixed, so it needs no reader. */
  readonly #lateness: RecordableHistogram = createHistogram();
  #clients = 0;
  #clocks = 0;

  readonly #countReceived = ({ length }: Uint8Array): void => {
    this.#tally.messagesIn++;
    this.#tally.bytesIn += length;
  };

  constructor(
    private readonly call: string,
    private readonly countRooms: () => number,
    /** Gives the rooms that were slow since it was last called. */
    private readonly takeSlowRooms: () => SlowRoom[] = () => [],
  ) {
    const probe$ = this.#time(PROBE_HZ, () => !this.#clocks).pipe(ignoreElements());
    const stats$ = defer(() => {
      this.takeSlowRooms();
      this.#startAfresh();
      return merge(probe$, interval(PERIOD));
    }).pipe(
      map(() => this.#report()),
      takeUntil(this.#closed),
      share(),
    );
    this.stats$ = isolateErrors(call, stats$);
    this.refusal$ = isolateErrors(call, this.#refusals);
  }

  /** A `timerClock` for the rooms' loop. A tick is as late as the end of its work. */
  clock(hz: number): Clock {
    return defer(() => {
      this.#clocks++;
      return this.#time(hz, () => true);
    }).pipe(finalize(() => this.#clocks--));
  }

  /** Counts an open transport as a client until it ends, and all that passes through it. */
  watch(transport: BaseTransport, visitor: Visitor): void {
    this.#clients++;
    transport.monitor = {
      received: this.#countReceived,
      sent: (bytes) => {
        this.#tally.bytesOut += bytes.length;
        if (isGoodbye(bytes)) this.#refuse(fromHost.read(bytes) as Goodbye, visitor);
      },
      ended: () => this.#clients--,
    };
  }

  close(): void {
    this.#closed.next();
    this.#refusals.complete();
  }

  #refuse(goodbye: Goodbye, visitor: Visitor): void {
    const { fault } = errorOf(this.call, goodbye);
    const { refusals } = this.#tally;
    refusals[fault] = (refusals[fault] ?? 0) + 1;
    this.#refusals.next({ ...visitor, fault, reason: goodbye.reason });
    if (visitor.cause === undefined || this.#refusals.observed) return;
    console.error('%s: a hook failed:', this.call, visitor.cause);
  }

  #time(hz: number, counts: () => boolean): Clock {
    const step = 1000 / hz;
    return new Observable((subscriber) => {
      let last: number | undefined;
      return timerClock(hz).subscribe((deadline) => {
        subscriber.next(deadline);
        const lateness = performance.now() - deadline;
        // After a stall the clock skips deadlines. Each of them was a tick, and later still.
        const ticks = last === undefined ? 1 : Math.round((deadline - last) / step);
        last = deadline;
        for (let i = 0; i < ticks && counts(); i++) {
          this.#lateness.record(Math.max(Math.round(1000 * (lateness + i * step)), 1));
        }
      });
    });
  }

  #report(): ServerStats {
    const { since, ...counts } = this.#tally;
    const at = (percentile: number): number => this.#lateness.percentile(percentile) / 1000;
    const stats = {
      duration: performance.now() - since,
      lateness: { p50: at(50), p99: at(99), max: at(100) },
      rooms: this.countRooms(),
      slowRooms: this.takeSlowRooms(),
      clients: this.#clients,
      ...counts,
    };
    this.#startAfresh();
    return stats;
  }

  #startAfresh(): void {
    this.#tally = createTally();
    this.#lateness.reset();
  }
}

interface Tally {
  readonly since: number;
  messagesIn: number;
  bytesIn: number;
  bytesOut: number;
  readonly refusals: Partial<Record<NetFault, number>>;
}

function createTally(): Tally {
  return { since: performance.now(), messagesIn: 0, bytesIn: 0, bytesOut: 0, refusals: {} };
}
