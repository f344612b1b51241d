// Porting is a change of import: RxJS's signatures compile and work, and its deprecated ones are refused.
import * as Rx from 'rxjs';
import * as R from 'tickstream/rules';
import { expect, expectTypeOf, it } from 'vitest';
import { record } from '../support/loops';

const one$ = R.of(1);
const maybe$ = R.of<number | null>(1);

it("infers RxJS's types", () => {
  const gives = <T>(stream: Rx.Observable<T>, ...values: NoInfer<T>[]) => {
    expect(record(stream).values).toEqual(values);
    return undefined as T;
  };
  const failing$ = Rx.throwError(() => new Error('no'));
  expectTypeOf(gives(R.of(1, 'a'), 1, 'a')).toEqualTypeOf<number | string>();
  expectTypeOf(gives(R.of(null), null)).toEqualTypeOf<null>();
  expectTypeOf(gives(R.from(new Set([1])), 1)).toEqualTypeOf<number>();
  expectTypeOf(gives(R.merge(one$, ['a'], 1), 1, 'a')).toEqualTypeOf<number | string>();
  expectTypeOf(gives(R.race([one$, R.of('a')]), 1)).toEqualTypeOf<number | string>();
  expectTypeOf(gives(R.combineLatest({ one$ }), { one$: 1 })).toEqualTypeOf<{ one$: number }>();
  expectTypeOf(gives(maybe$.pipe(R.filter(Boolean)), 1)).toEqualTypeOf<number>();
  expectTypeOf(gives(maybe$.pipe(R.takeWhile(Boolean)), 1)).toEqualTypeOf<number>();
  expectTypeOf(gives(maybe$.pipe(R.first(Boolean)), 1)).toEqualTypeOf<number>();
  expectTypeOf(gives(one$.pipe(R.startWith(null)), null, 1)).toEqualTypeOf<number | null>();
  expectTypeOf(gives(one$.pipe(R.startWith<number>(0)), 0, 1)).toEqualTypeOf<number>();
  expectTypeOf(gives(one$.pipe(R.withLatestFrom(['a'])), [1, 'a'])).toEqualTypeOf<
    [number, string]
  >();
  expectTypeOf(gives(one$.pipe(R.repeat({ count: 2 })), 1, 1)).toEqualTypeOf<number>();
  expectTypeOf(
    gives(one$.pipe(R.share({ connector: () => new Rx.ReplaySubject<number>() })), 1),
  ).toEqualTypeOf<number>();
  expectTypeOf(
    gives(failing$.pipe(R.catchError((error: Error) => [error.message])), 'no'),
  ).toEqualTypeOf<string>();
  gives(R.of());
  gives(R.combineLatest([]));
});

it("completes startWith after its source's teardown, as RxJS does", () => {
  const orderWith = ({
    of,
    finalize,
    startWith,
  }: Pick<typeof R, 'of' | 'finalize' | 'startWith'>) => {
    const order: string[] = [];
    of(1)
      .pipe(
        finalize(() => order.push('finalize')),
        startWith(0),
      )
      .subscribe({ complete: () => order.push('complete') });
    return order;
  };
  expect(orderWith(R)).toEqual(orderWith(Rx));
});

const scheduler = Rx.asyncScheduler;
const project = () => one$;

it.each<[keyof typeof R, unknown[], string]>([
  ['of', [1, scheduler], 'a scheduler'],
  ['from', [[1], scheduler], 'a scheduler'],
  ['startWith', [1, scheduler], 'a scheduler'],
  ['merge', [one$, 2, scheduler], 'a scheduler'],
  ['concat', [one$, scheduler], 'a scheduler'],
  ['combineLatest', [[one$], scheduler], 'a scheduler'],
  ['combineLatest', [[one$], project, scheduler], 'a scheduler'],
  ['combineLatest', [one$, one$], 'sources must be an array or an object'],
  ['switchMap', [project, project], 'a result selector'],
  ['mergeMap', [project, project], 'a result selector'],
  ['concatMap', [project, project], 'a result selector'],
  ['exhaustMap', [project, project], 'a result selector'],
  ['map', [project, {}], 'a `this` argument'],
  ['filter', [project, {}], 'a `this` argument'],
  ['tap', [null, project], 'separate callbacks'],
  ['share', [{ reset: true }], 'unknown option'],
  ['repeat', [{ times: 2 }], 'unknown option'],
  ['timeout', [{ each: 1, every: 2 }], 'unknown option'],
  ['throttleTime', [1, scheduler, { trail: true }], 'unknown option'],
])('refuses a deprecated or unknown argument of %s (%#)', (name, args, problem) => {
  expect(() => Reflect.apply(Reflect.get(R, name) as () => void, undefined, args)).toThrow(
    `${name}: ${problem}`,
  );
});
