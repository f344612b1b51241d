import { map } from 'rxjs';
import { type RunHelpers, TestScheduler } from 'rxjs/testing';
import { createLoop, type Loop } from 'tickstream';
import { expect } from 'vitest';

/** Runs a marble test on a loop with a step of 4 ms, whose clock reads at each `x` of `frames`. */
export function onLoop(frames: string, test: (loop: Loop, helpers: RunHelpers) => void) {
  const scheduler = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  scheduler.run((helpers) => {
    const clock = helpers.hot(frames).pipe(map(() => scheduler.now()));
    const loop = createLoop({ clock, step: 4 });
    loop.start();
    test(loop, helpers);
  });
}
