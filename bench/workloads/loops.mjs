// One fixed-step loop, written four ways. Each takes the systems, in order, and returns the
// function that hands it a clock reading.
import { createRequire } from 'node:module';
import { Schedule } from 'directed';
import { Observable } from 'rxjs';
import { createLoop } from 'tickstream';

/** 64 Hz. The step is exact in binary, so no loop's rounding gives a frame two ticks or none. */
export const STEP = 1000 / 64;
const MAX_DELTA = 250;

export function tickstreamLoop(systems) {
  return withClock((clock) => {
    const loop = createLoop({ clock, step: STEP });
    systems.forEach((system, order) => {
      loop.ticks({ name: `system ${order}`, order }).subscribe(system);
    });
    loop.start();
  });
}

export function handLoop(systems) {
  const tick = { deltaSeconds: STEP / 1000 };
  let last = 0;
  let pending = 0;
  return (now) => {
    pending += Math.min(now - last, MAX_DELTA);
    last = now;
    for (; pending >= STEP; pending -= STEP) {
      for (let i = 0; i < systems.length; i++) systems[i](tick);
    }
  };
}

/** mainloop.js is a singleton that takes `requestAnimationFrame` from `window` as it loads. */
export function mainloopLoop(systems) {
  let onFrame;
  globalThis.window = { requestAnimationFrame: (callback) => void (onFrame = callback) };
  const MainLoop = createRequire(import.meta.url)('mainloop.js');
  delete globalThis.window;

  const tick = { deltaSeconds: STEP / 1000 };
  MainLoop.setSimulationTimestep(STEP)
    .setUpdate(() => {
      for (let i = 0; i < systems.length; i++) systems[i](tick);
    })
    .start();
  return (now) => onFrame(now);
}

/** directed orders systems but keeps no time, so it gets the hand-written accumulator. */
export function directedLoop(systems) {
  const schedule = new Schedule();
  systems.forEach((system, i) => schedule.add(system, i ? { after: systems[i - 1] } : {}));
  schedule.build();

  const tick = { deltaSeconds: STEP / 1000 };
  let last = 0;
  let pending = 0;
  return (now) => {
    let running;
    pending += Math.min(now - last, MAX_DELTA);
    last = now;
    for (; pending >= STEP; pending -= STEP) running = schedule.run(tick);
    return running;
  };
}

function withClock(connect) {
  let reader;
  connect(new Observable((subscriber) => void (reader = subscriber)));
  return (now) => reader.next(now);
}
