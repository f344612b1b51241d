import { ignoreElements, NEVER, Observable, takeUntil, timer } from 'rxjs';
import { fail, requireKnownOptions, requireWhole } from '../../internal/validate';
import { requireTimeSource, runnerOf, type TimelineNode, type TimeSource } from '../../loop/core';
import { runMotors } from './pad-motors';

const DEFAULT_DURATION_MS = 200;

export interface RumbleOptions {
  /** How long the rumble lasts; 200 ms by default. With Infinity it lasts until it is unsubscribed. */
  duration?: number;
  /** The strength of the heavy, slow motor, from 0 to 1; 1 by default. */
  strong?: number;
  /** The strength of the light, fast motor, from 0 to 1; 1 by default. */
  weak?: number;
}

/**
 * Shakes a gamepad while subscribed, and completes after the duration in `time`, or with `time`. The
 * motors rest while `time` stands still. Of rumbles that overlap, the strongest has each motor.
 * Where there is no pad or no motor, the stream takes the same time and does nothing.
 *
 *     subscription   ^-----------|
 *     time           ---pause-----
 *     motors         ===-----====-
 *
 * @param index - The pad's `Gamepad.index`.
 * @example
 * hit$.pipe(mergeMap(() => rumble(loop, 0, { duration: 120, weak: 0.3 }))).subscribe();
 */
export function rumble(
  time: TimeSource,
  index: number,
  options: RumbleOptions = {},
): Observable<never> {
  const node = requireTimeSource('rumble', time);
  requireWhole('rumble', 'index', index, 0);
  return rumblePad(node, () => index, options);
}

/** A rumble that follows `findPad` from one pad to another. */
export function rumblePad(
  node: TimelineNode,
  findPad: () => number | undefined,
  options: RumbleOptions,
): Observable<never> {
  requireKnownOptions('rumble', options, ['duration', 'strong', 'weak']);
  const { duration = DEFAULT_DURATION_MS, strong = 1, weak = 1 } = options;
  if (!(typeof duration === 'number' && duration >= 0)) {
    fail('rumble', 'duration', 'a number from 0 up, or Infinity', duration);
  }
  for (const [name, strength] of Object.entries({ strong, weak })) {
    if (!(typeof strength === 'number' && strength >= 0 && strength <= 1)) {
      fail('rumble', name, 'a number from 0 to 1', strength);
    }
  }

  const pad = (): number | undefined => (node.rate > 0 ? findPad() : undefined);
  const end$ = duration === Infinity ? NEVER : timer(duration, node.scheduler);
  return new Observable<never>((subscriber) => {
    subscriber.add(runMotors(runnerOf(node), { strong, weak, pad }));
    return end$.pipe(ignoreElements()).subscribe(subscriber);
  }).pipe(takeUntil(node.disposal.at('release')));
}
