// The parts that random programs are made of: every operator of `tickstream/rules`, and every piece.
// Each part builds a stream of whole numbers, with either RxJS's operators or ours.
import * as Rx from 'rxjs';
import {
  type Bus,
  type Cooldown,
  createBus,
  createCooldown,
  createStateMachine,
  curve,
  type Held,
  hold,
  publishTo,
  pulse,
  ramp,
  slowMotion,
  type StateMachine,
  type Timeline,
  timerAt,
  type TimeSource,
  tween,
  whileIn,
  withEvents,
} from 'tickstream';
import type * as Rules from 'tickstream/rules';

export type Stream = Rx.Observable<number>;

/** What a program runs on: a loop or a match. */
export interface World {
  readonly R: typeof Rules;
  readonly game: TimeSource;
  input$(seat: number): Stream;
  state(): { sums: number[]; list: number[] };
  log(this: void, ...what: unknown[]): void;
  /** Whether this tick may do more work. This ends cycles, and keeps a program small. */
  hasFuel(this: void): boolean;
}

/** The pieces that a scope can reach. */
export interface Scope {
  readonly bus: Bus<Record<number, number>>;
  readonly machine: StateMachine<'a' | 'b' | 'c'>;
  readonly cooldown: Cooldown;
  readonly held: Held<number>;
  readonly shared$: Stream;
  readonly bare: Rx.Subscription;
  /** The value that opened the scope. */
  readonly value: number;
  /** A match ends what a scope made together with that scope. On a loop, this does it by hand. */
  readonly ends: Rx.Subscription | undefined;
}

export interface Site extends World, Scope {
  /** One of some options: always the same ones for one node of a program. */
  pick<T>(...options: T[]): T;
  /** Builds one of the node's children in this scope. */
  child(index: number, pieces?: Partial<Scope>): Stream;
  /** Builds a child in the body of a new scope. */
  open(index: number, value: number): Stream;
}

type Part = (site: Site) => Stream;
type Operator = (site: Site) => Rx.OperatorFunction<number, unknown>;

const STATES = ['a', 'b', 'c'] as const;

/** Folds any value into a small whole number. */
export function digest(value: unknown): number {
  if (Number.isInteger(value)) return Math.abs(value as number) % 997;
  let sum = 0;
  for (const letter of JSON.stringify(value) ?? '') sum = (sum * 31 + letter.charCodeAt(0)) % 997;
  return sum;
}

export function createMachine(time: TimeSource) {
  const transitions = { a: ['b', 'c'], b: ['a', 'b', 'c'], c: ['a', 'b'] } as const;
  return createStateMachine<'a' | 'b' | 'c'>(time, { initial: 'a', transitions });
}

function timelineAt(game: TimeSource, path: string): Timeline {
  return path.split('/').reduce((time, name) => time.timeline(name), game as Timeline);
}

const path = (s: Site) => s.pick('world', 'world', 'world/boss', 'ui');
const timeline = (s: Site) => timelineAt(s.game, path(s));
const time = (s: Site) => (s.pick(true, false) ? s.game : timeline(s));
const ms = (s: Site) => s.pick(0, 5, 20, 20, 33, 40, 40, 50, 100, 170);
const states = (s: Site) => s.pick<('a' | 'b' | 'c')[]>(['a'], ['b'], ['a', 'c'], ['b', 'c']);
const numbers = <T>(s: Site, source: Rx.Observable<T>) => source.pipe(s.R.map(digest));

function predicate(s: Site) {
  const [modulus, isRare] = [s.pick(2, 3, 7), s.pick(true, false)];
  return (value: number, index: number) => ((value + index) % modulus === 0) === isRare;
}

function effect(s: Site) {
  const duration = ms(s) + 10;
  return s.pick(
    slowMotion({ scale: s.pick(0, 0.3, 2), duration, ease: s.pick(0, 5) }),
    ramp({ to: s.pick(0.5, 1.5), duration }),
    pulse({ hz: 7, amplitude: 0.5, duration }),
    curve((at) => 0.5 + at / 200, { duration, end: s.pick('hold', 'loop', 'complete') }),
    Rx.pipe(
      s.R.scan((factor: number) => factor * 0.75, 2),
      s.R.take(4),
    ),
  );
}

/** A side effect for each value, which may feed any other pipeline or this one. */
function act(s: Site, action: (value: number) => unknown) {
  return s.R.tap((value: number) => s.hasFuel() && action(value));
}

function flattening(name: 'switchMap' | 'mergeMap' | 'concatMap' | 'exhaustMap'): Operator {
  return (s) => {
    const [odds, concurrent] = [s.pick(0, 0, 0, 0, 5), s.pick(1, 2, Infinity)];
    const project = (value: number, index: number) => {
      if (value % odds === 1) throw new RangeError(`projection ${value}`);
      return value % odds === 2 ? [value, index] : s.open(1, value + index);
    };
    return Rx.pipe(
      Rx.filter(() => s.hasFuel()),
      name === 'mergeMap' ? s.R.mergeMap(project, concurrent) : s.R[name](project),
    );
  };
}

/** On a loop, ties each subscription of a piece's source to the scope that made the piece. */
function scoped(s: Site, source: Stream): Stream {
  if (!s.ends) return source;
  const ends = new Rx.Subscription();
  s.ends.add(ends);
  return new Rx.Observable((subscriber) => {
    ends.add(subscriber);
    source.subscribe(subscriber);
  });
}

export function makeHeld(s: Site, source: Stream): Held<number> {
  // An error that nobody hears fails the match, which should be rare.
  const isSafe = s.pick(true, true, true, false);
  return hold(scoped(s, isSafe ? source.pipe(s.R.catchError(() => s.R.EMPTY)) : source), 1);
}

export function makeShared(s: Site, source: Stream): Stream {
  const wait = s.R.timer(ms(s), s.game.scheduler);
  const reset = () => s.pick<boolean | (() => Stream)>(true, false, () => wait);
  const config = { resetOnError: reset(), resetOnComplete: reset(), resetOnRefCountZero: reset() };
  // On a loop, a share with a config would outlive its scope.
  return scoped(s, source).pipe(
    s.pick(true, false) && s.value < 0 ? s.R.share(config) : s.R.share(),
  );
}

export function subscribeBare(s: Site, source: Stream): Rx.Subscription {
  return scoped(s, source).subscribe({
    next: (value) => s.log(value),
    error: (error: Error) => s.log('error', error.message),
    complete: () => s.log('complete'),
  });
}

const sources: Record<string, Part> = {
  of: (s) => s.R.of(...s.pick([s.value], [1, 2, 3])),
  from: (s) => s.R.from(s.pick([], [s.value, 5])),
  // A bare subscription would hear RxJS's own EMPTY complete on each load.
  EMPTY: (s) => s.R.defer(() => s.R.EMPTY),
  NEVER: (s) => s.R.NEVER,
  timer: (s) => s.R.timer(s.pick<number | Date>(ms(s), ms(s), new Date(200)), time(s).scheduler),
  periodicTimer: (s) => s.R.timer(ms(s), ms(s), time(s).scheduler),
  interval: (s) => s.R.interval(ms(s), time(s).scheduler),
  input: (s) => s.input$(s.pick(0, 1)).pipe(s.R.filter((value) => value > 1)),
  tick: (s) => time(s).tick$.pipe(s.R.map(({ index, delta }) => digest([index, delta]))),
  slot: (s) => {
    const slot = s.pick<Parameters<TimeSource['ticks']>[0]>(
      { name: 'early', order: s.pick(-1, 0, 1) },
      { name: 'second', after: 'early', order: s.pick(-1, 0) },
      { before: 'early', order: 2 },
      { phase: s.pick<'input' | 'physics'>('input', 'physics') },
    );
    return time(s)
      .ticks(slot)
      .pipe(s.R.map((tick) => digest(tick.time)));
  },
  on: (s) => s.bus.on(s.pick(0, 1)),
  onFirst: (s) => s.bus.on(0),
  held: (s) => s.held,
  shared: (s) => s.shared$,
  machine: (s) => numbers(s, s.machine),
  change: (s) => numbers(s, s.machine.change$),
  leaving: (s) => numbers(s, s.machine.leaving(states(s))),
  rate: (s) => numbers(s, time(s).rate$),
  disposed: (s) => numbers(s, timeline(s).disposed$),
  warp: (s) => numbers(s, timeline(s).warp(effect(s))),
  timerAt: (s) => timerAt(time(s), s.pick(0, 100, 100, 110, 250, 300)),
  tween: (s) => numbers(s, tween(time(s), { from: 0, to: 9, duration: ms(s), on: 'ticks' })),
};

/** Operators with no stream besides their source. */
const simple: Record<string, Operator> = {
  map: (s) => s.R.map((value, index) => value + index + s.value),
  filter: (s) => s.R.filter(predicate(s)),
  tap: (s) =>
    s.R.tap({
      subscribe: () => s.log('subscribe'),
      next: (value) => s.log(value, s.game.scheduler.now()),
      error: (error: Error) => s.log('error', error.message),
      complete: () => s.log('complete'),
      unsubscribe: () => s.log('unsubscribe'),
      finalize: () => s.log('finalize'),
    }),
  scan: (s) => {
    const add = (sum: number, value: number, index: number) => (sum * 3 + value + index) % 997;
    return s.pick(s.R.scan(add), s.R.scan(add, 4));
  },
  scanInto: (s) =>
    s.pick<Rx.OperatorFunction<number, unknown>>(
      s.R.scanInto(
        () => s.state().sums,
        s.pick(0, 1),
        (sum, value, index) => digest(sum + value + index),
      ),
      Rx.pipe(
        s.R.scanInto(
          () => s.state(),
          'list',
          (list, value: number) => [...list.slice(-2), value],
        ),
        s.R.pairwise(),
      ),
    ),
  withCell: (s) =>
    s.R.withCell(
      'total',
      () => ({ total: 0 }),
      (cell) => s.R.map((value: number) => (cell.total += value)),
    ),
  pairwise: (s) => s.R.pairwise(),
  startWith: (s) => s.R.startWith(...s.pick([7], [8, 9])),
  distinctUntilChanged: (s) =>
    s.pick(
      s.R.distinctUntilChanged<number>(),
      s.R.distinctUntilChanged<number>((a, b) => a % 2 === b % 2),
      s.R.distinctUntilChanged(undefined, (value: number) => value % 3),
    ),
  bufferCount: (s) => s.R.bufferCount(s.pick(1, 2, 3), s.pick(null, 1, 2, 4)),
  ignoreElements: (s) => s.R.ignoreElements(),
  take: (s) => s.R.take(s.pick(1, 2, 3, 8)),
  first: (s) => s.pick(s.R.first(), s.R.first(predicate(s)), s.R.first(predicate(s), 11)),
  takeWhile: (s) => s.R.takeWhile(predicate(s), s.pick(true, false)),
  skip: (s) => s.R.skip(s.pick(0, 1, 3)),
  skipWhile: (s) => s.R.skipWhile(predicate(s)),
  repeat: (s) => s.R.repeat(s.pick(1, 2, 4)),
  retry: (s) =>
    Rx.pipe(
      Rx.tap({
        error: () => {
          if (!s.hasFuel()) throw new Error('no fuel');
        },
      }),
      s.R.catchError((error, caught) => (error.message === 'no fuel' ? s.R.EMPTY : caught)),
    ),
  finalize: (s) => s.R.finalize(() => s.log('finalize')),
  publishAtEnd: (s) => s.R.finalize(() => s.hasFuel() && s.bus.publish(0, 13)),
  delay: (s) => s.R.delay(s.pick<number | Date>(ms(s), ms(s), new Date(220)), time(s).scheduler),
  throttleTime: (s) =>
    s.R.throttleTime(ms(s), time(s).scheduler, {
      leading: s.pick(true, true, false),
      trailing: s.pick(true, false),
    }),
  debounceTime: (s) => s.R.debounceTime(ms(s), time(s).scheduler),
  auditTime: (s) => s.R.auditTime(ms(s), time(s).scheduler),
  bufferTime: (s) =>
    s.pick(
      s.R.bufferTime(ms(s), time(s).scheduler),
      s.R.bufferTime(ms(s), s.pick(null, ms(s)), s.pick(1, 2, Infinity), time(s).scheduler),
    ),
  timeout: (s) => s.R.timeout(s.pick<number | Date>(ms(s), 90, new Date(150)), time(s).scheduler),
  fail: (s) => {
    const fails = predicate(s);
    return s.R.map((value, index) => {
      if (fails(value, index + 1) && s.hasFuel()) throw new TypeError(`value ${value}`);
      return value;
    });
  },
  gate: (s) => s.cooldown.gate,
  whileIn: (s) => whileIn(s.machine, states(s)),
  read: (s) => {
    const clock = time(s);
    const { held, machine, cooldown } = s;
    return s.R.map(() => [held.value, machine.value, cooldown.progress, clock.time, s.state()]);
  },
  publish: (s) => act(s, (value) => s.bus.publish(value % 2, value + 1)),
  publishTo: (s) => Rx.pipe(Rx.filter(s.hasFuel), publishTo(s.bus, 0)),
  go: (s) => act(s, (value) => s.machine.go(STATES[value % 3]!)),
  goOn: (s) => act(s, () => s.machine.go(s.machine.can('a') ? 'a' : 'b')),
  scale: (s) => {
    const target = timeline(s);
    return act(s, (value) => (target.scale = [0, 0.5, 1, 1.7][value % 4]!));
  },
  pause: (s) => {
    const [target, reason] = [path(s), s.pick('menu', undefined)];
    return act(s, (value) => timelineAt(s.game, target)[value % 3 ? 'resume' : 'pause'](reason));
  },
  end: (s) => {
    const target = timeline(s);
    const end = s.pick(
      () => target.dispose(),
      () => target.dispose(),
      () => s.machine.dispose(),
      () => s.held.dispose(),
      () => s.cooldown.reset(),
      () => s.bare.unsubscribe(),
    );
    return act(s, (value) => value % 4 === 3 && end());
  },
};

/** Operators with a second stream. */
const compound: Record<string, Operator> = {
  switchMap: flattening('switchMap'),
  mergeMap: flattening('mergeMap'),
  concatMap: flattening('concatMap'),
  exhaustMap: flattening('exhaustMap'),
  takeUntil: (s) => s.R.takeUntil(s.child(1)),
  skipUntil: (s) => s.R.skipUntil(s.child(1)),
  withLatestFrom: (s) =>
    s.pick(true, false)
      ? s.R.withLatestFrom(s.child(1))
      : s.R.withLatestFrom(s.child(1), s.held, (a, b, c) => a + 2 * b + c),
  catchError: (s) => {
    const rethrows = s.pick(true, false, false, false);
    return s.R.catchError((error: Error) => {
      if (rethrows) throw new Error(`again ${error.message}`);
      return s.open(1, digest([error.name, error.message, (error as Rx.TimeoutError).info]));
    });
  },
  repeatLater: (s) => s.R.repeat({ count: s.pick(2, 5), delay: (runs) => s.open(1, runs) }),
  timeoutWith: (s) =>
    s.R.timeout({
      ...s.pick({ each: ms(s) }, { first: ms(s) }, { first: ms(s), each: ms(s) }),
      scheduler: time(s).scheduler,
      meta: 3,
      with: (info) => s.open(1, digest(info)),
    }),
};

const both = (s: Site): [Stream, Stream] => [s.child(0), s.child(1)];

function piped(operators: Record<string, Operator>): Record<string, Part> {
  const part = (name: string, operator: Operator) => (s: Site) => {
    const result = s.child(0).pipe(operator(s));
    return /^(scanInto|pairwise|buffer.*|read|withLatestFrom)$/.test(name)
      ? numbers(s, result)
      : (result as Stream);
  };
  return Object.fromEntries(Object.entries(operators).map(([name, op]) => [name, part(name, op)]));
}

/** The parts, by how many children they have. */
export const PARTS: readonly Record<string, Part>[] = [
  sources,
  {
    ...piped(simple),
    defer: (s) => s.R.defer(() => s.open(0, 2)),
    during: (s) => s.machine.during(states(s), () => s.open(0, 3)),
    alone: (s) => s.pick(s.R.merge<[number]>, s.R.concat<[number]>, s.R.from<Stream>)(s.child(0)),
    withEvents: (s) =>
      time(s).tick$.pipe(
        withEvents(s.child(0)),
        s.R.map(([, events]) => digest(events)),
      ),
    feedback: (s) =>
      s.child(0).pipe(
        act(s, (value) => s.machine.go(value % 2 ? 'b' : 'a')),
        act(s, (value) => s.bus.publish(0, value + 1)),
      ),
    newBus: (s) => s.child(0, { bus: createBus() }),
    newMachine: (s) => s.child(0, { machine: createMachine(time(s)) }),
    newCooldown: (s) => s.child(0, { cooldown: createCooldown(time(s), ms(s) + 1) }),
    scaleInBody: (s) => {
      timeline(s).scale = s.pick(0.5, 1, 2);
      return s.child(0);
    },
  },
  {
    ...piped(compound),
    merge: (s) => s.R.merge(...both(s)),
    mergeSome: (s) => s.R.merge(...both(s), s.bus.on(1), s.pick(1, 2)),
    concat: (s) => s.R.concat(...both(s)),
    race: (s) => (s.pick(true, false) ? s.R.race(...both(s)) : s.R.race(both(s))),
    combineLatest: (s) => {
      const [a, b] = both(s);
      const { combineLatest } = s.R;
      const summed = combineLatest([a, b], (x, y) => x + 2 * y);
      return numbers<unknown>(
        s,
        s.pick<Rx.Observable<unknown>>(combineLatest([a, b]), combineLatest({ a, b }), summed),
      );
    },
    hold: (s) => {
      const held = makeHeld(s, s.child(0));
      return s.R.merge(held, s.child(1, { held }));
    },
    share: (s) => {
      const shared$ = makeShared(s, s.child(0));
      return s.R.merge(s.child(1, { shared$ }), shared$);
    },
    subscribe: (s) => s.child(1, { bare: subscribeBare(s, s.child(0)) }),
  },
];
