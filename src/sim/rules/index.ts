// Runs rules that are written as pipelines, and saves and loads them. Start at rules-runner.ts.
//
// Every stateful subscription has a cell, and a cell owns the cells of what it subscribes to:
//
//     game.input$(0).pipe(throttleTime(…), exhaustMap(() => game.tick$.pipe(takeUntil(timer(…)))))
//
//     seatRules(0) ─ exhaustMap ┬ branch ─ throttleTime ┬ branch ─ input$
//                               │                       └ branch ─ timer
//                               └ branch ─ takeUntil ┬ timer
//                                                    └ ticks
//
// A save writes that tree as plain data. A load runs the rules' code again on new timelines, and
// each subscription finds its saved cell by position. The old tree is dropped, so no teardown runs.

export {
  type CellList,
  childrenOf,
  dataAt,
  describeCell,
  hasEnded,
  kindAt,
  withholdCells,
} from './cell-list';
export { loadValue, saveValue } from './cell-values';
export type { Forecast } from './forecast';
export { hasRules, RulesRunner } from './rules-runner';
export { readSavedRules, type SavedRules, type SavedTimelineEntry } from './saved-rules';
export { trapSubjects } from './traps';
