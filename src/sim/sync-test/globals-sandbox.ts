import { runningHost } from '../../internal/cells';
import { override } from '../../internal/util';
import { createRandom, type Random } from '../../math/random';
import { trapSubjects } from '../rules';

/** A game's call of a sandboxed global, in the earliest tick that made such a call. */
export interface GlobalCall {
  readonly name: string;
  /** Which of the game's functions was running. */
  readonly hook: string;
  readonly tick: number;
  /** An error whose stack trace leads to the call. */
  readonly site: Error;
}

/** The functions whose results ECMAScript leaves to each engine. */
// prettier-ignore
const INEXACT_FUNCTIONS = [
  'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh',
  'atanh', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'cbrt', 'hypot',
] as const;
/**
 * Stands for the game's function in a call that its pipelines made, in a callback or a scope's
 * body.
 */
export const PIPELINE = 'a pipeline';
/** The game's functions whose arithmetic reaches the state. */
const STATE_HOOKS = ['create', 'step', 'entities', PIPELINE];

export const IMPURE_NAMES = ['Math.random', 'Date.now', 'new Date()', 'Date()', 'performance.now'];
/** 401 days, an hour, a minute, a second and a millisecond: every field of a date changes. */
const CLOCK_SKEW_MS = 401 * 86_400_000 + 3_661_001;
const NEARLY_ZERO = 2 ** -32;

/**
 * Replaces the globals that a game must not rely on, and records their calls. While the game's code
 * runs, `Math.random` and the clocks give the same answers in every run of a tick. A global that is
 * listed in `skewed` gives very different answers, which exposes any state that depends on it.
 */
export class GlobalsSandbox {
  skewed: readonly string[] = [];
  readonly impureCalls = new Map<string, GlobalCall>();
  readonly inexactCalls = new Map<string, GlobalCall>();
  #tick = 0;
  #runningHook: string | undefined;
  /** The count of readings and the generator restart with each tick and each of a game's functions. */
  #clockReadings = 0;
  #generator: Random | undefined;

  get tick(): number {
    return this.#tick;
  }

  /** The game's code that is running, if any. */
  get #hook(): string | undefined {
    return this.#runningHook ?? (runningHost() && PIPELINE);
  }

  /** Call it before each run of a tick, so that every run gets the same answers. */
  startTick(tick: number): void {
    this.#tick = tick;
    this.#clockReadings = 0;
    this.#generator = undefined;
  }

  /** Runs a test with the globals replaced. */
  runInstalled<T>(test: () => T): T {
    const restorers = [trapSubjects()];
    try {
      this.#install((owner, key, value) => restorers.push(override(owner, key, { value })));
      return test();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /**
   * Runs one of the game's functions. Outside these calls and the pipelines, the globals behave
   * normally.
   */
  runHook<T>(hook: string, call: () => T): T {
    this.#runningHook = hook;
    this.startTick(this.#tick);
    try {
      return call();
    } finally {
      this.#runningHook = undefined;
    }
  }

  #install(
    replace: <T extends object, K extends keyof T>(owner: T, key: K, value: T[K]) => void,
  ): void {
    const { random } = Math;
    const date = this.#fakeClock(Date.now.bind(Date));
    const uptime = this.#fakeClock(performance.now.bind(performance));
    const sandboxedDate = new Proxy(Date, {
      apply: (Real) => new Real(date('Date()')).toString(),
      construct: (Real, args, target) =>
        Reflect.construct(Real, args.length ? args : [date('new Date()')], target) as Date,
    });

    replace(Math, 'random', () => (this.#hook ? this.#nextRandom() : random()));
    replace(Date, 'now', () => date('Date.now'));
    replace(globalThis, 'Date', sandboxedDate);
    replace(performance, 'now', () => uptime('performance.now'));
    for (const key of INEXACT_FUNCTIONS) {
      const real: (...args: number[]) => number = Math[key];
      replace(Math, key, (...args: number[]) => {
        if (this.#hook && STATE_HOOKS.includes(this.#hook))
          this.#recordCall(this.inexactCalls, `Math.${key}`);
        return real(...args);
      });
    }
  }

  /** Creates a fake clock. The clock advances with each reading, so that a busy-wait on it ends. */
  #fakeClock(now: () => number): (name: string) => number {
    const start = now();
    return (name) => {
      if (!this.#hook) return now();
      this.#recordCall(this.impureCalls, name);
      return (
        start + ++this.#clockReadings * (this.skewed.includes(name) ? CLOCK_SKEW_MS + 1 : 1) - 1
      );
    };
  }

  /**
   * The fake `Math.random`. The first value is extreme, to take a rare branch. Later values vary,
   * so that a retry loop ends.
   */
  #nextRandom(): number {
    this.#recordCall(this.impureCalls, 'Math.random');
    const value = Math.max(this.#generator?.float() ?? 0, NEARLY_ZERO);
    this.#generator ??= createRandom(this.tick);
    return this.skewed.includes('Math.random') ? 1 - value : value;
  }

  #recordCall(calls: Map<string, GlobalCall>, name: string): void {
    if (this.tick >= (calls.get(name)?.tick ?? Infinity)) return;
    const site = new Error(`${name} was called here`);
    calls.set(name, { name, hook: this.#hook!, tick: this.tick, site });
  }
}
