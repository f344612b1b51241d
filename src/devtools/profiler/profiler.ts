import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import {
  requireFunction,
  requireKnownOptions,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import { type Loop, requireLoop } from '../../loop/core';
import { readNow, type TimingOptions } from '../stats';
import { type ProfileRow, textTable } from './profile-entry';
import { type OpenScope, ScopeStack, type Span } from './scope-stack';
import { SpanLog, traceFile } from './span-log';
import { UserTiming } from './user-timing';

declare global {
  // Declared so that these types compile without TypeScript's `esnext.disposable` library.
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** A timing in progress. Ending a scope also ends any scope that was left open inside it. */
export interface Scope {
  end(): void;
  [Symbol.dispose](): void;
}

export interface ProfilerOptions extends TimingOptions {
  /** Whether each run is also a User Timing measure, for browsers' own profilers. Off by default. */
  userTiming?: boolean;
}

/** Times every slot of a loop, and whatever else you wrap. All timing is of synchronous work. */
export interface Profiler {
  /** Times `body`, and returns its result. The scope closes if it throws. */
  scope<T>(name: string, body: () => T): T;
  /**
   * Opens a scope, for `using`.
   *
   * @example
   * using _ = profiler.scope('pathfinding');
   */
  scope(name: string): Scope;
  /**
   * An operator that passes each value on, and times the work that the value causes downstream.
   *
   *     source                     -a--b-|
   *     profiler.measure('draw')   -a--b-|    (2 runs of 'draw')
   */
  measure<T>(name: string): MonoTypeOperatorFunction<T>;
  /** One row for each name, the largest total first. */
  rows(): ProfileRow[];
  /** The rows as aligned text. */
  table(): string;
  /** The latest 50,000 runs as Trace Event JSON, for Chrome's Performance panel and Perfetto. */
  trace(): string;
  /** Forgets all timings so far. */
  reset(): void;
  /** Stops timing, as the loop's disposal does. The results stay readable. */
  dispose(): void;
}

const MAX_SPANS = 50_000;

/**
 * Starts timing a loop. Slots appear under their names, unnamed ones under their phase's, and each
 * tick's timers together as 'timers'. A slot inside a match's rules appears as 'simulation/' and
 * its name.
 *
 * @example
 * const profiler = createProfiler(loop);
 * setTimeout(() => console.log(profiler.table()), 5000);
 */
export function createProfiler(loop: Loop, options: ProfilerOptions = {}): Profiler {
  const runner = requireLoop('createProfiler', loop);
  requireKnownOptions('createProfiler', options, ['now', 'userTiming']);
  const now = readNow('createProfiler', options);
  const { userTiming = false } = options;
  requireOneOf('createProfiler', 'userTiming', userTiming, [true, false]);

  const spans = new SpanLog(MAX_SPANS);
  const measures = userTiming ? new UserTiming() : undefined;
  let isEnabled = true;
  const keep = (span: Span): void => {
    spans.add(span);
    if (isEnabled) measures?.add(span);
  };
  const scopes = new ScopeStack(now, keep);

  let slot: OpenScope;
  let system: OpenScope;
  let frameStart = NaN;
  const stopListening = runner.observers.add({
    frameStarted: () => {
      scopes.dropUnended();
      frameStart = now();
    },
    slotStarted: (name, stage) => isEnabled && (slot = scopes.open(name ?? stage, stage)),
    slotEnded: () => slot && scopes.close(slot),
    systemStarted: (name, stage) => (system = scopes.open(`simulation/${name ?? stage}`, stage)),
    systemEnded: () => scopes.close(system),
    frameEnded: () => {
      const duration = now() - frameStart;
      if (duration >= 0) keep({ name: 'frame', category: 'frame', start: frameStart, duration });
    },
  });
  const stop = (): void => {
    isEnabled = false;
    stopListening();
    measures?.clear();
  };
  const watch = loop.disposed$.subscribe(stop);

  const open = (name: string, isManual = false): (() => void) => {
    const opened = isEnabled && scopes.open(name, 'scope', isManual);
    return () => {
      if (opened) scopes.close(opened);
    };
  };
  const time = <T>(name: string, body: () => T): T => {
    const end = open(name);
    try {
      return body();
    } finally {
      end();
    }
  };

  function scope<T>(name: string, body: () => T): T;
  function scope(name: string): Scope;
  function scope<T>(name: string, body?: () => T): T | Scope {
    requireString('scope', 'name', name);
    if (body === undefined) return toScope(open(name, true));
    requireFunction('scope', 'body', body);
    return time(name, body);
  }

  return {
    scope,
    measure<T>(name: string): MonoTypeOperatorFunction<T> {
      requireString('measure', 'name', name);
      return (source) =>
        new Observable((subscriber) =>
          source.subscribe({
            next: (value) => time(name, () => subscriber.next(value)),
            error: (error: unknown) => subscriber.error(error),
            complete: () => subscriber.complete(),
          }),
        );
    },
    rows: () => scopes.rows(),
    table: () => textTable(scopes.rows()),
    trace: () => traceFile(spans.toArray()),
    reset(): void {
      scopes.clear();
      spans.clear();
      measures?.clear();
    },
    dispose(): void {
      watch.unsubscribe();
      stop();
    },
  };
}

function toScope(end: () => void): Scope {
  // Where the language has no `using` yet, compilers look for this registered symbol.
  const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');
  return { end, [dispose]: end } as Scope;
}
