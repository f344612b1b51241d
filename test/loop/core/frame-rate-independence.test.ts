import fc from 'fast-check';
import {
  debounceTime,
  interval,
  map,
  merge,
  scan,
  share,
  Subject,
  switchMap,
  throttleTime,
} from 'rxjs';
import { onTick, slowMotion, withEvents } from 'tickstream';
import { expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

const DURATION = 3000;
type Push = { timeStamp: number; force: number };

/** A small game with input, timers and a hit-stop, played on frames that end at `readings`. */
function play(hz: number, scale: number, pushes: Push[], readings: number[]) {
  const { clock, loop } = startLoop({ hz });
  const world = loop.timeline('world');
  const input = new Subject<Push>();
  const push$ = input.pipe(
    onTick(world),
    map(({ force }) => force),
    share(),
  );
  const force$ = merge(
    push$.pipe(throttleTime(70, world.scheduler)),
    push$.pipe(debounceTime(45, world.scheduler)),
    interval(130, world.scheduler),
  );
  push$
    .pipe(switchMap(() => world.warp(slowMotion({ scale: 0.1, duration: 55, ease: 9 }))))
    .subscribe();
  const states = record(
    world.tick$.pipe(
      withEvents(force$),
      scan(
        ({ x, v }, [{ deltaSeconds }, forces]) => ({
          x: x + v * deltaSeconds,
          v: forces.reduce((sum, force) => sum * 0.9 + force, v - x * deltaSeconds),
        }),
        { x: 1, v: 0 },
      ),
    ),
  );

  loop.scale = scale;
  const waiting = [...pushes].sort((a, b) => a.timeStamp - b.timeStamp);
  for (const reading of readings) {
    while (waiting[0] && waiting[0].timeStamp <= reading) input.next(waiting.shift()!);
    clock.advance(reading - clock.now);
  }
  return states.values;
}

/** Frames of the given lengths, over and over, up to DURATION. */
function split(deltas: number[]) {
  const readings: number[] = [];
  for (let time = 0, i = 0; time < DURATION; i++) {
    time = Math.min(DURATION, time + deltas[i % deltas.length]!);
    readings.push(time);
  }
  return readings;
}

it('any split of the same time and stamped input gives the same states, bit for bit', () => {
  // Stamps are tenths of a millisecond, as in browsers, and often fall exactly on a tick.
  const stamp = fc.oneof(
    fc.integer({ min: 1, max: 30_000 }),
    fc.integer({ min: 1, max: 60 }).map((n) => n * 500),
  );
  const pushes = fc.array(
    fc.record({ timeStamp: stamp.map((n) => n / 10), force: fc.integer({ min: -9, max: 9 }) }),
    {
      maxLength: 40,
      size: 'max',
    },
  );
  const delta = fc.oneof(
    fc.integer({ min: 0, max: 125_000 }).map((n) => n / 1000),
    fc.constant(1000 / 60),
  );
  const deltas = fc.array(delta, { maxLength: 30 }).map((some) => [...some, 7]);
  const [hz, scale] = [fc.constantFrom(10, 30, 50, 60, 144), fc.constantFrom(0.5, 1, 2)];

  const property = fc.property(hz, scale, pushes, deltas, (rate, speed, input, lengths) => {
    const reference = play(rate, speed, input, split([1]));
    expect(reference).toHaveLength(3 * rate * speed);
    expect(play(rate, speed, input, split(lengths))).toEqual(reference);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
