import { VirtualTimeScheduler } from 'rxjs';
import { createLoop } from 'tickstream';
import { manualClock } from 'tickstream/testing';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { randomIntegers } from '../workloads/random.mjs';

const TIMERS = 10_000;
const DURATION = 10_000;

const createDelays = (count) => randomIntegers(count, DURATION).map((delay) => delay + 1);
const fold = (hash, id, time) => (Math.imul(hash, 31) + id * 7 + time) | 0;

/** Schedules a timer for each delay, runs them all, and hashes which fired when, in order. */
function fire(scheduler, delays, runAll) {
  let hash = 0;
  const work = (id) => {
    hash = fold(hash, id, scheduler.now());
  };
  delays.forEach((delay, id) => scheduler.schedule(work, delay, id));
  runAll();
  return hash;
}

function loopTimers(count) {
  const delays = createDelays(count);
  return () => {
    const clock = manualClock();
    const loop = createLoop({ clock, hz: 60 });
    loop.start();
    const hash = fire(loop.scheduler, delays, () => clock.run({ fps: 60, duration: DURATION }));
    loop.dispose();
    return hash;
  };
}

function virtualTimers(count) {
  const delays = createDelays(count);
  return () => {
    const scheduler = new VirtualTimeScheduler();
    return fire(scheduler, delays, () => scheduler.flush());
  };
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'timers.vsVirtualTime',
    target: { atLeast: 200 },
    async measure() {
      const costs = await race(
        { tickstream: loopTimers(TIMERS), VirtualTimeScheduler: virtualTimers(TIMERS) },
        { rounds: 7, operations: TIMERS },
      );
      return { figure: costs.VirtualTimeScheduler / costs.tickstream, costs, unit: 'ns a timer' };
    },
  },
  growth({
    id: 'timers.growth',
    size: TIMERS,
    items: 'timers',
    unit: 'ns a timer',
    ours: loopTimers,
    expected: (count) =>
      [...createDelays(count).entries()]
        .sort(([, a], [, b]) => a - b)
        .reduce((hash, [id, delay]) => fold(hash, id, delay), 0),
  }),
];
