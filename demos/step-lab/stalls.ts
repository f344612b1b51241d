import { interval, withLatestFrom, type Observable } from 'rxjs';

/** Blocks the page now and then for the latest length, as a heavy load or a collection would. */
export function stallEvery(period: number, length$: Observable<number>): void {
  interval(period)
    .pipe(withLatestFrom(length$))
    .subscribe(([, length]) => {
      const end = performance.now() + length;
      while (performance.now() < end);
    });
}
