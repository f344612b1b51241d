import { isPlainObject } from '../../internal/data';
import { type CellList, isCellList } from './cell-list';
import type { Forecast } from './forecast';
import type { SavedTimeline } from './rules-timeline';

/** Everything that a match's pipelines hold between two ticks, as plain data. Never changed. */
export interface SavedRules {
  readonly nextOrder: number;
  /** The live timelines, parents first. */
  readonly timelines: readonly unknown[];
  /** The cells of the definition's `shared` and `rules`. Null for what is not to run. */
  readonly shared: CellList | null;
  readonly rules: CellList | null;
  /** The cells of `seatRules`, by seat. Null for a seat whose rules are not to run. */
  readonly seats: readonly (CellList | null)[];
  /** The events that the rules emitted at tick 0, which are reported with tick 1. */
  readonly earlyEvents: unknown;
  /** Only in what `saveSeat` gives: by timeline, what the effects will do whose cells are left out. */
  readonly forecasts?: readonly (Forecast | null)[];
}

export type SavedTimelineEntry = [parent: number, name: string, timeline: SavedTimeline];

/** Checks the shape of saved rules that came from a file or another machine. */
export function readSavedRules(data: unknown, seats: number): SavedRules {
  const saved = (isPlainObject(data) ? data : {}) as Partial<SavedRules>;
  const lists = Array.isArray(saved.seats) &&
    saved.seats.length === seats && [saved.shared, saved.rules, ...saved.seats];
  const isWhole =
    Number.isSafeInteger(saved.nextOrder) &&
    Array.isArray(saved.timelines) &&
    Array.isArray(saved.earlyEvents) &&
    saved.forecasts === undefined;
  if (!isWhole || !lists || !lists.every((list) => list === null || isCellList(list))) {
    throw new TypeError('the saved rules are damaged');
  }
  return saved as SavedRules;
}
