import { filter, from, ignoreElements, map, merge, mergeMap, type Observable, tap } from 'rxjs';
import { type Held, onTick, type Timeline } from 'tickstream';
import { actInOrder, afterTicks, type Pool, workerTask } from 'tickstream/jobs';
import { tendBalls } from './balls';
import type { Field } from './field';
import type * as jobs from './jobs';
import { Walkers } from './walkers';
import { applyStrokes, type Stroke } from './walls';

/**
 * The rules, as streams that run while subscribed. One tick:
 *
 *     walls ─ population ─┬─ balls ─┬─ foresight ─ routes
 *                         └─ ai ────┘
 */
export function play(
  world: Timeline,
  pool: Pool<typeof jobs>,
  field: Field,
  controls: { strokes$: Observable<Stroke[]>; population: Held<number> },
) {
  const { agents, balls, grid } = field;
  const walkers = new Walkers(field);

  const input$ = merge(
    controls.strokes$.pipe(
      onTick(world, { name: 'walls' }),
      tap((strokes) => applyStrokes(field, strokes)),
    ),
    world
      .ticks({ name: 'population', phase: 'input' })
      .pipe(tap(() => walkers.resize(controls.population.value))),
  );

  // These two name nothing that they must follow, so they run at the same time. A few dozen balls
  // would run inline, and rightly; here they go to the workers for the show.
  const balls$ = workerTask(world, { name: 'balls' }, (tick) => {
    balls.keepPoses();
    tendBalls(field);
    const options = { inline: 0 };
    return [
      pool.schedule('moveBodies', balls, tick, options),
      pool.schedule('turnBodies', balls, tick, options),
    ];
  });
  const { aheadX: x, aheadY: y, aheadZ: z } = balls.columns;
  const agents$ = workerTask(world, { name: 'ai' }, () =>
    pool.schedule('steer', agents, { count: balls.count, x, y, z }),
  ).pipe(
    tap(() => agents.keepPoses()),
    actInOrder(agents, (row, { deltaSeconds }) => walkers.act(row, deltaSeconds)),
  );

  // It writes what 'ai' reads, and reads what 'balls' writes.
  const foresight$ = workerTask(world, { name: 'foresight', after: ['balls', 'ai'] }, (tick) =>
    pool.schedule('predictBodies', balls, { ...tick, ticks: 8 }),
  );

  // Routes come back six ticks after they were asked for, however many workers there are.
  const routes$ = world.ticks({ name: 'routes', phase: 'post' }).pipe(
    mergeMap(() => from([1, 2, 3, 4].map(() => walkers.ask(25)))),
    filter((trips) => trips.length > 0),
    mergeMap((trips) =>
      pool.run('findRoutes', { grid, trips }).pipe(
        afterTicks(world, 6, { name: 'answers', timeout: 30_000 }),
        tap((routes) => trips.forEach((trip, index) => walkers.answer(trip, routes[index]!))),
      ),
    ),
  );

  return {
    walkers,
    agents$: agents$.pipe(map(() => agents)),
    balls$: balls$.pipe(map(() => balls)),
    rest$: merge(input$, foresight$, routes$).pipe(ignoreElements()),
  };
}
