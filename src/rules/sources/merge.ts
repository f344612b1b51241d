import type { Observable, ObservableInput, ObservableInputTuple } from 'rxjs';
import { countedKind, refuseScheduler } from '../../internal/cells';
import { flatten } from '../flattening';
import { from, of } from './from';

/**
 * RxJS's `merge`, for rules: follows several streams at once. A number after the streams is the
 * most that are followed at a time.
 *
 *     a$              -a---a|
 *     b$              --b-----b|
 *     merge(a$, b$)   -ab--a--b|
 */
export function merge<Values extends readonly unknown[]>(
  ...sources: [...ObservableInputTuple<Values>]
): Observable<Values[number]>;
/** With a limit, further streams wait for their turn. */
export function merge<Values extends readonly unknown[]>(
  ...sources: [...ObservableInputTuple<Values>, concurrent: number]
): Observable<Values[number]>;
export function merge(...sources: (ObservableInput<unknown> | number)[]): Observable<unknown> {
  refuseScheduler('merge', sources);
  const concurrent = typeof sources.at(-1) === 'number' ? (sources.pop() as number) : Infinity;
  if (sources.length === 1) return from(sources[0] as ObservableInput<unknown>);
  return mergeAs('merge', sources as ObservableInput<unknown>[], concurrent);
}

/**
 * RxJS's `concat`, for rules: follows several streams, one after another. A load goes on with the
 * stream that was running, so this is how to write a script.
 *
 *     a$               -a-a|
 *     b$                   --b|
 *     concat(a$, b$)   -a-a--b|
 */
export function concat<Values extends readonly unknown[]>(
  ...sources: [...ObservableInputTuple<Values>]
): Observable<Values[number]> {
  refuseScheduler('concat', sources);
  return mergeAs('concat', sources, 1) as Observable<Values[number]>;
}

/** The values that are flattened are the streams' positions, which can be saved. */
function mergeAs(
  kind: string,
  sources: readonly ObservableInput<unknown>[],
  concurrent: number,
): Observable<unknown> {
  return of(...sources.keys()).pipe(
    flatten(countedKind(kind, sources), (position) => sources[position]!, concurrent),
  );
}
