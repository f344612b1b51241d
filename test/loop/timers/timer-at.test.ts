import fc from 'fast-check';
import { timerAt } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('timerAt', () => {
  it.each([
    ['fires in the tick that reaches its time', 'x---x---x', 6, '^', '--------(t|)'],
    ['counts from the start of the timeline', 'x---x---x', 8, '-----^', '--------(t|)'],
    ['fires in the next tick when it is late', 'x---x---x', 1, '-----^', '--------(t|)'],
    ['can be cancelled', 'x---x---x', 6, '^----!', ''],
    ['ends with its timeline', 'x---x-|', 6, '^', '------|'],
    ["passes on the clock's error", 'x-#', 6, '^', '--#'],
  ])('%s', (_, frames, instant, span, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      expectObservable(timerAt(loop, instant), span).toBe(expected, { t: instant });
    });
  });

  it('waits for a slowed or paused timeline', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const event = record(timerAt(world, 50));
    world.scale = 0.5;
    tick(9);
    world.pause();
    tick(50);
    expect(event.values).toEqual([]);
    world.resume();
    tick();
    expect(event.values).toEqual([50]);
  });

  it('fires in order of time, then of subscription, whenever each was scheduled', () => {
    const plan = fc.record({
      instant: fc.constantFrom(1000.1, 1000.7, 1003.3, 1999.9),
      cancel: fc.boolean(),
    });
    const property = fc.property(fc.array(plan, { maxLength: 50, size: 'max' }), (plans) => {
      const { loop, tick } = startLoop({ hz: 60 });
      const fired: number[] = [];
      const events = plans.map(
        ({ instant }, id) => (tick(), timerAt(loop, instant).subscribe(() => fired.push(id))),
      );
      plans.forEach(({ cancel }, id) => cancel && events[id]!.unsubscribe());
      tick(120);
      const kept = [...plans.keys()].filter((id) => !plans[id]!.cancel);
      expect(fired).toEqual(kept.sort((a, b) => plans[a]!.instant - plans[b]!.instant));
    });
    fc.assert(property, { seed: 8, numRuns: 50 });
  });

  it('fires overdue events in the order of their times', () => {
    const { loop, tick } = startLoop();
    const fired: number[] = [];
    tick(10);
    for (const instant of [105, 50, 100, 20])
      timerAt(loop, instant).subscribe((at) => fired.push(at));
    tick();
    expect(fired).toEqual([20, 50, 100, 105]);
  });

  it('can be cancelled, or scheduled again, by an event of the same instant', () => {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    timerAt(loop, 10).subscribe(() => {
      second.unsubscribe();
      timerAt(loop, 10).subscribe(() => log.push(`again at ${loop.time}`));
    });
    const second = timerAt(loop, 10).subscribe(() => log.push('second'));
    tick(3);
    expect(log).toEqual(['again at 20']);
  });

  it('refuses a bad instant', () => {
    expect(() => timerAt(startLoop().loop, NaN)).toThrow(/timerAt: instant .* got NaN/);
  });
});
