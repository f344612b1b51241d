import { type Held, hold, type TimeSource } from 'tickstream';
import { type Heap, stepTable } from 'tickstream/columns';
import { createRandom } from 'tickstream/math';
import { resize } from './hatch';
import { type Birds, createBirds, type Flock, FLOCKS, fly } from './rules';

/** Flies one flock, with its share of `total()` birds. One stream carries the whole table. */
export function flyFlock(
  time: TimeSource,
  heap: Heap,
  flock: Flock,
  total: () => number,
): Held<Birds> {
  const birds = createBirds(heap, flock);
  const random = createRandom(FLOCKS.indexOf(flock));
  return hold(
    time.ticks({ name: flock.name }).pipe(
      stepTable(birds, (_, tick) => {
        resize(birds, flock, total(), random);
        fly(birds, flock, tick);
      }),
    ),
    birds,
  );
}
