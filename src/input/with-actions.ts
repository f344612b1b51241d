import { map, Observable, type OperatorFunction } from 'rxjs';
import { fail } from '../internal/check';
import type { Tick } from '../time';
import type { ActionState, Bindings } from './bindings';
import type { Actions } from './create-actions';
import { LiveActions } from './live-actions';

/**
 * Pairs each tick with what the player did in it. The ticks are those of the actions' timeline,
 * or of one below it. An error of the input is passed on.
 *
 *     Space                  -down-----------up-----
 *     ticks                  ------1-------2----3---
 *     withActions(actions)   ------pressed-held-released
 */
export function withActions<B extends Bindings<B>>(
  actions: Actions<B>,
): OperatorFunction<Tick, [Tick, ActionState<B>]> {
  if (!(actions instanceof LiveActions)) {
    fail('withActions', 'actions', 'what createActions returns', actions);
  }
  const end$ = actions.lifetime.stream<never>(() => undefined);
  const pair = (tick: Tick): [Tick, ActionState<B>] => [tick, (actions as Actions<B>).current];

  return (ticks) =>
    new Observable((subscriber) => {
      subscriber.add(end$.subscribe({ error: (error: unknown) => subscriber.error(error) }));
      return ticks.pipe(map(pair)).subscribe(subscriber);
    });
}
