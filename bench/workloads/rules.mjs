import * as rx from 'rxjs';
import { createLoop } from 'tickstream';
import * as rules from 'tickstream/rules';
import { createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';

const HZ = 60;
/** Each pipeline has five stateful operators. */
export const PIPELINES = 40;
/** A pipeline starts a new inner stream this often, so eight ticks change a tenth of the branches. */
const SWITCH_TICKS = 80;

/**
 * The same pipelines from either set of operators. Each folds its values into its own total.
 *
 * @param {typeof rx | typeof rules} operators
 * @param {import('tickstream').TimeSource} time
 * @param {() => number[]} totals
 * @param {number} count
 */
function createPipelines(operators, time, totals, count) {
  const { distinctUntilChanged, merge, pairwise, scan, switchMap, take, tap, timer } = operators;
  const step = 1000 / HZ;
  const pipelines = Array.from({ length: count }, (_, id) =>
    timer((0.5 + ((2 * id) % SWITCH_TICKS)) * step, SWITCH_TICKS * step, time.scheduler).pipe(
      switchMap((round) =>
        time.tick$.pipe(
          take(2 * SWITCH_TICKS),
          scan((x, { index }) => (x * 31 + index + round + id) % 1000, 0),
        ),
      ),
      distinctUntilChanged(),
      pairwise(),
      tap(([from, to]) => (totals()[id] = (totals()[id] * 7 + to - from) % 1_000_003)),
    ),
  );
  return merge(...pipelines);
}

/** RxJS's own operators on a plain loop. Each call runs a new game for that many ticks. */
export const onPlainLoop =
  (ticks, count = PIPELINES) =>
  () => {
    const loop = createLoop({ hz: HZ, clock: rx.NEVER });
    const totals = Array(count).fill(0);
    createPipelines(rx, loop, () => totals, count).subscribe();
    loop.advance(ticks);
    loop.dispose();
    return totals;
  };

function startRunner(count) {
  return createRunner(
    defineSimulation({
      id: 'pipelines',
      version: 1,
      hz: HZ,
      seats: 1,
      input: inputLayout({ fire: field.held() }),
      create: () => Array(count).fill(0),
      rules: (game) => createPipelines(rules, game, () => game.state, count),
    }),
  );
}

/** The operators of `tickstream/rules` in a simulation, with no saves. */
export const inSimulation =
  (ticks, count = PIPELINES) =>
  () => {
    const runner = startRunner(count);
    for (let tick = 0; tick < ticks; tick++) runner.step();
    return runner.state;
  };

/** A game that has every pipeline running, and that is `depth` ticks past a saved tick. */
export function createRollback(depth) {
  const runner = startRunner(PIPELINES);
  for (let tick = 0; tick < SWITCH_TICKS; tick++) runner.step();
  const saved = runner.save();
  for (let tick = 0; tick < depth; tick++) runner.step();
  return {
    expected: runner.state,
    /** Loads the saved tick, and runs and saves each tick after it again. */
    rollBack: () => {
      runner.load(saved);
      for (let tick = 0; tick < depth; tick++) {
        runner.step();
        runner.save();
      }
      return runner.state;
    },
  };
}
