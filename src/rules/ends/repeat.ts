import { EMPTY, type MonoTypeOperatorFunction, type RepeatConfig } from 'rxjs';
import { branching, runningHost } from '../../internal/cells';
import { requireKnownOptions } from '../../internal/validate';
import { timer } from '../time';
import { trackOpening } from './opening';

/**
 * RxJS's `repeat`, for rules: subscribes to the source again each time that it completes. In a
 * match, give a `delay` as a function, such as `() => timer(500, game.scheduler)`. A number would
 * count wall time.
 *
 *     source      -1-2|
 *     repeat(2)   -1-2-1-2|
 *
 * @param config - How many times the source runs in all, alone or with a `delay`. By default, for ever.
 */
export function repeat<T>(config?: number | RepeatConfig): MonoTypeOperatorFunction<T> {
  if (typeof config === 'object') requireKnownOptions('repeat', config, ['count', 'delay']);
  const { count = Infinity, delay } = typeof config === 'object' ? config : { count: config };
  if (count <= 0) return () => EMPTY;
  return (source) =>
    branching(
      'repeat',
      () => ({ runs: 0 }),
      (state, subscriber, branches) => {
        if (typeof delay === 'number') {
          runningHost()?.refuse(
            `repeat: a number as the delay would count wall time. Give delay: () => timer(${delay}, game.scheduler)`,
          );
        }
        const pause = branches(
          (runs: number) => (typeof delay === 'function' ? delay(runs) : timer(delay!)),
          {
            next: () => {
              pause.close();
              run();
            },
          },
        );
        const main = branches(() => source, {
          complete: () => (++state.runs < count ? afterOpening(again) : subscriber.complete()),
        });
        const [run, afterOpening] = trackOpening(main);
        const again = (): void => {
          main.close();
          if (delay === undefined) run();
          else pause.open(state.runs);
        };
        return run;
      },
    );
}
