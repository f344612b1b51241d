// The habits that docs/frame-rate.md warns of do break a game, and its remedies do mend it.
import { filter, map, type Observable, sample, scan, startWith, tap } from 'rxjs';
import { throttleTime, withLatestFrom } from 'rxjs';
import { type ControlEvent, hold, type Loop, onTick } from 'tickstream';
import { type Timeline, withEvents } from 'tickstream';
import { checkFrameRates, inputScript } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

type Game = (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>;

const input = inputScript().tap('Space', 130).hold('Space', { from: 425, to: 690 });
const count = () => scan((sum: number) => sum + 1, 0);

/** A stream's latest value, in each tick. */
function watch(loop: Loop, value$: Observable<number>) {
  const held = hold(value$, 0);
  return loop.ticks({ phase: 'post' }).pipe(map(() => held.value));
}

/** The timeline's time at each input, which also halves its speed. */
function slowDown(time: Timeline, input$: Observable<ControlEvent>) {
  return input$.pipe(
    onTick(time),
    tap(() => (time.scale /= 2)),
    map(() => time.time),
  );
}

const habits: [string, Game, Game][] = [
  [
    'a time operator with no scheduler',
    (loop) => watch(loop, loop.tick$.pipe(throttleTime(100), count())),
    (loop) => watch(loop, loop.tick$.pipe(throttleTime(100, loop.scheduler), count())),
  ],
  [
    'an event straight into the rules',
    (loop, input$) => watch(loop, input$.pipe(count())),
    (loop, input$) => watch(loop, input$.pipe(onTick(loop), count())),
  ],
  [
    'withLatestFrom',
    (loop, input$) =>
      loop.tick$.pipe(
        withLatestFrom(input$.pipe(startWith(undefined))),
        map(([, event]) => event?.value),
      ),
    (loop, input$) =>
      loop.tick$.pipe(
        withEvents(input$.pipe(onTick(loop))),
        map(([, events]) => events.map(({ value }) => value)),
      ),
  ],
  [
    'moving on frames',
    (loop) => watch(loop, loop.frame$.pipe(scan((x, { delta }) => x + delta, 0))),
    (loop) => watch(loop, loop.tick$.pipe(scan((x, { delta }) => x + delta, 0))),
  ],
  [
    'sampling before a rule',
    (loop) => watch(loop, loop.tick$.pipe(sample(loop.frame$), filter(isEven), count())),
    (loop) => watch(loop, loop.tick$.pipe(filter(isEven), count())),
  ],
  [
    'a rule that scales the loop',
    (loop, input$) => watch(loop, slowDown(loop, input$)),
    (loop, input$) => watch(loop, slowDown(loop.timeline('world'), input$)),
  ],
];

function isEven({ index }: { index: number }) {
  return index % 2 === 0;
}

describe.each(habits)('%s', (_, broken, mended) => {
  const options = (game: Game) => (game.length > 1 ? { input } : {});

  it('makes the game depend on the frame rate', () => {
    expect(() => checkFrameRates(broken, options(broken))).toThrow('results first differ');
  });

  it('has a remedy', () => {
    expect(checkFrameRates(mended, options(mended)).count).toBeGreaterThan(0);
  });
});
