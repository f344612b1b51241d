import { distinctUntilChanged, map, merge, type Observable, scan, share } from 'rxjs';
import { button, type ControlEvent, createActions, type Loop, withActions } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { traced } from 'tickstream/devtools';
import { defineSimulation, field, inputLayout, simulate } from 'tickstream/sim';

export const HISTORY_TICKS = 200;

/** A runner who goes one step in each tick, and drops a coin with each jump. */
export const runnerRules = defineSimulation({
  id: 'runner',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ jump: field.pressed() }),
  create: () => {
    const coins = createTable(createHeap(), { capacity: 6000, columns: { x: 'f32' } });
    for (let i = 0; i < 5000; i++) coins.add({ x: -i });
    return { x: 0, luck: 0, score: { jumps: 0 }, coins };
  },
  step(state, [seat], { emit, random }) {
    state.x++;
    if (!seat!.input.jump) return state;
    state.luck = random.int(1, 1000);
    state.coins.add({ x: state.x });
    emit({ type: 'jump', key: ++state.score.jumps });
    return state;
  },
});

export function startRunner(loop: Loop, input: Observable<ControlEvent>) {
  const actions = createActions(loop, { jump: button(['Space']) }, { input });
  const match = simulate(runnerRules, { loop, historyTicks: HISTORY_TICKS, record: true });
  const state$ = loop.ticks({ name: 'controls', phase: 'input' }).pipe(
    withActions(actions),
    map(([, { jump }]) => ({ jump: jump.pressed })),
    match.run,
    map(({ current }) => current),
    share(),
  );
  // Both remember what they have seen, so a look that a recording lacked would show in them.
  const output$ = merge(
    state$.pipe(
      map(({ score }) => score.jumps),
      distinctUntilChanged(),
      traced(loop, 'jumps'),
    ),
    state$.pipe(
      scan((sum, { x, luck }) => sum + x + luck, 0),
      traced(loop, 'sum'),
    ),
  );
  return { match, state$, output$ };
}

export function createGame(loop: Loop, input: Observable<ControlEvent>): Observable<number> {
  return startRunner(loop, input).output$;
}
