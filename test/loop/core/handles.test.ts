import { map, Observable, type OperatorFunction, scan } from 'rxjs';
import { interpolate, type TimeSource } from 'tickstream';
import { lerp } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

/** Every name that code can reach on an object, apart from those of `Object`. */
function membersOf(object: object): string[] {
  const names = new Set<string>();
  for (let each = object; each !== Object.prototype; each = Object.getPrototypeOf(each)) {
    for (const key of Reflect.ownKeys(each)) names.add(String(key));
  }
  names.delete('constructor');
  return [...names].sort();
}

describe('what users hold', () => {
  const streams = ['rate$', 'tick$', 'frame$', 'disposed$', 'ticks', 'frames'];
  const readings = ['name', 'time', 'tickIndex', 'ticking', 'rate'];
  const source = [...streams, ...readings, 'scheduler', 'timeline', 'children'];
  const timeline = [...source, 'scale', 'paused', 'pause', 'resume', 'warp', 'dispose'];

  it('has the members of its interface and no others', () => {
    const { loop } = startLoop();
    expect(membersOf(loop.real)).toEqual([...source].sort());
    expect(membersOf(loop.timeline('world'))).toEqual([...timeline].sort());
    expect(membersOf(loop)).toEqual(
      [...timeline, 'step', 'real', 'dropped$', 'start', 'stop', 'advance'].sort(),
    );
    expect(membersOf(loop.scheduler)).toEqual(['now', 'schedule']);
  });

  it('is the same object each time', () => {
    const { loop } = startLoop();
    const world = loop.timeline('world');
    expect(loop.children[0]).toBe(world);
    expect(loop.real).toBe(loop.real);
    expect(world.scheduler).toBe(world.scheduler);
  });
});

describe('ticking and tickIndex', () => {
  it('follow the ticks of their own time source', () => {
    const { loop, tick } = startLoop();
    const [world, menu] = [loop.timeline('world'), loop.timeline('menu')];
    menu.pause();
    const read = () => [world, menu, loop.real].map(({ ticking }) => ticking);
    const inTicks = record(loop.tick$.pipe(map(read)));
    const inFrames = record(loop.frame$.pipe(map(read)));
    expect(world.tickIndex).toBe(-1);
    tick(2);
    expect(inTicks.values).toEqual(Array(2).fill([true, false, false]));
    expect(inFrames.values).toEqual(Array(2).fill([false, false, false]));
    expect([world.tickIndex, menu.tickIndex]).toEqual([1, -1]);
  });

  it.each([30, 60, 144])('are enough to write interpolate, at %i fps', (fps) => {
    const own =
      (time: TimeSource): OperatorFunction<number, number> =>
      (states) =>
        new Observable((subscriber) => {
          let pair: { previous: number; current: number; tick: number } | undefined;
          subscriber.add(
            time.frames({ phase: 'blend' }).subscribe(({ alpha }) => {
              if (!pair) return;
              subscriber.next(
                lerp(pair.previous, pair.current, pair.tick === time.tickIndex ? alpha : 1),
              );
            }),
          );
          return states.subscribe((current) => {
            const previous = time.ticking && pair ? pair.current : current;
            pair = { previous, current, tick: time.tickIndex };
          });
        });
    const { loop, clock } = startLoop({ hz: 25 });
    const x$ = loop.tick$.pipe(scan((x) => x + 3, 0));
    const [ours, theirs] = [record(x$.pipe(interpolate(loop, lerp))), record(x$.pipe(own(loop)))];
    clock.run({ fps, duration: 500 });
    expect(theirs.values.length).toBeGreaterThan(10);
    expect(theirs.values).toEqual(ours.values);
  });
});
