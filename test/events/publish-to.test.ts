import { createBus, publishTo } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../support/marbles';

const newBus = () => createBus<{ hit: string }>();

describe('publishTo', () => {
  const values = { a: 'a', b: 'b', c: 'c' };
  itKeepsTheOperatorRules(() => publishTo(newBus(), 'hit'), values, values);

  it.each(['|', '#'])('publishes each value, and leaves the bus open after %s', (end) => {
    marbles(({ cold, expectObservable }) => {
      const bus = newBus();
      const first = ` -a--b-${end}`;
      const second = '--------c|';
      const heard = ' -a--b---c-';
      expectObservable(bus.on('hit')).toBe(heard);
      expectObservable(cold(first).pipe(publishTo(bus, 'hit'))).toBe(first);
      expectObservable(cold(second).pipe(publishTo(bus, 'hit'))).toBe(second);
    });
  });

  it('publishes only while subscribed', () => {
    marbles(({ hot, expectObservable }) => {
      const bus = newBus();
      const source = hot('-a--b--c-');
      const subs = '      --^---!';
      const heard = '     ----b----';
      expectObservable(source.pipe(publishTo(bus, 'hit')), subs).toBe(heard);
      expectObservable(bus.on('hit')).toBe(heard);
    });
  });

  it('throws at the call for a bad bus or type', () => {
    expect(() => publishTo(null as never, 'hit' as never)).toThrow(
      'publishTo: bus must be a bus, got null',
    );
    expect(() => publishTo(newBus(), undefined as never)).toThrow(
      'publishTo: type must be a string, number or symbol, got undefined',
    );
  });
});
