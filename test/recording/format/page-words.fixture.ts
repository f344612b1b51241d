// The game that the frozen recording of a busy page is of.
import { catchError, defer, map, merge, NEVER, type Observable, of, switchMap } from 'rxjs';
import type { Loop } from 'tickstream';
import { recorded, recordedValue } from 'tickstream/devtools';
import { afterTicks } from 'tickstream/jobs';

export function createJobs(loop: Loop, next = () => -1) {
  const job$ = defer(() => of(next())).pipe(recorded(loop, 'job'));
  const ask$ = job$.pipe(map((job) => `${job} ${recordedValue(loop, 'count', next)}`));
  const result$: Observable<string> = merge(
    loop.tick$.pipe(switchMap(() => ask$)),
    loop.rate$.pipe(map((rate) => `rate ${rate}`)),
    NEVER.pipe(
      afterTicks(loop, 5, { timeout: 20 }),
      catchError(() => of('late')),
    ),
  );
  return { ask$, result$ };
}
