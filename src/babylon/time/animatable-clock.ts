import { intercept, override } from '../../internal/util';
import { fireEventsAtWrap, poseWithSkippedRounds, type RuntimeAnimation } from './animation-events';

/**
 * The private side of Babylon's `Animatable`, which has no public way to run on another clock.
 * Steering `speedRatio` instead would take it from the user, and at 0 it breaks `goToFrame`, loops
 * and ends. bind-animation.test.ts pins each of these members.
 */
export interface Animatable {
  readonly paused: boolean;
  readonly elapsedTime: number;
  readonly loopAnimation: boolean;
  readonly speedRatio: number;
  readonly fromFrame: number;
  readonly toFrame: number;
  getAnimations(): readonly RuntimeAnimation[];
  /** Poses the target for a reading of the scene's clock. */
  _animate: (now: number) => boolean;
  /** The clock readings at which the animatable began, and at which it was paused. */
  _localDelayOffset: number | null;
  _pausedDelay: number | null;
  /** Set from `goToFrame` until the next pose. */
  readonly _manualJumpDelay: number | null;
}

/**
 * Babylon treats any step back in time as a loop, and fires every event again. When Babylon
 * recomputes a position on a stopped clock, rounding can cause such a step. This margin moves the
 * position forward by more than the rounding error.
 */
const ROUNDING_MARGIN_MS = 1e-6;

/** A longer gap between poses is a sleep or a hidden tab, whose rounds are not made up for. */
const MAX_CATCH_UP_MS = 1000;

/**
 * Makes an animatable read `now` in place of the scene's clock, and returns a function that undoes
 * this. The animatable keeps its position across both changes.
 *
 * @param onPose - Called before each pose.
 */
export function replaceClock(
  animatable: Animatable,
  sceneNow: () => number,
  now: () => number,
  onPose: () => void,
): () => void {
  let speedOffset = speedOffsetOf(animatable);
  let hasPosed = false;
  let posedAt = now();
  const blends = new TimedBlends();

  const animateOnNewClock = (animate: Animatable['_animate']): boolean => {
    const pose = (): boolean => animate(now());
    onPose();
    const previousSpeedOffset = speedOffset;
    speedOffset = speedOffsetOf(animatable);
    const hasJumped = animatable._pausedDelay !== null || animatable._manualJumpDelay !== null;
    if (speedOffset !== previousSpeedOffset || (hasJumped && !animatable.paused))
      rebase(animatable, 0);

    const elapsedMs = now() - posedAt;
    posedAt = now();
    hasPosed = animatable._localDelayOffset !== null;
    if (animatable.paused) return pose();

    const animations = animatable.getAnimations();
    const blend = (): boolean => blends.pose(animations, elapsedMs, pose);
    const isContinuous = hasPosed && !hasJumped && elapsedMs <= MAX_CATCH_UP_MS;
    return isContinuous && mayJumpRound(animatable, elapsedMs)
      ? poseWithSkippedRounds(animations, animatable, blend)
      : blend();
  };

  rebase(animatable, now() - sceneNow());
  const restorers = [
    intercept(animatable, '_animate', animateOnNewClock),
    override(animatable, 'elapsedTime', {
      get: () => now() - (animatable._localDelayOffset ?? now()),
    }),
    ...animatable
      .getAnimations()
      .filter((animation) => animation._events.length)
      .map((animation) => fireEventsAtWrap(animation, animatable, () => hasPosed)),
  ];
  return () => {
    for (const restore of restorers) restore();
    rebase(animatable, sceneNow() - now());
  };
}

/** Whether so much time can hold a whole round. Half a round counts, to allow for rounding. */
function mayJumpRound(animatable: Animatable, elapsedMs: number): boolean {
  const { loopAnimation, speedRatio, fromFrame, toFrame } = animatable;
  const framesPerSecond = animatable.getAnimations()[0]?.animation.framePerSecond ?? 0;
  const frames = Math.abs(speedRatio * framesPerSecond * elapsedMs) / 1000;
  return loopAnimation && 2 * frames >= Math.abs(toFrame - fromFrame);
}

/** Moves the animatable's stored readings to a clock that is `offsetMs` ahead of their own. */
function rebase(animatable: Animatable, offsetMs: number): void {
  if (animatable._localDelayOffset !== null)
    animatable._localDelayOffset += offsetMs - ROUNDING_MARGIN_MS;
  if (animatable._pausedDelay !== null) animatable._pausedDelay += offsetMs;
}

/** The offset that Babylon adds to the position so that a change of `speedRatio` makes no jump. */
function speedOffsetOf(animatable: Animatable): number | undefined {
  return animatable.getAnimations()[0]?._absoluteFrameOffset;
}

/** Babylon's `blendingSpeed` is taken as the step for a frame of this length. */
const NOMINAL_FRAME_MS = 1000 / 60;

/**
 * Runs the blends of `enableBlending` by elapsed time. Babylon adds a fixed step at each pose,
 * which ties a blend's speed to the frame rate.
 */
class TimedBlends {
  /** Babylon's step at the latest pose, for each animation that is blending in. */
  readonly #steps = new Map<RuntimeAnimation, number>();

  /** Calls `pose`, with each blend `elapsedMs` further on than in the previous call. */
  pose(animations: readonly RuntimeAnimation[], elapsedMs: number, pose: () => boolean): boolean {
    if (!animations.some(isBlending)) return pose();

    const blending = animations.filter(isBlending);
    const factors = blending.map((animation) => {
      const step = this.#steps.get(animation) ?? 0;
      return (animation._blendingFactor += (step * elapsedMs) / NOMINAL_FRAME_MS);
    });
    const isRunning = pose();
    for (const [index, animation] of blending.entries()) {
      // A callback that has reset the animation has started its blend again.
      const step = Math.max(0, animation._blendingFactor - factors[index]!);
      animation._blendingFactor -= step;
      this.#steps.set(animation, step);
    }
    return isRunning;
  }
}

function isBlending(animation: RuntimeAnimation): boolean {
  return animation._enableBlending && animation._blendingFactor <= 1;
}
