import type { Observable } from 'rxjs';

/** Another machine's clock, as well as it can be known here. Times are milliseconds. */
export interface SyncedTime {
  /** Its time now. Once ready it never goes back: corrections are spread out over time. */
  now(): number;
  /** Whether enough is known to trust `now`: the value now, and each change. */
  readonly ready$: Observable<boolean>;
  /** The latest estimates, and each new one. `offset$` is its time less ours. */
  readonly roundTrip$: Observable<number>;
  readonly offset$: Observable<number>;
  /** What it gains on ours, in parts per million. */
  readonly drift$: Observable<number>;
}
