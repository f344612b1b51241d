import { defer, map, type OperatorFunction } from 'rxjs';
import { fail } from '../../internal/validate';
import { type Pool, PoolNode, type ThreadWork } from '../pool';

const NONE: ThreadWork = { busy: 0, jobs: 0, batches: 0 };

/**
 * For each value, what every thread has finished since the one before: this thread first, and then
 * the workers.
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
  if (!(pool instanceof PoolNode)) fail('threadWork', 'pool', 'a pool from createPool', pool);
  const { parallelFor, crew } = pool as PoolNode;
  const read = (): Map<object, ThreadWork> =>
    new Map([parallelFor, ...crew.threads].map((thread) => [thread, { ...thread.work }]));

  return (source) =>
    defer(() => {
      let totals = read();
      return source.pipe(
        map(() => {
          const earlier = totals;
          totals = read();
          return [...totals].map(([thread, now]) => minus(now, earlier.get(thread) ?? NONE));
        }),
      );
    });
}

function minus(a: ThreadWork, b: ThreadWork): ThreadWork {
  return { busy: a.busy - b.busy, jobs: a.jobs - b.jobs, batches: a.batches - b.batches };
}
