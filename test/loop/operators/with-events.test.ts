import { map, Subject } from 'rxjs';
import { withEvents } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('withEvents', () => {
  const values = { x: '0:ab', y: '1:', z: '2:c', e: '0:', f: '2:' };

  it.each([
    ['pairs each event with one tick', 'x---x---x---x', '-ab------c---', '----x---y---z'],
    ['outlives its events', 'x---x---x---x', '-ab|', '----x---y---f'],
    ['needs no events', 'x---x---x---x', '|', '----e---y---f'],
    ['ends with the ticks', 'x---x-|', '-ab--c--', '----x-|'],
    ['passes on empty ticks', '|', '-a', '|'],
    ['waits for ticks', '-', '-a', '-'],
    ['passes on an error of the events', 'x---x---x', '-ab--#', '----x#'],
    ['passes on an error of the ticks', 'x---x#', '-ab', '----x#'],
  ])('%s', (_, frames, events, expected) => {
    onLoop(frames, (loop, { hot, expectObservable }) => {
      const paired = loop.tick$.pipe(withEvents(hot(events)));
      const shown = paired.pipe(map(([tick, batch]) => `${tick.index}:${batch.join('')}`));
      expectObservable(shown).toBe(expected, values);
    });
  });

  it('lets go of the events when unsubscribed', () => {
    onLoop('x---x', (loop, { hot, expectObservable, expectSubscriptions }) => {
      const events = hot('-a');
      expectObservable(loop.tick$.pipe(withEvents(events)), '^-!').toBe('');
      expectSubscriptions(events.subscriptions).toBe('^-!');
    });
  });

  it('keeps an event that its own subscriber causes for the next tick', () => {
    const { loop, tick } = startLoop();
    const events = new Subject<number>();
    const batches: unknown[] = [];
    loop.tick$.pipe(withEvents(events)).subscribe(([{ index }, batch]) => {
      batches.push(batch);
      events.next(index);
    });
    tick(3);
    expect(batches).toEqual([[], [0], [1]]);
  });

  it('refuses events that are no stream', () => {
    expect(() => withEvents([] as never)).toThrow(
      'withEvents: events must be an Observable, got an array',
    );
  });
});
