import { concatWith, type MonoTypeOperatorFunction, Observable, takeUntil } from 'rxjs';
import { cellStream } from '../internal/cells';
import { fail } from '../internal/validate';
import { afterCancellation } from '../loop/core';
import type { StateMachine } from './state-machine';

/**
 * Scopes a pipeline to a state, or to any of several: the pipeline completes when the machine
 * leaves them, or at once if the machine is elsewhere. To start again on each entry, use `during`.
 *
 *     state                p-------m---p---
 *     source               --a--b----c---d-
 *     whileIn(game, 'p')   --a--b--|
 */
export function whileIn<T, State extends string>(
  machine: StateMachine<State>,
  states: NoInfer<State> | readonly NoInfer<State>[],
): MonoTypeOperatorFunction<T> {
  if (typeof machine?.leaving !== 'function')
    fail('whileIn', 'machine', 'a state machine', machine);
  // A disposal stops the source at once, but the completion waits for the other guards.
  const end$ = new Observable<never>((subscriber) =>
    afterCancellation(() => subscriber.complete()),
  );
  const leaving$ = machine.leaving(states);
  return (source) =>
    cellStream('whileIn', (subscriber, cell) => {
      cell.subscribe(source.pipe(takeUntil(leaving$), concatWith(end$)), subscriber);
    });
}
