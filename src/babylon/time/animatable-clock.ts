import { intercept, override } from '../../internal/util';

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
    return animatable.paused ? pose() : blends.pose(animatable.getAnimations(), elapsedMs, pose);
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
 * One animated property of a playing animatable. bind-animation.test.ts pins its private members.
 */
export interface RuntimeAnimation {
  /** The frame of the latest pose. */
  readonly currentFrame: number;
  readonly _absoluteFrameOffset: number;
  readonly _enableBlending: boolean;
  /** How far the animation has blended in, from 0. Past 1 the blend is over. */
  _blendingFactor: number;
  readonly _events: AnimationEvent[];
  /** Called when the clip wraps around, before its events are armed again. */
  _onLoop: () => void;
}

interface AnimationEvent {
  readonly frame: number;
  readonly onlyOnce?: boolean;
  isDone: boolean;
  action(frame: number): void;
}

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

/**
 * Fires the events between a clip's latest pose and its end, when it wraps around. Babylon goes
 * straight to the next round, and so loses more events the longer a frame is. Returns a function
 * that removes the patch.
 *
 * @param hasPosed - False in the first pose, which Babylon may take for a wrap.
 */
function fireEventsAtWrap(
  animation: RuntimeAnimation,
  range: { readonly fromFrame: number; readonly toFrame: number },
  hasPosed: () => boolean,
): () => void {
  return intercept(animation, '_onLoop', (onLoop) => {
    const { currentFrame, _events: events } = animation;
    const direction = Math.sign(range.toFrame - range.fromFrame);
    const isMissed = ({ frame, isDone }: AnimationEvent): boolean =>
      !isDone && direction * (frame - currentFrame) > 0 && direction * (range.toFrame - frame) >= 0;

    for (const event of hasPosed() ? events.filter(isMissed) : []) {
      if (event.onlyOnce) events.splice(events.indexOf(event), 1);
      event.isDone = true;
      event.action(range.toFrame);
    }
    onLoop();
  });
}
