import type { GameEvent } from '../definition';
import { compareOutcomes, type Outcome, SyncRun, type Trial } from './checked-runner';
import { IMPURE_NAMES } from './globals-sandbox';
import { repeatRest, type Rest } from './idle-pass';
import { type Conflict, impureFault, outsideFault, type Storage, SyncError } from './sync-error';

/** Creates the game twice, the second time with chance and the clocks skewed. */
export function checkCreate<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
): void {
  const create = (): Outcome => SyncRun.with(trial, (_, start) => start);
  const expected = create();
  const conflict = repeat(trial, IMPURE_NAMES, expected, create);
  if (conflict)
    throw blame(trial, 0, conflict, 'plain', (skewed) => repeat(trial, skewed, expected, create));
}

/**
 * Plays with a rollback after every tick. Each tick must come out as it did before, though chance
 * and the clocks are skewed.
 *
 * @param onTick - Gets the outcome of each tick's first run, from tick 0.
 * @returns The last of them.
 */
export function playWithRollbacks<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
  onTick?: (outcome: Outcome) => void,
): Outcome {
  return SyncRun.with(trial, (run, start) => {
    let outcome = start;
    onTick?.(start);
    run.takeViews();
    for (let tick = 1; tick <= trial.inputs.length; tick++) {
      outcome = run.step();
      onTick?.(outcome);
      run.takeViews();
      rollBack(trial, run, Math.max(tick - trial.depth, 0), tick);
    }
    run.requireUnchanged();
    return outcome;
  });
}

/**
 * Plays without a rollback, and must match the run that had them. What `save` leaves out is lost in
 * every tick of that run alike, so only this one can miss it. Then it goes back to tick 0 for
 * the same inputs, and again for those at rest, with whatever the game still holds outside.
 */
export function playStraight<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
  digests: readonly number[],
  rest: Rest,
): void {
  const odd = SyncRun.with(trial, (run, start) => {
    const play = (): { tick: number; outcome: Outcome; storage: Storage } | undefined => {
      let tick = 0;
      let outcome = start;
      for (; outcome.digest === digests[tick] && tick < trial.inputs.length; tick++) {
        outcome = run.stepAgain();
      }
      run.requireUnchanged();
      return outcome.digest === digests[tick] ? undefined : { tick, outcome, storage: run.storage };
    };
    const fresh = play();
    if (fresh) return fresh;
    run.restart(trial.inputs);
    const rewound = play();
    if (!rewound) repeatRest(run, rest);
    return rewound;
  });
  if (!odd) return;
  // To keep every state would take too much memory, so the one that is needed is made again.
  const other = playWithRollbacks({ ...trial, inputs: trial.inputs.slice(0, odd.tick) });
  throw outsideFault(odd.tick, compareOutcomes(odd.outcome, other), odd.storage);
}

function rollBack<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
  run: SyncRun<State, Input, Event>,
  from: number,
  to: number,
): void {
  // The live state came from the snapshot before this one, and may have changed that.
  // Later ones are checked as they are replaced.
  run.requireUnchanged([from - 1, from]);
  for (let tick = from + 1; tick <= to; tick++) {
    const expected = run.outcomeAt(tick);
    const step = (): Outcome => run.step();
    const reload = (): Outcome => run.stepFrom(tick - 1);
    const conflict = repeat(trial, IMPURE_NAMES, expected, tick === from + 1 ? reload : step);
    if (!conflict) continue;
    run.requireUnchanged();
    throw blame(trial, tick, conflict, run.storage, (skewed) =>
      repeat(trial, skewed, expected, reload),
    );
  }
}

/** Runs a tick that has run before, with some of the watched functions skewed. */
function repeat<State, Input, Event extends GameEvent>(
  { watch }: Trial<State, Input, Event>,
  skewed: readonly string[],
  expected: Outcome,
  play: () => Outcome,
): Conflict | undefined {
  watch.skewed = skewed;
  try {
    return compareOutcomes(expected, play());
  } catch (error) {
    if (!(error instanceof SyncError)) return { path: undefined, error };
    if (error.fault === 'mutation') throw error;
    return { path: error.path, error };
  } finally {
    watch.skewed = [];
  }
}

/** A watched function is the cause if the tick repeats while it does, and not when it alone differs. */
function blame<State, Input, Event extends GameEvent>(
  { watch }: Trial<State, Input, Event>,
  tick: number,
  conflict: Conflict,
  storage: Storage,
  retry: (skewed: readonly string[]) => Conflict | undefined,
): SyncError {
  const unskewed = watch.impure.size ? retry([]) : conflict;
  if (!unskewed) {
    for (const call of watch.impure.values()) {
      const effect = retry([call.name]);
      if (effect) return impureFault(tick, effect, call);
    }
  }
  return outsideFault(tick, unskewed ?? conflict, storage);
}
