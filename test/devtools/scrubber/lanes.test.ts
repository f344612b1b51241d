import { map, NEVER, of, Subject } from 'rxjs';
import { createLoop } from 'tickstream';
import { traced } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { Lanes } from '../../../src/devtools/scrubber';
import { preview } from '../../../src/devtools/widgets';
import { loopOf } from '../../../src/loop/core';
import { startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';

function startLanes(isFrozen?: () => boolean) {
  const started = startLoop();
  const lanes = new Lanes(loopOf(started.loop), isFrozen);
  /** Each marble of a lane, as its tick, its count, its value and its end. */
  const marblesOf = (name: string) =>
    Array.from({ length: started.loop.tickIndex + 1 }, (_, tick) =>
      lanes.byName.get(name)!.marbleAt(tick),
    ).flatMap((marble) =>
      marble
        ? `${marble.tick} ×${marble.count} ${preview(marble.value)} ${marble.end ?? ''}`.trim()
        : [],
    );
  return { ...started, lanes, marblesOf };
}

describe('the lanes', () => {
  const values = { a: 1, b: 2, c: 3 };
  itKeepsTheOperatorRules(
    () => new Lanes(loopOf(createLoop({ clock: NEVER }))).tap<number>('x'),
    values,
    values,
  );

  it('put each value on its tick as it was then, and one from between ticks on the tick before', () => {
    const { loop, tick, lanes, marblesOf } = startLanes();
    const source = new Subject<unknown>();
    const reused = { time: 0 };
    source.pipe(lanes.tap('x')).subscribe();
    loop.tick$.subscribe(({ time }) => source.next(Object.assign(reused, { time })));
    tick(3);
    source.next('key');
    source.complete();
    tick(3);
    expect(marblesOf('x')).toEqual(['0 ×1 {time: 10}', '1 ×1 {time: 20}', '2 ×2 "key" complete']);
  });

  it('follow a traced stream, and count it once if it is tapped too', () => {
    const { loop, tick, lanes, marblesOf } = startLanes();
    const time$ = loop.tick$.pipe(map(({ time }) => time));
    time$.pipe(traced(loop, 'time'), lanes.tap('time')).subscribe();
    tick(2);
    expect(marblesOf('time')).toEqual(['0 ×1 10', '1 ×1 20']);
  });

  it('move only by steps while frozen', () => {
    const { loop, tick, lanes, marblesOf } = startLanes(() => true);
    const menu = new Subject<string>();
    menu.pipe(lanes.tap('menu')).subscribe();
    loop.tick$.subscribe(() => menu.next('stepped'));
    loop.pause();
    loop.advance();
    menu.next('unseen');
    tick(3);
    expect(marblesOf('menu')).toEqual(['0 ×1 "stepped"']);
  });

  it('keep thirty seconds, of a bounded number of streams', () => {
    const { loop, tick, lanes, marblesOf } = startLanes();
    loop.tick$.pipe(lanes.tap('live')).subscribe();
    for (let i = 0; i < 100; i++)
      of(i)
        .pipe(lanes.tap(`done ${i}`))
        .subscribe();
    for (let i = 0; i < 30; i++) NEVER.pipe(lanes.tap(`open ${i}`)).subscribe();
    NEVER.pipe(traced(loop, 'late')).subscribe();
    tick(3500);
    expect([lanes.byName.size, lanes.hiddenCount]).toEqual([24, 8]);
    expect(marblesOf('live')).toHaveLength(3000);
    expect(marblesOf('live')[0]).toMatch(/^500 ×1/);
  });
});
