import { override } from '../../internal/util';
import { createRandom, type Random } from '../../math/random';

/** A game's call of a watched function, in the earliest tick that had one. */
export interface Sighting {
  readonly name: string;
  /** Which of the game's functions was running. */
  readonly hook: string;
  readonly tick: number;
  /** Its stack leads to the call. */
  readonly site: Error;
}

/** The functions whose results ECMAScript leaves to each engine. */
// prettier-ignore
const INEXACT = [
  'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh',
  'atanh', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'cbrt', 'hypot',
] as const;
/** The game's functions whose arithmetic reaches the state. */
const RULES = ['create', 'step', 'entities'];

export const IMPURE_NAMES = ['Math.random', 'Date.now', 'new Date()', 'Date()', 'performance.now'];
/** 401 days, an hour, a minute, a second and a millisecond: every field of a date changes. */
const LEAP = 401 * 86_400_000 + 3_661_001;
const NEARLY_ZERO = 2 ** -32;

/**
 * Stands in for the globals that a game must not rely on. While its code runs, chance and the clocks
 * give the same answers in every run of a tick, or, if they are `skewed`, answers far from those.
 */
export class Watch {
  tick = 0;
  skewed: readonly string[] = [];
  readonly impure = new Map<string, Sighting>();
  readonly inexact = new Map<string, Sighting>();
  #hook: string | undefined;
  /** These two start again with each call of the game's. */
  #readings = 0;
  #dice: Random | undefined;

  /** Runs a test with the globals replaced. */
  over<T>(test: () => T): T {
    const restorers: (() => void)[] = [];
    try {
      this.#install((owner, key, value) => restorers.push(override(owner, key, { value })));
      return test();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** Runs one of the game's functions. Outside these calls, the globals behave as ever. */
  during<T>(hook: string, call: () => T): T {
    this.#hook = hook;
    this.#readings = 0;
    this.#dice = undefined;
    try {
      return call();
    } finally {
      this.#hook = undefined;
    }
  }

  #install(
    put: <T extends object, K extends keyof T>(owner: T, key: K, value: T[K]) => void,
  ): void {
    const { random } = Math;
    const date = this.#clock(Date.now.bind(Date));
    const uptime = this.#clock(performance.now.bind(performance));
    const watchedDate = new Proxy(Date, {
      apply: (Real) => new Real(date('Date()')).toString(),
      construct: (Real, args, target) =>
        Reflect.construct(Real, args.length ? args : [date('new Date()')], target) as Date,
    });

    put(Math, 'random', () => (this.#hook ? this.#roll() : random()));
    put(Date, 'now', () => date('Date.now'));
    put(globalThis, 'Date', watchedDate);
    put(performance, 'now', () => uptime('performance.now'));
    for (const key of INEXACT) {
      const real: (...args: number[]) => number = Math[key];
      put(Math, key, (...args: number[]) => {
        if (this.#hook && RULES.includes(this.#hook)) this.#note(this.inexact, `Math.${key}`);
        return real(...args);
      });
    }
  }

  /** It moves on with each reading, so that a loop which waits for it ends. */
  #clock(now: () => number): (name: string) => number {
    const start = now();
    return (name) => {
      if (!this.#hook) return now();
      this.#note(this.impure, name);
      return start + ++this.#readings * (this.skewed.includes(name) ? LEAP + 1 : 1) - 1;
    };
  }

  /** The first roll is extreme, to take a rare branch. The rest vary, so that a retry ends. */
  #roll(): number {
    this.#note(this.impure, 'Math.random');
    const roll = Math.max(this.#dice?.float() ?? 0, NEARLY_ZERO);
    this.#dice ??= createRandom(this.tick);
    return this.skewed.includes('Math.random') ? 1 - roll : roll;
  }

  #note(sightings: Map<string, Sighting>, name: string): void {
    if (this.tick >= (sightings.get(name)?.tick ?? Infinity)) return;
    const site = new Error(`${name} was called here`);
    sightings.set(name, { name, hook: this.#hook!, tick: this.tick, site });
  }
}
