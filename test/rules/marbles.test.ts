// A marble spec for each operator. Where an operator's doc comment has a diagram, that diagram is the
// spec: its last row is what the rows above it must give. A column is 10 ms.
import { readdirSync, readFileSync } from 'node:fs';
import type { Observable, SchedulerLike } from 'rxjs';
import * as R from 'tickstream/rules';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../support/loops';
import { startRules } from './rig';

type Row = Observable<number>;
interface Given {
  a: Row;
  b: Row;
  cold: (diagram: string) => Row;
  scheduler: SchedulerLike;
  state: () => { score: number };
}
type Spec = [build: (given: Given) => Observable<unknown>, ...rows: string[]];

const joined = (x: number, y: number) => `${x}${y}`;
const specs: Record<keyof typeof R, Spec> = {
  of: [() => R.of(1, 2, 3)],
  from: [() => R.from([1, 2, 3])],
  defer: [({ a }) => R.defer(() => a), '-1-2|', '-1-2|'],
  timer: [({ scheduler }) => R.timer(30, scheduler)],
  interval: [({ scheduler }) => R.interval(30, scheduler)],
  merge: [({ a, b }) => R.merge(a, b)],
  concat: [({ a, b }) => R.concat(a, b)],
  race: [({ a, b }) => R.race(a, b)],
  combineLatest: [({ a, b }) => R.combineLatest([a, b], joined)],
  EMPTY: [() => R.EMPTY, '|'],
  NEVER: [() => R.NEVER, '----'],

  map: [({ a }) => a.pipe(R.map((x) => 2 * x))],
  filter: [({ a }) => a.pipe(R.filter((x) => x > 1))],
  tap: [
    ({ a, state }) =>
      a.pipe(
        R.tap((x) => (state().score += x)),
        R.map(() => state().score),
      ),
    '-1-2|',
    '-1-3|',
  ],
  scan: [({ a }) => a.pipe(R.scan((sum, x) => sum + x, 0))],
  scanInto: [
    ({ a, state }) => a.pipe(R.scanInto(state, 'score', (sum, x) => sum + x)),
    '-1-2-3|',
    '-1-3-6|',
  ],
  withCell: [
    ({ a }) =>
      a.pipe(
        R.withCell(
          'best',
          () => ({ best: 0 }),
          (cell) => R.map((x: number) => (cell.best = Math.max(cell.best, x))),
        ),
      ),
    '-2-1-3|',
    '-2-2-3|',
  ],
  pairwise: [({ a }) => a.pipe(R.pairwise())],
  startWith: [({ a }) => a.pipe(R.startWith(0))],
  distinctUntilChanged: [({ a }) => a.pipe(R.distinctUntilChanged())],
  withLatestFrom: [({ a, b }) => a.pipe(R.withLatestFrom(b, joined))],
  bufferCount: [({ a }) => a.pipe(R.bufferCount(2))],
  ignoreElements: [({ a }) => a.pipe(R.ignoreElements()), '-1-2|', '----|'],

  take: [({ a }) => a.pipe(R.take(2))],
  first: [({ a }) => a.pipe(R.first((x) => x > 1))],
  takeWhile: [({ a }) => a.pipe(R.takeWhile((x) => x < 3))],
  takeUntil: [({ a, b }) => a.pipe(R.takeUntil(b))],
  skip: [({ a }) => a.pipe(R.skip(2))],
  skipWhile: [({ a }) => a.pipe(R.skipWhile((x) => x < 3))],
  skipUntil: [({ a, b }) => a.pipe(R.skipUntil(b))],
  repeat: [({ a }) => a.pipe(R.repeat(2))],
  catchError: [({ a }) => a.pipe(R.catchError(() => R.of(0)))],
  finalize: [
    ({ a, b, state }) =>
      R.merge(a.pipe(R.finalize(() => state().score++)), b.pipe(R.map(() => state().score))),
    '---a|',
    '-x----x|',
    '-0-a--1|',
  ],
  share: [
    ({ a, b }) => {
      const shared$ = a.pipe(R.share());
      return R.merge(shared$.pipe(R.ignoreElements()), b.pipe(R.switchMap(() => shared$)));
    },
    '-1--2--3-',
    '---x',
    '----2--3-',
  ],

  delay: [({ a, scheduler }) => a.pipe(R.delay(30, scheduler))],
  throttleTime: [({ a, scheduler }) => a.pipe(R.throttleTime(50, scheduler))],
  debounceTime: [({ a, scheduler }) => a.pipe(R.debounceTime(30, scheduler))],
  auditTime: [({ a, scheduler }) => a.pipe(R.auditTime(40, scheduler))],
  bufferTime: [({ a, scheduler }) => a.pipe(R.bufferTime(60, scheduler))],
  timeout: [({ a, scheduler }) => a.pipe(R.timeout(40, scheduler))],

  switchMap: [({ a, cold }) => a.pipe(R.switchMap(() => cold('-1--2--3|')))],
  mergeMap: [({ a, cold }) => a.pipe(R.mergeMap(() => cold('-1---2|')))],
  concatMap: [({ a, cold }) => a.pipe(R.concatMap(() => cold('-1---2|')))],
  exhaustMap: [({ a, cold }) => a.pipe(R.exhaustMap(() => cold('-1---2|')))],
};

const source = ['src/rules', 'src/internal/cells']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => `${folder}/${file}`),
  )
  .filter((file) => file.endsWith('.ts'))
  .map((file) => readFileSync(file, 'utf8'))
  .join('');

function documentedRows(name: string): string[] {
  const comment = source.split(`RxJS's \`${name}\`, for rules`)[1]!.split('*/')[0]!;
  return Array.from(comment.matchAll(/^ \* {5}.* (\S+)$/gm), (match) => match[1]!);
}

function coldRow(diagram: string, scheduler: SchedulerLike): Row {
  const at = (column: number) => (column ? R.timer(column * 10, scheduler) : R.of(0));
  const valueOf = (mark: string) => {
    if (mark === '#') throw new Error('failed');
    return (/\d/.test(mark) ? Number(mark) : mark) as number;
  };
  const values = Array.from(diagram.matchAll(/[^-|]/g), ({ 0: mark, index }) =>
    at(index).pipe(R.map(() => valueOf(mark))),
  );
  const end = diagram.indexOf('|');
  return R.merge(...values, R.NEVER).pipe(R.takeUntil(end < 0 ? R.NEVER : at(end)));
}

type Mark = [column: number, text: string];

function draw(marks: Mark[], width: number): string {
  let diagram = '';
  for (const column of new Set(marks.map(([at]) => at))) {
    const texts = marks.filter(([at]) => at === column).map(([, text]) => text);
    expect(diagram.length).toBeLessThanOrEqual(column);
    diagram = diagram.padEnd(column, '-') + (texts.length > 1 ? `(${texts.join('')})` : texts[0]!);
  }
  return diagram.padEnd(width, '-');
}

it('has a spec for every operator', () => {
  expect(Object.keys(specs).sort()).toEqual(Object.keys(R).sort());
});

describe.each(Object.entries(specs))('%s', (name, [build, ...given]) => {
  const rows = given.length ? given : documentedRows(name);
  const expected = rows.at(-1)!;
  const [first = '', second = ''] = rows.slice(0, -1);
  const ticks = expected.length - 1;

  const marked = (
    time: { scheduler: SchedulerLike; time: number },
    state: Given['state'],
    add: (mark: Mark) => unknown,
  ) => {
    const { scheduler } = time;
    const cold = (diagram: string) => coldRow(diagram, scheduler);
    const mark = (text: string) => add([time.time / 10, text]);
    return R.from(build({ a: cold(first), b: cold(second), cold, scheduler, state })).pipe(
      R.tap({
        next: (value) => mark(Array.isArray(value) ? `[${value.join()}]` : String(value)),
        error: () => mark('#'),
        complete: () => mark('|'),
      }),
      R.catchError(() => R.EMPTY),
    );
  };

  it('draws its diagram on a loop', () => {
    const { loop, tick } = startLoop();
    const [state, marks] = [{ score: 0 }, [] as Mark[]];
    marked(
      loop,
      () => state,
      (mark) => marks.push(mark),
    ).subscribe();
    tick(ticks);
    expect(draw(marks, expected.length)).toBe(expected);
  });

  it('draws its diagram in a match that is loaded at every column', () => {
    const { play } = startRules((game) =>
      marked(
        game,
        () => game.state,
        (mark) => game.state.log.push(mark),
      ),
    );
    expect(draw(play(ticks) as Mark[], expected.length)).toBe(expected);
  });
});
