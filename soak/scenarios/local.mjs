// An hour of a match on one machine, with rewinds and a second player who comes and goes.
import { map, take } from 'rxjs';
import { createLoop } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { simulate } from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { inputAt, skirmish } from '../../bench/workloads/skirmish.mjs';
import { createTally } from '../workloads/tally.mjs';

/** In milliseconds. */
const ROUND = 5000;

function start() {
  const random = createRandom(1);
  const tally = createTally(['ticks', 'frames', 'events', 'visits', 'rewinds']);
  const clock = manualClock();
  const loop = createLoop({ clock: tally.watch(clock), hz: skirmish.hz });
  const match = simulate(skirmish, { loop, seed: 1 });
  const input$ = loop.tick$.pipe(map((_, tick) => inputAt(tick)));

  let [tick, players] = [0, 0];
  input$.pipe(match.run, tally.count('ticks'), tally.watch).subscribe((states) => {
    if (states.tick < tick) tally.work.rewinds++;
    if (states.current.players.length > Math.max(players, 1)) tally.work.visits++;
    [tick, players] = [states.tick, states.current.players.length];
  });
  match.entities$.pipe(tally.count('frames'), tally.watch).subscribe();
  match.event$.pipe(tally.count('events'), tally.watch).subscribe();
  loop.start();

  return {
    play() {
      const visit = input$.pipe(match.runAs(random.int(1, 7)), take(120), tally.watch);
      visit.subscribe();
      loop.tick$.pipe(take(1)).subscribe(() => match.rewind(random.int(1, 120)));
      clock.run({ fps: 60, duration: ROUND });
    },
    finish() {
      loop.dispose();
      return tally.close();
    },
  };
}

/** @type {import('../harness/scenarios.mjs').Scenario} */
export default { rounds: 3_600_000 / ROUND, quickRounds: 2, start };
