import { override } from '../../internal/util';
import { Blends, fireEventsAtWrap, type RuntimeAnimation } from './animatable-steps';

/**
 * The private side of Babylon's `Animatable`, which has no public way to run on another clock.
 * Steering `speedRatio` instead would take it from the user, and at 0 it breaks `goToFrame`, loops
 * and ends. bind-animation.test.ts pins each of these members.
 */
export interface Animatable {
  readonly paused: boolean;
  readonly elapsedTime: number;
  readonly fromFrame: number;
  readonly toFrame: number;
  getAnimations(): readonly RuntimeAnimation[];
  /** Poses the target for a reading of the scene's clock. */
  _animate: (now: number) => boolean;
  /** The readings at which it began, and at which it was paused. */
  _localDelayOffset: number | null;
  _pausedDelay: number | null;
  /** Set from `goToFrame` until the next pose. */
  readonly _manualJumpDelay: number | null;
}

/**
 * Babylon takes any step back for a loop, and fires every event again. Where it works out a
 * position anew on a clock that stands still, rounding can be such a step, so we lean forward by
 * this many milliseconds.
 */
const LEAN_MS = 1e-6;

/**
 * Makes an animatable read `now` in place of the scene's clock, and returns the way back. It keeps
 * its place across both changes.
 *
 * @param onPose - Called before each pose.
 */
export function replaceClock(
  animatable: Animatable,
  sceneNow: () => number,
  now: () => number,
  onPose: () => void,
): () => void {
  const animate = animatable._animate;
  let speedOffset = speedOffsetOf(animatable);
  let active = true;
  let hasPosed = false;
  let posedAt = now();
  const blends = new Blends();
  const pose = (): boolean => animate.call(animatable, now());

  const animateOnOurClock = (reading: number): boolean => {
    if (!active) return animate.call(animatable, reading);
    onPose();
    const before = speedOffset;
    speedOffset = speedOffsetOf(animatable);
    const moved = animatable._pausedDelay !== null || animatable._manualJumpDelay !== null;
    if (speedOffset !== before || (moved && !animatable.paused)) rebase(animatable, 0);

    const elapsedMs = now() - posedAt;
    posedAt = now();
    hasPosed = animatable._localDelayOffset !== null;
    return animatable.paused ? pose() : blends.pose(animatable.getAnimations(), elapsedMs, pose);
  };

  rebase(animatable, now() - sceneNow());
  const undo = [
    override(animatable, '_animate', { value: animateOnOurClock }),
    override(animatable, 'elapsedTime', {
      get: () => now() - (animatable._localDelayOffset ?? now()),
    }),
    ...animatable
      .getAnimations()
      .filter((animation) => animation._events.length)
      .map((animation) => fireEventsAtWrap(animation, animatable, () => hasPosed)),
  ];
  return () => {
    active = false;
    for (const restore of undo) restore();
    rebase(animatable, sceneNow() - now());
  };
}

/** Carries the readings that it remembers over to a clock that is `ahead` of their own. */
function rebase(animatable: Animatable, ahead: number): void {
  if (animatable._localDelayOffset !== null) animatable._localDelayOffset += ahead - LEAN_MS;
  if (animatable._pausedDelay !== null) animatable._pausedDelay += ahead;
}

/** What Babylon adds to the position so that a change of `speedRatio` makes no jump. */
function speedOffsetOf(animatable: Animatable): number | undefined {
  return animatable.getAnimations()[0]?._absoluteFrameOffset;
}
