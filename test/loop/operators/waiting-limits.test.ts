import { type Observable, Subject } from 'rxjs';
import { onFrame, onTick, type Timeline, withEvents } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

type Queue = (events: Observable<number>, world: Timeline) => Observable<unknown>;

const queues: [call: string, limit: number, queue: Queue][] = [
  ['onTick', 100_000, (events, world) => events.pipe(onTick(world))],
  ['withEvents', 100_000, (events, world) => world.tick$.pipe(withEvents(events))],
  ['onFrame', 1_000_000, (events, world) => events.pipe(onFrame(world))],
];

describe.each(queues)('what waits in %s', (call, limit, queue) => {
  function setUp() {
    const { loop, tick } = startLoop();
    const events = new Subject<number>();
    const seen = record(queue(events, loop.timeline('world')));
    const send = (count: number) => {
      for (let i = 0; i < count; i++) events.next(i);
    };
    return { events, seen, send, tick };
  }

  it('may reach the limit again and again', () => {
    const { seen, send, tick } = setUp();
    for (const count of [limit, limit]) {
      send(count);
      tick();
    }
    const values = seen.values.flat(2).filter((value) => typeof value === 'number');
    expect([values.length, seen.error]).toEqual([2 * limit, undefined]);
  });

  it('ends the stream with a clear error beyond the limit, and lets go of the source', () => {
    const { events, seen, send } = setUp();
    send(limit + 1);
    expect(String(seen.error)).toMatch(`RangeError: ${call}: more than ${limit} `);
    expect(events.observed).toBe(false);
  });
});
