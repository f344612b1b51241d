import { isObservable, type Observable } from 'rxjs';
import { cellStream, requireOwner } from '../../internal/cells';
import type { Easing } from '../../internal/util';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { Lerp } from '../../time/operators';
import { tweenCurve } from '../timers';
import type { RunningStep, StepBehaviour, StepRunner } from './step-runner';

/**
 * What a script's `tween` moves. `from`, `to` and `duration` may be functions, which are called
 * once, as the step begins. In a match their results are saved, and so must be plain data.
 */
export interface TweenStepOptions<T> {
  from: T | (() => T);
  to: T | (() => T);
  /** How long the tween takes, in milliseconds of the script's time. */
  duration: number | (() => number);
  /** The easing; `linear` by default. */
  easing?: Easing;
  /** Blends `from` and `to`. Required unless they are numbers. */
  lerp?: Lerp<T>;
}

/**
 * The steps of one script. A step is a stream that emits nothing, and completes when it is over. It
 * can be used any number of times. A pattern that several scripts share is a function of these.
 *
 * @example
 * const blink = ({ act, wait }: ScriptSteps) => concat(act(hide), wait(80), act(show), wait(80));
 */
export interface ScriptSteps {
  /** Waits for some milliseconds. A function is called once, as the step begins. */
  readonly wait: (duration: number | (() => number)) => Observable<never>;
  /**
   * Waits until a condition holds, and takes no time if it holds already. The condition is asked at
   * least once in each tick, so it should only read.
   */
  readonly until: (condition: () => boolean) => Observable<never>;
  /** Calls `update` with `from`, with a value whenever time has moved, and with exactly `to`. */
  readonly tween: {
    (options: TweenStepOptions<number>, update: (value: number) => void): Observable<never>;
    <T>(
      options: TweenStepOptions<T> & { lerp: Lerp<T> },
      update: (value: T) => void,
    ): Observable<never>;
  };
  /** Does something, and takes no time. It is an error to return a stream, which would never run. */
  readonly act: (action: () => void) => Observable<never>;
}

export function createSteps(runner: StepRunner): ScriptSteps {
  return {
    wait: (duration) => {
      if (!isLate(duration)) requireNonNegative('wait', 'duration', duration);
      return step(runner, 'wait', { duration }, (settled) => {
        requireNonNegative('wait', 'duration', settled.duration);
        return settled;
      });
    },

    until: (condition) => {
      requireFunction('until', 'condition', condition);
      return step(runner, 'until', {}, () => ({ duration: Infinity, isDone: condition }));
    },

    tween: <T>(options: TweenStepOptions<T>, update: (value: T) => void) => {
      requireKnownOptions('tween', options, ['from', 'to', 'duration', 'easing', 'lerp']);
      requireFunction('tween', 'update', update);
      const { from, to, duration, easing, lerp } = options;
      // Checks all that is known by now. A 0 stands for each value that comes later.
      const known = <Value>(value: Late<Value>): Value => (isLate(value) ? (0 as Value) : value);
      tweenCurve({ from: known(from), to: known(to), duration: known(duration), easing, lerp });
      type Settled = { from: T; to: T; duration: number };
      return step<Settled>(runner, 'tween', { from, to, duration }, (settled) => {
        const valueAt = tweenCurve({ ...settled, easing, lerp });
        return { duration: settled.duration, update: (elapsed) => update(valueAt(elapsed)) };
      });
    },

    act: (action) => {
      requireFunction('act', 'action', action);
      // The action runs only as the step ends, so the loser of a race never runs it.
      const isDone = (): boolean => {
        if (isObservable(action())) {
          throw new TypeError(
            'act: the action returned a stream, which nothing subscribes to. Put the stream itself among the steps, or in defer',
          );
        }
        return true;
      };
      return step(runner, 'act', {}, () => ({ duration: Infinity, isDone }));
    },
  };
}

/** A value, or a function that gives it as the step begins. */
type Late<T> = T | (() => T);

function isLate<T>(value: Late<T>): value is () => T {
  return typeof value === 'function';
}

/** `results` are those of the step's late arguments, or null if the step has not begun. */
type SavedStep = readonly [rank: number, start: number, elapsed: number, results: object | null];

/**
 * A step's stream.
 *
 * @param behave - Makes the step's behaviour from its settled arguments. A load calls it again.
 */
function step<Args extends object>(
  runner: StepRunner,
  kind: string,
  args: { readonly [Name in keyof Args]: Late<Args[Name]> },
  behave: (settled: Args) => StepBehaviour,
): Observable<never> {
  const { node } = runner;
  const late = Object.entries<unknown>(args).filter(([, value]) => isLate(value));

  return cellStream(kind, (subscriber, cell) => {
    requireOwner(node.group.host, kind);
    const saved = cell.track((): SavedStep => [
      runner.rankOf(running),
      running.start,
      running.elapsed,
      results,
    ]);
    let results: object | null = saved?.[3] ?? null;
    const begin = (): StepBehaviour => {
      results ??= Object.fromEntries(late.map(([name, read]) => [name, (read as () => unknown)()]));
      return behave({ ...args, ...results } as Args);
    };
    const running: RunningStep = {
      subscriber,
      start: saved?.[1] ?? node.scheduler.origin(),
      begin,
      behaviour: results ? begin() : undefined,
      elapsed: saved?.[2] ?? 0,
      savedRank: saved?.[0],
    };
    runner.add(running);
  });
}
