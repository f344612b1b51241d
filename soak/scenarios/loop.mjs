// 24 hours of one loop, with subscriptions, timers, timelines and effects coming and going.
import assert from 'node:assert/strict';
import { interval, Subject, takeUntil } from 'rxjs';
import { createBus, createLoop } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { manualClock } from 'tickstream/testing';
import { effects, subscriptions, timers } from '../workloads/activities.mjs';
import { createTally, pick } from '../workloads/tally.mjs';

const HZ = 60;
/** A round is a minute. */
const TICKS = 60 * HZ;
/** For each kind: how many live at a time, what they can be, and what their values count as. */
const CAST = [
  ['subscriptions', 16, subscriptions, 'values'],
  ['timers', 12, timers, 'timer firings'],
  ['effects', 4, effects, 'factors'],
];

function start() {
  const random = createRandom(1);
  const kinds = CAST.flatMap(([kind, , , values]) => [kind, values]);
  const tally = createTally(['ticks', 'frames', 'timelines', 'pauses', 'stalls', ...kinds]);
  const { work } = tally;
  const clock = manualClock();
  const loop = createLoop({ clock: tally.watch(clock), hz: HZ });
  const [bus, click$] = [createBus(), new Subject()];
  let names = 0;

  // A leak into a timeline would go with it, so these stay for the whole day.
  const lasting = [loop, loop.timeline('world'), loop.real.timeline('menu')];
  const levels = [];
  const anyTimeline = () => pick(random, [...lasting, ...levels.flat()]);

  /** What lives on the old level is left to end with it. */
  function replaceLevel(index) {
    levels[index]?.[0].dispose();
    const level = pick(random, lasting).timeline(`level ${work.timelines}`);
    level.scale = 0.5 + random.float();
    levels[index] = [level, level.timeline('enemies')];
    work.timelines += 2;
  }

  const places = CAST.flatMap(([kind, count, activities, values]) =>
    Array.from({ length: count }, () => ({ kind, activities, values, subscription: undefined })),
  );
  function replaceActivity(place) {
    place.subscription?.unsubscribe();
    const stage = { time: anyTimeline(), name: `activity ${names++}`, random, bus, click$ };
    const activity = pick(random, place.activities)(stage);
    place.subscription = activity.pipe(tally.count(place.values), tally.watch).subscribe();
    work[place.kind]++;
  }

  let resume;
  function togglePause() {
    if (resume) return (resume = void resume());
    const [time, reason] = [anyTimeline(), `pause ${work.pauses++}`];
    time.pause(reason);
    resume = () => time.resume(reason);
  }

  function frame() {
    if (random.int(1, 20) === 1) replaceActivity(pick(random, places));
    if (random.int(1, 20) === 1) click$.next({ timeStamp: clock.now + 5 });
    if (random.int(1, 60) === 1) togglePause();
    if (work.frames % 1000 === 999) clock.advance(2000);
    else clock.advance(5 + 25 * random.float());
  }

  for (let index = 0; index < 3; index++) replaceLevel(index);
  loop.frame$.pipe(tally.count('frames'), tally.watch).subscribe();
  loop.dropped$.pipe(tally.count('stalls'), tally.watch).subscribe();
  // Changes come between frames, as above, and from inside a tick and a timer.
  loop.tick$.pipe(tally.count('ticks'), tally.watch).subscribe(() => {
    if (random.int(1, 20) === 1) replaceActivity(pick(random, places));
  });
  let seconds = 0;
  interval(1000, loop.scheduler)
    .pipe(takeUntil(loop.disposed$), tally.watch)
    .subscribe(() => replaceLevel(++seconds % levels.length));

  return {
    play(round) {
      const goal = (round + 1) * TICKS;
      loop.start();
      while (work.ticks < goal - 5 * HZ) frame();
      loop.stop();
      if (resume) togglePause();
      loop.advance(goal - work.ticks);
    },
    finish() {
      assert.equal(seconds, work.ticks / HZ, 'a timer of one second has drifted');
      assert.equal(lasting.flatMap(({ children }) => children).length, levels.length + 1);
      loop.start();
      loop.dispose();
      assert(!click$.observed, 'the clicks are still listened to');
      return tally.close();
    },
  };
}

/** @type {import('../harness/scenarios.mjs').Scenario} */
export default { rounds: 24 * 60, quickRounds: 1, start };
