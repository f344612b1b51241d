import type { Observable } from 'rxjs';
import { createLoop, type LoopOptions } from 'tickstream';
import { manualClock } from 'tickstream/testing';

/** A running loop on a manual clock, past its frame 0. The step is 10 ms unless `hz` is given. */
export function startLoop(options: LoopOptions = {}) {
  const clock = manualClock();
  const loop = createLoop({ clock, ...(options.hz ? {} : { step: 10 }), ...options });
  loop.start();
  /** Runs `count` frames of one tick each. */
  const tick = (count = 1) => {
    for (let i = 0; i < count; i++) clock.advance(loop.step);
  };
  return { clock, loop, tick };
}

/** Subscribes, and keeps all that the stream does. */
export function record<T>(source: Observable<T>) {
  const seen = { values: [] as T[], error: undefined as unknown, completed: false };
  const subscription = source.subscribe({
    next: (value) => seen.values.push(value),
    error: (error) => (seen.error = error),
    complete: () => (seen.completed = true),
  });
  return Object.assign(seen, {
    stop: () => subscription.unsubscribe(),
    /** One field of each value. */
    pluck: <K extends keyof T>(key: K) => seen.values.map((value) => value[key]),
  });
}

/** Whether the garbage collector can take what `ref` points at. */
export async function isCollected(ref: WeakRef<object>) {
  // V8 holds a closure's variables while it compiles the closure on another thread.
  for (const delay of [0, 10, 100, 500]) {
    // A WeakRef keeps its target until the task that touched it has ended.
    await new Promise((resolve) => setTimeout(resolve, delay));
    globalThis.gc!();
    if (!ref.deref()) return true;
  }
  return false;
}
