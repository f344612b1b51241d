import {
  bufferTime,
  debounceTime,
  delay,
  interval,
  type Observable,
  observeOn,
  of,
  type SchedulerLike,
  Subject,
  throttleTime,
  timeout,
} from 'rxjs';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

type Pipeline = (source: Observable<string>, scheduler: SchedulerLike) => Observable<unknown>;

const INPUT = new Map([
  [20, 'a'],
  [40, 'b'],
  [120, 'c'],
]);

/** What each pipeline emits, as `value@time` on its timeline, when fed INPUT for 200 ms of it. */
const CASES: [string, Pipeline, string][] = [
  ['delay', (source, on) => source.pipe(delay(60, on)), 'a@80 b@100 c@180'],
  ['interval', (_, on) => interval(60, on), '0@60 1@120 2@180'],
  ['throttleTime', (source, on) => source.pipe(throttleTime(60, on)), 'a@20 c@120'],
  ['debounceTime', (source, on) => source.pipe(debounceTime(60, on)), 'b@100 c@180'],
  ['bufferTime', (source, on) => source.pipe(bufferTime(60, on)), 'a,b@60 @120 c@180'],
  [
    'timeout',
    (source, scheduler) => source.pipe(timeout({ each: 60, scheduler, with: () => of('late') })),
    'a@20 b@40 late@100',
  ],
];

function play(pipeline: Pipeline, { scale = 1, pauseAt = -1 }) {
  const { loop, tick } = startLoop();
  const world = loop.timeline('world');
  const source = new Subject<string>();
  const seen: string[] = [];
  world.scale = scale;
  pipeline(source, world.scheduler).subscribe((value) =>
    seen.push(`${String(value)}@${world.time}`),
  );

  while (world.time < 200) {
    tick();
    const value = INPUT.get(world.time);
    if (value) source.next(value);
    if (world.time === pauseAt) {
      world.pause();
      tick(100);
      world.resume();
    }
  }
  return { seen: seen.join(' '), loopTime: loop.time };
}

describe.each([
  ['at full speed', { scale: 1 }, 200],
  ['at half speed', { scale: 0.5 }, 400],
  ['at double speed', { scale: 2 }, 100],
  ['paused for a second', { scale: 1, pauseAt: 40 }, 1200],
])("RxJS's operators on a timeline %s", (_, setting, loopTime) => {
  it.each(CASES)('%s', (_name, pipeline, seen) => {
    expect(play(pipeline, setting)).toEqual({ seen, loopTime });
  });

  it('observeOn', () => {
    const next = [...INPUT].map(([time, value]) => `${value}@${time + 10 * setting.scale}`);
    expect(play((source, on) => source.pipe(observeOn(on)), setting)).toEqual({
      seen: next.join(' '),
      loopTime,
    });
  });
});
