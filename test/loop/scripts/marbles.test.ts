import * as rxjs from 'rxjs';
import { script, type ScriptSteps, type TimeSource } from 'tickstream';
import * as rules from 'tickstream/rules';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { marbles } from 'tickstream/testing';
import { describe, it } from 'vitest';

type Operators = Pick<typeof rules, 'concat' | 'merge' | 'of' | 'race' | 'repeat' | 'switchMap'>;

interface Stage extends ScriptSteps, Operators {
  /** Draws a mark in the diagram's `log` row. */
  readonly log: (mark: string | number) => void;
  /** A step that draws a mark. */
  readonly say: (mark: string) => rxjs.Observable<never>;
  /** Whether the `hit` row has a mark in this tick. */
  readonly isHit: () => boolean;
}

/** Each spec has a `hit` row, a `log` row and a script. A column is a tick of 10 ms. */
const specs: Record<string, [string, string, (stage: Stage) => rxjs.Observable<unknown>]> = {
  'wait hands its leftover time to the next step': [
    '--------',
    '--a-b-c-',
    ({ concat, wait, say }) => concat(wait(15), say('a'), wait(25), say('b'), wait(11), say('c')),
  ],
  'until waits for its condition': [
    '---h----',
    '---a-b--',
    ({ concat, until, wait, say, isHit }) => concat(until(isHit), say('a'), wait(20), say('b')),
  ],
  'until takes no time if its condition holds': [
    '-----',
    '---a-',
    ({ concat, until, wait, say }) =>
      concat(
        wait(15),
        until(() => true),
        wait(15),
        say('a'),
      ),
  ],
  'tween gives from, each tick and exactly to': [
    '-------',
    '--0357-\n  1  8',
    ({ concat, wait, tween, log }) =>
      concat(
        wait(15),
        tween({ from: 0, to: 7, duration: 35 }, (x) => log(Math.round(x))),
        tween({ from: 0, to: 8, duration: 0 }, log),
      ),
  ],
  'repeat keeps a period that is no whole number of ticks': [
    '----------',
    '--aa-aa-aa',
    ({ concat, wait, say, repeat }) => concat(wait(15), say('a')).pipe(repeat()),
  ],
  'merge runs steps side by side, and waits for all': [
    '------',
    '-a-b--\n   c',
    ({ concat, merge, wait, say }) =>
      concat(merge(concat(wait(30), say('b')), concat(wait(10), say('a'))), say('c')),
  ],
  'race ends with whichever step ends first, and tells which': [
    '--h---------',
    '--H---T---T-',
    ({ concat, race, of, wait, until, say, isHit, switchMap, repeat }) =>
      concat(
        race(concat(wait(30), of('T')), concat(until(isHit), of('H'))).pipe(switchMap(say)),
        wait(10),
      ).pipe(repeat()),
  ],
  'race cancels the loser': [
    '---h----',
    '--ab----',
    ({ concat, race, wait, until, say, isHit }) =>
      concat(race(concat(wait(20), say('a'), wait(20), say('x')), until(isHit)), say('b')),
  ],
  'race is decided by exact times inside one tick': [
    '----',
    '--b-',
    ({ concat, race, wait, say }) => race(concat(wait(18), say('a')), concat(wait(12), say('b'))),
  ],
  'a tie goes to the runner that is written first, however many steps it has': [
    '------',
    '----a-\n    b',
    ({ concat, race, wait, say }) =>
      race(concat(wait(15), wait(20), say('a'), say('b')), concat(wait(35), say('x'))),
  ],
  'a tween that loses a race stops at that exact moment': [
    '-----',
    '-045-\n 2',
    ({ race, wait, tween, log }) => race(wait(25), tween({ from: 0, to: 8, duration: 40 }, log)),
  ],
};

function stageScript(
  time: TimeSource,
  operators: Operators,
  build: (stage: Stage) => rxjs.Observable<unknown>,
  log: Stage['log'],
  isHit: Stage['isHit'],
) {
  return script(time, { name: 'spec' }, (steps) =>
    build({ ...operators, ...steps, log, isHit, say: (mark) => steps.act(() => log(mark)) }),
  );
}

const rows = (hitRow: string, hits: string, marks: string) =>
  [
    hitRow.padEnd(12) + hits,
    ...marks.split('\n').map((line, i) => (i ? '' : 'output log').padEnd(12) + line),
  ].join('\n');

describe.each(Object.entries(specs))('%s', (_name, [hits, marks, build]) => {
  it.each([
    ['rxjs', rxjs as Operators],
    ['tickstream/rules', rules],
  ])('on a loop, with the operators of %s', (_from, operators) => {
    marbles(
      rows('source hit', hits, marks),
      ({ loop, inTicks, output }) => {
        const log$ = new rxjs.Subject<unknown>();
        let hitAt = -1;
        inTicks('hit').subscribe(() => (hitAt = loop.time));
        output('log', log$);
        const isHit = () => hitAt === loop.time;
        stageScript(loop, operators, build, (mark) => log$.next(mark), isHit).subscribe();
      },
      { hz: 100 },
    );
  });

  it('in a match that is saved and loaded before every tick', () => {
    const game = defineSimulation({
      id: 'spec',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({ hit: field.pressed() }),
      create: () => ({ isHit: false, marks: [] as (string | number)[] }),
      rules: (match) =>
        rules.merge(
          match
            .input$(0)
            .pipe(rules.tap(({ hit }) => Object.assign(match.state, { isHit: hit, marks: [] }))),
          stageScript(
            match,
            rules,
            build,
            (mark) => match.state.marks.push(mark),
            () => match.state.isHit,
          ),
        ),
    });
    marbles(
      rows('seat 0', hits, marks),
      ({ simulate, output }) => {
        const { state$ } = simulate(game, { inputs: { h: { hit: true } } });
        output('log', state$.pipe(rxjs.mergeMap(({ current }) => current.marks)));
      },
      { hz: 100, rollback: true },
    );
  });
});
