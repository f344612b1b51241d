import { map, Observable, type OperatorFunction } from 'rxjs';
import { fail } from '../../internal/validate';
import type { Tick } from '../../time/frames';
import type { ActionState, Bindings, ButtonState } from './bindings';
import type { Actions } from './create-actions';
import { LiveActions } from './live-actions';

/**
 * Pairs each tick with what the player did in it. The ticks are those of the actions' timeline,
 * or of one below it; others are an error. An error of the input is passed on.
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
      subscriber.add(end$.subscribe({ error: (error: unknown) => subscriber.error(error) }));
      return ticks.pipe(map(pair)).subscribe(subscriber);
    });
}

/**
 * A reader on a paused child misses ticks. It must still hear that a button it saw held is up, and
 * must not hear the release of a button that it never saw down, such as the one that closed a menu.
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
