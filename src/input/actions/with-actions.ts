import { map, noop, Observable, type OperatorFunction } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { fail } from '../../internal/validate';
import type { Tick } from '../../time/frames';
import type { Actions } from './actions';
import type { ActionState, Bindings, ButtonState } from './bindings';
import { LiveActions } from './live-actions';

/**
 * Pairs each tick with the state of the actions in that tick. The ticks must come from the actions'
 * timeline or from one below it, and any others are an error. An error of the input is passed on.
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
  const live = actions as LiveActions<B>;

  return (ticks) =>
    new Observable((subscriber) => {
      let seen: ActionState<B> | undefined;
      const pair = (tick: Tick): [Tick, ActionState<B>] => {
        seen = matchReleases(seen, live.forTick());
        return [tick, seen];
      };
      subscribeFor(subscriber, end$, noop, noop);
      return ticks.pipe(map(pair)).subscribe(subscriber);
    });
}

/**
 * Corrects the releases for a reader on a paused child, which misses ticks. The reader must get the
 * release of a button that it saw held. It must not get the release of a button that it never saw
 * down, such as the one that closed a menu.
 */
function matchReleases<State extends object>(seen: State | undefined, state: State): State {
  for (const [name, before] of Object.entries(seen ?? {}) as [keyof State, ButtonState][]) {
    const now = state[name] as ButtonState;
    const isMissed = before.held && !now.held && !now.released;
    const isUnmatched = now.released && !before.held && !now.pressed;
    if (isMissed || isUnmatched) state = { ...state, [name]: { ...now, released: isMissed } };
  }
  return state;
}
