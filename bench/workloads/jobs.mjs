// The jobs that the `jobs` suite runs, on both threads.
import { rowJob } from 'tickstream/jobs';

export { moveBodies } from 'tickstream/jobs';

export const nothing = rowJob(() => {});

/** Follows the logistic map from each row's seed: all arithmetic, and next to no memory. */
export const orbit = rowJob(({ columns: { seed, end } }, from, to, steps) => {
  for (let row = from; row < to; row++) {
    let x = seed[row];
    for (let step = 0; step < steps; step++) x = 3.9 * x * (1 - x);
    end[row] = x;
  }
});

/** Piscina's empty task. */
export default () => {};
