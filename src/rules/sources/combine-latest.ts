import type { Observable, ObservableInput, ObservableInputTuple, ObservedValueOf } from 'rxjs';
import { branching, countedKind, refuseScheduler } from '../../internal/cells';
import { isPlainObject } from '../../internal/data';
import { fail } from '../../internal/validate';

/**
 * RxJS's `combineLatest`, for rules: emits the latest values of all the streams whenever one of
 * them emits. The values come as an array, or as an object if the streams were given as one.
 *
 *     a$                        -1-----2-----
 *     b$                        ---x------y--
 *     combineLatest([a$, b$])   ---1x--2x-2y-
 */
export function combineLatest<Values extends readonly unknown[]>(
  sources: readonly [...ObservableInputTuple<Values>],
): Observable<Values>;
/** As above, and emits what `project` makes of the values. */
export function combineLatest<Values extends readonly unknown[], Result>(
  sources: readonly [...ObservableInputTuple<Values>],
  project: (...values: Values) => Result,
): Observable<Result>;
/** As above, for streams by name. */
export function combineLatest<Sources extends Record<string, ObservableInput<unknown>>>(
  sources: Sources,
): Observable<{ [Key in keyof Sources]: ObservedValueOf<Sources[Key]> }>;
export function combineLatest(
  sources: object,
  project?: (...values: unknown[]) => unknown,
  ...extra: unknown[]
): Observable<unknown> {
  if (!Array.isArray(sources) && !isPlainObject(sources))
    fail('combineLatest', 'sources', 'an array or an object of streams', sources);
  refuseScheduler('combineLatest', [project, ...extra]);
  const keys = Object.keys(sources);
  const streams = Object.values(sources) as ObservableInput<unknown>[];
  const combine = (values: unknown[]): unknown => {
    if (project) return project(...values);
    return Array.isArray(sources)
      ? [...values]
      : Object.fromEntries(keys.map((key, i) => [key, values[i]]));
  };

  return branching(
    countedKind('combineLatest', streams),
    () => ({ ...noLatest(streams), active: streams.length }),
    (state, subscriber, branches) => {
      const inputs = branches(
        (position: number) => streams[position]!,
        (position) => ({
          next: (value) => {
            setLatest(state, position, value);
            if (!state.missing.length) subscriber.next(combine(state.values));
          },
          complete: () => {
            if (!--state.active) subscriber.complete();
          },
        }),
      );
      return () =>
        streams.length
          ? streams.forEach((_, position) => inputs.open(position))
          : subscriber.complete();
    },
  );
}

/** The latest value of each of several streams. */
export interface Latest {
  readonly values: unknown[];
  /** The positions of the streams that have not emitted yet. */
  missing: number[];
}

export function noLatest(streams: readonly unknown[]): Latest {
  return { values: streams.map(() => undefined), missing: [...streams.keys()] };
}

export function setLatest(latest: Latest, position: number, value: unknown): void {
  latest.values[position] = value;
  if (latest.missing.length) latest.missing = latest.missing.filter((other) => other !== position);
}
