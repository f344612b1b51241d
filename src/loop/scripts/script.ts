import { isObservable, type Observable } from 'rxjs';
import { branching, noState } from '../../internal/cells';
import { fail, requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../core';
import { requireKnownSlot, type Slot, type TickPhase, tickSlot } from '../schedule';
import { StepRunner } from './step-runner';
import { createSteps, type ScriptSteps } from './steps';

/**
 * A cutscene or an attack pattern. `build` gets the steps, and joins them with `concat`, `race`,
 * `merge` and `repeat`. Every step runs in the script's one slot, and counts from the exact end of
 * the step before it. The script emits what the built stream emits, and completes with it.
 *
 *     ticks' times                          10   20   30   40   50
 *     concat(wait(15), act(a), wait(25))         a         |
 *
 * The timeline's disposal cancels the script: it is unsubscribed, and never completes.
 *
 * @param slot - The script's place in the tick. Its name is 'script' by default.
 * @param build - Called for each subscription. In a match's rules it is a scope.
 *
 * @example
 * script(level, { name: 'boss' }, ({ wait, until, tween, act }) =>
 *   concat(
 *     until(() => isNear(hero, boss)),
 *     tween({ from: 0, to: 4, duration: 300 }, (y) => (boss.y = y)),
 *     act(slam),
 *     wait(500),
 *   ).pipe(repeat()),
 * ).subscribe();
 */
export function script<T>(
  time: TimeSource,
  slot: Slot<TickPhase>,
  build: (steps: ScriptSteps) => Observable<T>,
): Observable<T> {
  const node = requireTimeSource('script', time);
  requireKnownSlot('script', slot);
  requireFunction('script', 'build', build);
  const place = tickSlot('script', slot);

  return branching<T, object>('script', noState, (_state, subscriber, branches) => {
    const runner = new StepRunner(node, place, subscriber);
    const cancel = (): void => subscriber.unsubscribe();
    const buildBody = (): Observable<T> => {
      const body = build(createSteps(runner));
      return isObservable(body) ? body : fail('script', "build's result", 'an Observable', body);
    };

    const disposal = branches(() => node.disposals('cancel'), { next: cancel });
    const ticks = branches(() => node.ticks(place), { next: () => runner.runSlot() });
    // An earlier listener to the disposal may end a stream that the body is waiting for.
    const body = branches(buildBody, {
      next: (value) => (node.lifetime.closeReason ? cancel() : subscriber.next(value)),
      complete: () => (node.lifetime.closeReason ? cancel() : subscriber.complete()),
    });
    return () => {
      for (const part of [disposal, ticks, body]) if (!subscriber.closed) part.open();
    };
  });
}
