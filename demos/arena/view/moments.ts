import { defer, ignoreElements, map, merge, type Observable, tap } from 'rxjs';
import type { EventReport, Match, TickStates } from 'tickstream/sim';
import type { ArenaEvent, State } from '../rules/state';

/** The arena under any driver. */
export type ArenaMatch = Match<State, ArenaEvent, unknown, unknown>;

/** An event that is on show. */
export interface Effect {
  readonly event: ArenaEvent;
  /** From 0 up to 1. */
  readonly progress: number;
}

export interface Moment {
  readonly state: State;
  readonly effects: readonly Effect[];
}

/** In ticks. */
const LIFETIMES = { shot: 12, hit: 18, death: 50, spawn: 30, win: 180 };
/** An event is kept for this many ticks, long after it has faded, in case of a rewind. */
const MEMORY = 600;

/**
 * What there is to show after each tick. An effect starts when its event is predicted, and goes if
 * that is cancelled. Its clock is the match's tick, so it slows down, stops and rewinds with it.
 * A `late` event, such as one from before a reload or a seek, has missed its moment and gets none.
 */
export function momentsOf(match: Pick<ArenaMatch, 'event$' | 'state$'>): Observable<Moment> {
  return defer(() => {
    let known: { readonly event: ArenaEvent; readonly start?: number }[] = [];

    const hear = ({ status, event, late }: EventReport<ArenaEvent>): void => {
      if (status === 'predicted' && !late) known.push({ event });
      if (status === 'cancelled') {
        known = known.filter(
          ({ event: { type, key } }) => type !== event.type || key !== event.key,
        );
      }
    };
    const toMoment = ({ tick, current }: TickStates<State>): Moment => {
      // It starts now, and not at the report's tick: news from a network would have faded by now.
      const recent = known
        .map(({ event, start = tick }) => ({ event, start }))
        .filter(({ start }) => start <= tick && start > tick - MEMORY);
      known = recent;
      const effects = recent
        .map(({ event, start }) => ({ event, progress: (tick - start) / LIFETIMES[event.type] }))
        .filter(({ progress }) => progress < 1);
      return { state: current, effects };
    };
    return merge(match.event$.pipe(tap(hear), ignoreElements()), match.state$.pipe(map(toMoment)));
  });
}
