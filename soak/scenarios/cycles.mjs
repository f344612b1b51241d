// 1,000 levels, each with a scene, a table and a pool, in a game that keeps its engine and its menu.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { firstValueFrom, map } from 'rxjs';
import { createLoop, interpolate } from 'tickstream';
import {
  applyPose,
  bindAnimation,
  bindEntities,
  createPhysics,
  drawCrowd,
  fromBabylon,
  renderScene,
  setPose,
} from 'tickstream/babylon';
import { createHeap, createTable, stepTable } from 'tickstream/columns';
import { bodyColumns, createPool } from 'tickstream/jobs';
import { createRandom, lerpPose } from 'tickstream/math';
import { manualClock } from 'tickstream/testing';
import { bundleWorker } from '../workloads/bundle-worker.mjs';
import * as jobs from '../workloads/jobs.mjs';
import {
  createEngine,
  createScene,
  createScenery,
  loadHavok,
  observersOf,
} from '../workloads/scenery.mjs';
import { createTally } from '../workloads/tally.mjs';

const WORKER = await bundleWorker(new URL('../workloads/jobs-worker.mjs', import.meta.url));
/** Babylon is much code, and V8's records of what it has compiled grow by some 500 kB. */
const BOUNDS = { heap: 1_000_000, rss: 16_000_000 };
const ROWS = 1000;
const FRAMES = 30;
const GRID = { width: 16, height: 16, walls: new Uint8Array(16 * 16) };
const TRIP = { grid: GRID, start: { x: 0, y: 0 }, goal: { x: 15, y: 0 } };

/** Binds a scene and a table to a timeline. Nothing is unsubscribed: disposal has to end it all. */
function bindLevel(time, { scene, box, crate, opening }, balls, pool, tally) {
  const physics = createPhysics(time, scene);
  const slow = time.timeline('slow');
  slow.scale = 0.8;
  physics.bind(slow, crate);
  bindAnimation(slow, opening);
  opening.play(true);
  renderScene(time, scene);

  const pose$ = time.tick$.pipe(map(({ time: x }) => ({ position: { x, y: 0, z: 0 } })));
  const fall = (_, { deltaSeconds }) =>
    pool.schedule('moveBodies', balls, { deltaSeconds }).complete();
  const sparks = { key: ({ position }) => Math.floor(position.x / 100), update: setPose };

  pose$.pipe(interpolate(time, lerpPose), tally.watch).subscribe(applyPose(box('ship')));
  pose$
    .pipe(
      map((pose) => [pose]),
      bindEntities(scene, { ...sparks, create: () => box('spark') }),
      tally.watch,
    )
    .subscribe();
  time.tick$
    .pipe(stepTable(balls, fall), drawCrowd(time, { mesh: box('ball') }), tally.watch)
    .subscribe(({ drawn }) => (tally.work['instances drawn'] += drawn));
  physics.collision$.pipe(tally.count('collisions'), tally.watch).subscribe();
  fromBabylon(scene.onAfterRenderObservable).pipe(tally.count('renders'), tally.watch).subscribe();
}

async function start() {
  const random = createRandom(1);
  const tally = createTally(['cycles', 'workers', 'renders', 'instances drawn', 'collisions']);
  const { work } = tally;
  const [engine, havok, heap] = [createEngine(), await loadHavok(), createHeap({ megabytes: 4 })];
  const clock = manualClock();
  const startLoop = () => {
    const loop = createLoop({ clock: tally.watch(clock) });
    loop.start();
    return loop;
  };
  const game = startLoop();
  renderScene(game, createScene(engine));

  async function countHoldings() {
    // Babylon lets go in steps: in a timer, at the end of the next frame, and in another timer.
    await setTimeout(1);
    clock.advance(1000 / 60);
    await setTimeout(1);
    return {
      observers: observersOf(engine),
      scenes: engine.scenes.length,
      timelines: game.children.length,
      free: heap.free,
    };
  }
  const atFirst = await countHoldings();

  return {
    async play(cycle) {
      const time = cycle % 2 ? startLoop() : game.timeline(`level ${cycle}`);
      const scenery = createScenery(engine, havok);
      const balls = createTable(heap, { capacity: ROWS, pose: true, columns: bodyColumns });
      while (balls.count < ROWS) balls.add({ x: random.int(-9, 9), y: 9, mass: 1, radius: 0.5 });
      const exits = [];
      const spawn = () => {
        const worker = new Worker(WORKER);
        exits.push(once(worker, 'exit').then(() => work.workers++));
        return worker;
      };
      const pool = createPool(jobs, { spawn, size: 1 });
      bindLevel(time, scenery, balls, pool, tally);

      // Once the worker has answered, it is there to take batches too.
      assert.equal((await firstValueFrom(pool.run('findPath', TRIP))).length, 15);
      for (let frame = 0; frame < FRAMES; frame++) clock.advance(1000 / 60);
      assert(
        balls.columns.y.subarray(0, ROWS).every((y) => y < 8),
        'a ball has not fallen',
      );
      assert(scenery.door.position.x > 0, 'the door has not moved');

      // In any order, and with a job on its way.
      pool.run('findPath', TRIP).pipe(tally.watch).subscribe();
      const parts = [time, scenery.scene, balls, pool];
      while (parts.length) parts.splice(random.int(0, parts.length - 1), 1)[0].dispose();
      await Promise.all(exits);
      assert.deepEqual(await countHoldings(), atFirst);
      work.cycles++;
    },
    finish() {
      assert.equal(work.renders, FRAMES * work.cycles);
      assert.equal(work.workers, work.cycles);
      game.dispose();
      engine.dispose();
      return tally.close();
    },
  };
}

/** @type {import('../harness/scenarios.mjs').Scenario} */
export default { rounds: 1000, quickRounds: 2, bounds: BOUNDS, start };
