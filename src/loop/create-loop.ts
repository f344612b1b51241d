import { tap } from 'rxjs';
import {
  requireFinite,
  requireFunction,
  requireNonNegative,
  requireObservable,
} from '../internal/check';
import { type Clock, displayClock, type Frame, timerClock, toFrames } from '../time';
import { readStepOptions } from '../time/step-options';
import { LoopNode } from './loop-node';
import type { Loop, LoopOptions } from './types';

/**
 * Makes a loop: one clock and one fixed step, shared by many pipelines in a declared order.
 * Nothing runs until `start`. When the clock completes the loop is disposed, and a clock's error
 * reaches every stream.
 *
 *     clock ─ pace ─┬─ real time: timers, one tick
 *                   └─ × scale ─ step ─┬─ each tick:  timers → input → logic → physics → post
 *                                      └─ each frame: blend → update → late → draw
 *
 * @example
 * const loop = createLoop({ hz: 30 });
 * loop.tick$.pipe(scan(move, start), interpolate(loop, lerpPose)).subscribe(applyPose(ship));
 * loop.start();
 */
export function createLoop(options: LoopOptions = {}): Loop {
  const settings = readStepOptions('createLoop', options);
  const { clock = defaultClock(settings.step), pace } = options;
  requireObservable('createLoop', 'clock', clock);
  const frames = clock.pipe(toFrames());
  if (pace === undefined) return new LoopNode(frames, settings);

  requireFunction('createLoop', 'pace', pace);
  const paced = pace(frames);
  requireObservable('createLoop', 'what pace returns', paced);
  return new LoopNode(paced.pipe(tap(checkPaced)), settings);
}

function defaultClock(step: number): Clock {
  return 'requestAnimationFrame' in globalThis ? displayClock() : timerClock(1000 / step);
}

function checkPaced({ delta, timestamp }: Frame): void {
  requireNonNegative('pace', 'delta', delta);
  requireFinite('pace', 'timestamp', timestamp);
}
