import { Observable } from 'rxjs';
import { Emitter } from '../../internal/emitter';
import {
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requireObservable,
} from '../../internal/validate';
import { deadlines, frameTimestamps } from '../../time/clocks';
import { type Clock, type Frame, type FrameCounter, readStepOptions } from '../../time/frames';
import { toFrames } from '../../time/operators';
import { LoopHandle } from './handles';
import { type FrameSource, LoopRunner } from './loop';
import type { Loop, LoopOptions } from './time-source';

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
  requireKnownOptions('createLoop', options, ['hz', 'step', 'maxDelta', 'stall', 'clock', 'pace']);
  const settings = readStepOptions('createLoop', options);
  const { clock = defaultClock(settings.step), pace } = options;
  requireObservable('createLoop', 'clock', clock);
  if (pace !== undefined) requireFunction('createLoop', 'pace', pace);
  return new LoopHandle(new LoopRunner(createFrameSource(clock, pace), settings));
}

function createFrameSource(clock: Clock, pace: LoopOptions['pace']): FrameSource {
  const injected = new Emitter<number>();
  const inject = (reading: number): void => injected.emit(reading);
  const reading$ = new Observable<number>((subscriber) => {
    injected.add(subscriber);
    return clock.subscribe(subscriber);
  });
  // Without a pace, nobody needs the clock's frames as objects.
  if (!pace) return { value$: reading$, count: countReading, inject };

  const paced$ = pace(toFrames()(reading$));
  requireObservable('createLoop', 'what pace returns', paced$);
  return { value$: paced$, count: countPaced, inject };
}

function defaultClock(step: number): Clock {
  return 'requestAnimationFrame' in globalThis ? frameTimestamps() : deadlines(step);
}

function countReading(frames: FrameCounter, reading: number): void {
  frames.read(reading);
}

function countPaced(frames: FrameCounter, { delta, timestamp }: Frame): void {
  requireNonNegative('pace', 'delta', delta);
  requireFinite('pace', 'timestamp', timestamp);
  frames.add(delta, timestamp);
}
