import { take } from 'rxjs';
import { createBus } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { isCollected, record } from '../support/loops';
import { marbles } from '../support/marbles';
import { collectUncaught } from '../support/uncaught';

const newBus = () => createBus<{ start: void; ping: number; pong: number }>();

describe('createBus', () => {
  it('gives each listener the events of its type, while it is subscribed', () => {
    marbles(({ hot, expectObservable }) => {
      const bus = createBus<{ hit: string; miss: string }>();
      const hits = hot('  -a---b---c-|');
      const misses = hot('---x---y---|');
      const subs = '      --^-----!';
      const some = '      -----b';
      const all = '       ---x---y----';
      hits.subscribe((event) => bus.publish('hit', event));
      misses.subscribe((event) => bus.publish('miss', event));
      expectObservable(bus.on('hit'), subs).toBe(some);
      expectObservable(bus.on('miss')).toBe(all);
    });
  });

  it('takes any property key as a type, and shares nothing with another bus', () => {
    const types = ['__proto__', 'constructor', '', 0, '0', Symbol('hit')];
    const bus = createBus<Record<PropertyKey, number>>();
    const listeners = types.map((type) => record(bus.on(type)));
    types.forEach((type, index) => bus.publish(type, index));
    createBus<{ 0: number }>().publish(0, 9);
    expect(listeners.map(({ values }) => values)).toEqual([[0], [1], [2], [3], [4], [5]]);
  });

  it('delivers first in, first out when listeners publish', () => {
    const bus = newBus();
    const log: string[] = [];
    bus.on('start').subscribe(() => {
      bus.publish('ping', 1);
      bus.publish('ping', 2);
      log.push('start A');
    });
    bus.on('start').subscribe(() => log.push('start B'));
    bus.on('ping').subscribe((n) => bus.publish('pong', n));
    bus.on('ping').subscribe((n) => log.push(`ping ${n}`));
    bus.on('pong').subscribe((n) => log.push(`pong ${n}`));
    bus.publish('start');
    expect(log).toEqual(['start A', 'start B', 'ping 1', 'ping 2', 'pong 1', 'pong 2']);
  });

  it('starts a listener that joins in mid-delivery with the next event', () => {
    const bus = newBus();
    const seen: number[] = [];
    bus
      .on('ping')
      .pipe(take(1))
      .subscribe(() => {
        bus.publish('ping', 2);
        bus.on('ping').subscribe((n) => seen.push(n));
      });
    bus.publish('ping', 1);
    bus.publish('ping', 3);
    expect(seen).toEqual([2, 3]);
  });

  it('skips the listeners that leave in mid-delivery, and no others', () => {
    const bus = newBus();
    bus.on('ping').subscribe(() => listeners.slice(0, 4).forEach(({ stop }) => stop()));
    const listeners = Array.from({ length: 5 }, () => record(bus.on('ping')));
    bus.publish('ping', 1);
    bus.publish('ping', 2);
    expect(listeners.map(({ values }) => values)).toEqual([[], [], [], [], [1, 2]]);
  });

  it('can be listened to again after the last listener has left', () => {
    const bus = newBus();
    const pings = bus.on('ping');
    record(pings).stop();
    bus.publish('ping', 1);
    const again = record(pings);
    bus.publish('ping', 2);
    expect(again.values).toEqual([2]);
  });

  it("reports a listener's error, and goes on delivering", async () => {
    const uncaught = collectUncaught();
    const bus = newBus();
    const error = new Error('bad listener');
    bus.on('ping').subscribe((n) => {
      bus.publish('pong', n);
      throw error;
    });
    const [pings, pongs] = [record(bus.on('ping')), record(bus.on('pong'))];
    bus.publish('ping', 1);
    expect([pings.values, pongs.values]).toEqual([[1], [1]]);
    expect(await uncaught()).toEqual([error]);
  });

  it.each([
    ['linear', 1],
    ['exponential', 3],
  ])(
    'ends a cycle that is %s with an error that names its types, and stays usable',
    (_, fanOut) => {
      const bus = newBus();
      bus.on('start').subscribe(() => bus.publish('ping', 0));
      bus.on('ping').subscribe(() => bus.publish('pong', 0));
      const back = bus.on('pong').subscribe(() => {
        for (let i = 0; i < fanOut; i++) bus.publish('ping', 0);
      });
      expect(() => bus.publish('start')).toThrow(
        /^publish: .* more than 1000000 events .* a cycle among "ping", "pong"$/,
      );

      back.unsubscribe();
      const pongs = record(bus.on('pong'));
      bus.publish('start');
      expect(pongs.values).toEqual([0]);
    },
  );

  it('lets listeners add exactly 1,000,000 events to a delivery', () => {
    const bus = newBus();
    let last = NaN;
    bus.on('ping').subscribe((left) => {
      last = left;
      if (left) bus.publish('ping', left - 1);
    });
    bus.publish('ping', 1_000_000);
    expect(last).toBe(0);
    expect(() => bus.publish('ping', 1_000_001)).toThrow('a cycle among "ping"');
    expect(last).toBe(1);
  });

  it('serves 100,000 listeners in order, and lets them all leave', () => {
    const bus = newBus();
    const calls: number[] = [];
    const subscriptions = Array.from({ length: 100_000 }, (_, index) =>
      bus.on('start').subscribe(() => calls.push(index)),
    );
    bus.publish('start');
    for (const subscription of subscriptions) subscription.unsubscribe();
    bus.publish('start');
    expect(calls.length).toBe(100_000);
    expect(calls.every((index, position) => index === position)).toBe(true);
  });

  it('keeps no event once it is delivered', async () => {
    const bus = createBus<{ first: object; second: object }>();
    bus.on('first').subscribe((event) => bus.publish('second', event));
    const ref = new WeakRef({});
    bus.publish('first', ref.deref()!);
    expect(await isCollected(ref)).toBe(true);
    bus.publish('second', {});
  });

  it.each(['on', 'publish'] as const)('throws when %s is given a bad type', (call) => {
    const bus: Record<typeof call, (type: never) => unknown> = createBus<{ start: void }>();
    expect(() => bus[call](undefined as never)).toThrow(
      `${call}: type must be a string, number or symbol, got undefined`,
    );
  });
});
