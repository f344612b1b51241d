import { defer, map, type OperatorFunction } from 'rxjs';
import { fail } from '../../internal/validate';
import { JobPool, type Pool, type ThreadWork } from '../pool';

const NONE: ThreadWork = { busy: 0, jobs: 0, batches: 0 };

/**
 * For each value, emits the work that every thread has finished since the previous value. The
 * calling thread comes first, and then the workers.
 *
 *     frames              a             b
 *     threadWork(pool)    [us, worker]  [us, worker]
 *       batches           [9, 7]        [16, 0]
 *
 * @example
 * loop.frame$.pipe(threadWork(pool)).subscribe((threads) => drawBars(threads));
 */
export function threadWork<Jobs extends object>(
  pool: Pool<Jobs>,
): OperatorFunction<unknown, ThreadWork[]> {
  if (!(pool instanceof JobPool)) fail('threadWork', 'pool', 'a pool from createPool', pool);
  const { parallelFor, executor } = pool as JobPool;
  const read = (): Map<object, ThreadWork> =>
    new Map([parallelFor, ...executor.workers].map((worker) => [worker, { ...worker.work }]));

  return (source) =>
    defer(() => {
      let totals = read();
      return source.pipe(
        map(() => {
          const earlier = totals;
          totals = read();
          return [...totals].map(([worker, now]) => minus(now, earlier.get(worker) ?? NONE));
        }),
      );
    });
}

function minus(a: ThreadWork, b: ThreadWork): ThreadWork {
  return { busy: a.busy - b.busy, jobs: a.jobs - b.jobs, batches: a.batches - b.batches };
}
