import { map, Observable, Subscription } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireObservable,
  requirePositive,
} from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { frameSlot } from '../../loop/schedule';
import { blendEntities } from './blend-entities';
import type { Entity } from './entity';

/** What a kill-cam records in a frame: the entities, alone or with other values to draw. */
export type KillCamFrame = readonly Entity[] | { readonly entities: readonly Entity[] };

/** The options of {@link createKillCam}. */
export interface KillCamOptions {
  /** How many of the latest milliseconds are kept; 5,000 by default. */
  duration?: number;
}

/** The options of {@link KillCam.play}. */
export interface KillCamPlayOptions {
  /** How many of the latest recorded milliseconds to play; all that are kept by default. */
  duration?: number;
  /** 1 by default. 0.5 is slow motion, and a negative speed plays backwards. */
  speed?: number;
}

/** The last seconds of what was drawn. */
export interface KillCam<Frame> {
  /**
   * Plays the recording as it stands at subscription, once per frame, and then completes. Entities
   * are blended between the recorded frames. The recording goes on meanwhile.
   */
  play(options?: KillCamPlayOptions): Observable<Frame>;
  /** Stops recording, drops the recording, and completes every playback. */
  dispose(): void;
}

interface Sample<Frame> {
  readonly time: number;
  readonly frame: Frame;
}

const CALL = 'createKillCam';
const DEFAULT_DURATION_MS = 5000;
/** Samples are at least this far apart, so that memory does not grow with the frame rate. */
const MIN_SAMPLE_GAP_MS = 4;

/**
 * Keeps the last seconds of a match's `entities$`, to play them back. It works with every driver.
 * The recording outlasts its match, until the kill-cam or the time source is disposed.
 *
 *     entities$              a  b  c  d  e  f  g  h
 *     play({ speed: 0.5 })            a  ab b  bc c|
 *
 * @param time - The time that is recorded and played by. `loop.real` goes on in a pause.
 * @example
 * const killCam = createKillCam(loop.real, match.entities$);
 * death$.pipe(switchMap(() => killCam.play({ duration: 3000, speed: 0.5 }))).subscribe(draw);
 */
export function createKillCam<Frame extends KillCamFrame>(
  time: TimeSource,
  frame$: Observable<Frame>,
  options: KillCamOptions = {},
): KillCam<Frame> {
  const node = requireTimeSource(CALL, time);
  requireObservable(CALL, 'frame$', frame$);
  requireKnownOptions(CALL, options, ['duration']);
  const { duration: keptMs = DEFAULT_DURATION_MS } = options;
  requirePositive(CALL, 'duration', keptMs);

  const samples: Sample<Frame>[] = [];
  let latest: Frame | undefined;
  let now = 0;
  let failure: { readonly error: unknown } | undefined;
  const teardown = new Subscription(() => {
    samples.length = 0;
    latest = undefined;
  });

  teardown.add(
    frame$.pipe(map(requireFrame)).subscribe({
      next: (frame) => (latest = frame),
      error: (error: unknown) => (failure = { error }),
    }),
  );
  teardown.add(
    node.frames(frameSlot(CALL, {}, { phase: 'draw' })).subscribe({
      next: ({ delta }) => {
        now += delta;
        if (latest) addSample(samples, { time: now, frame: latest }, keptMs);
        latest = undefined;
      },
      error: () => teardown.unsubscribe(),
      complete: () => teardown.unsubscribe(),
    }),
  );

  return {
    dispose: () => teardown.unsubscribe(),
    play(playOptions = {}) {
      const call = 'killCam.play';
      requireKnownOptions(call, playOptions, ['duration', 'speed']);
      const { duration = keptMs, speed = 1 } = playOptions;
      requirePositive(call, 'duration', duration);
      if (duration > keptMs)
        fail(call, 'duration', `at most the ${keptMs} that are kept`, duration);
      if (!Number.isFinite(speed) || !speed) fail(call, 'speed', 'a finite number but 0', speed);

      return new Observable<Frame>((subscriber) => {
        // A match that has failed leaves a recording all the same.
        if (!samples.length)
          return failure ? subscriber.error(failure.error) : subscriber.complete();
        const clip = samples.slice();
        const end = clip.at(-1)!.time;
        const start = Math.max(end - duration, clip[0]!.time);
        let playedMs: number | undefined;

        const stop = (): void => subscriber.complete();
        teardown.add(stop);
        subscriber.add(() => teardown.remove(stop));
        return node.frames(frameSlot(call, {}, { phase: 'blend' })).subscribe({
          next: ({ delta }) => {
            playedMs = playedMs === undefined ? 0 : playedMs + delta * Math.abs(speed);
            const moment =
              speed > 0 ? Math.min(start + playedMs, end) : Math.max(end - playedMs, start);
            subscriber.next(frameAt(clip, moment));
            if (playedMs >= end - start) subscriber.complete();
          },
          error: (error: unknown) => subscriber.error(error),
          complete: stop,
        });
      });
    },
  };
}

function requireFrame<Frame extends KillCamFrame>(frame: Frame): Frame {
  if (Array.isArray(entitiesOf(frame))) return frame;
  return fail(CALL, 'each frame', 'an array of entities, or an object with `entities`', frame);
}

function addSample<Frame>(samples: Sample<Frame>[], sample: Sample<Frame>, keptMs: number): void {
  // The newest frame is always kept. It takes the place of one that came too soon after its own.
  const [before, last] = [samples.at(-2), samples.at(-1)];
  const isLastTooClose = before && last!.time - before.time < MIN_SAMPLE_GAP_MS;
  if (isLastTooClose || last?.time === sample.time) samples.pop();
  samples.push(sample);
  while (samples[1] && samples[1].time <= sample.time - keptMs) samples.shift();
}

/** Whatever is not blended comes from the latest sample up to that moment. */
function frameAt<Frame extends KillCamFrame>(
  clip: readonly Sample<Frame>[],
  moment: number,
): Frame {
  const next = clip.findIndex(({ time }) => time > moment);
  if (next < 0) return clip.at(-1)!.frame;
  const [from, to] = [clip[next - 1]!, clip[next]!];
  const alpha = (moment - from.time) / (to.time - from.time);
  const entities = blendEntities(entitiesOf(from.frame), entitiesOf(to.frame), alpha);
  const frame: KillCamFrame = Array.isArray(from.frame)
    ? entities
    : { ...(from.frame as object), entities };
  return frame as Frame;
}

function entitiesOf(frame: KillCamFrame): readonly Entity[] {
  return Array.isArray(frame) ? frame : (frame as { entities: readonly Entity[] })?.entities;
}
