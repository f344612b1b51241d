import { Observable, Subject } from 'rxjs';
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
import { LoopNode } from './loop';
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
  requireKnownOptions('createLoop', options, ['hz', 'step', 'maxDelta', 'stall', 'clock', 'pace']);
  const settings = readStepOptions('createLoop', options);
  const { clock = defaultClock(settings.step), pace } = options;
  requireObservable('createLoop', 'clock', clock);
  const extraReadings = new Subject<number>();
  const readings = new Observable<number>((subscriber) => {
    subscriber.add(extraReadings.subscribe((reading) => subscriber.next(reading)));
    return clock.subscribe(subscriber);
  });
  // Without a pace, nobody needs the clock's frames as objects.
  if (pace === undefined) return new LoopNode(readings, countReading, settings, extraReadings);

  requireFunction('createLoop', 'pace', pace);
  const paced = pace(toFrames()(readings));
  requireObservable('createLoop', 'what pace returns', paced);
  return new LoopNode(paced, countPaced, settings, extraReadings);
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
