// Babylon fires a looping clip's events by comparing two poses, and so loses more of them the longer
// a frame is. These functions fire the lost ones.
import { intercept } from '../../internal/util';

/**
 * One animated property of a playing animatable. bind-animation.test.ts pins its private members.
 */
export interface RuntimeAnimation {
  readonly animation: { readonly framePerSecond: number };
  /** The frame of the latest pose. */
  readonly currentFrame: number;
  /** The position of the latest pose, in frames, before it is wrapped into the clip. */
  readonly _previousAbsoluteFrame: number;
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

interface FrameRange {
  readonly fromFrame: number;
  readonly toFrame: number;
}

/**
 * Fires the events between a clip's latest pose and its end, when it wraps around. Babylon goes
 * straight to the next round. Returns a function that removes the patch.
 *
 * @param hasPosed - False in the first pose, which Babylon may take for a wrap.
 */
export function fireEventsAtWrap(
  animation: RuntimeAnimation,
  range: FrameRange,
  hasPosed: () => boolean,
): () => void {
  return intercept(animation, '_onLoop', (onLoop) => {
    const { currentFrame } = animation;
    const isAhead = (frame: number): boolean =>
      frame !== currentFrame && isBetween(frame, currentFrame, range.toFrame);
    if (hasPosed()) fireEvents(animation, isAhead, range.toFrame);
    onLoop();
  });
}

/**
 * Calls `pose`, and then plays the loop callbacks and events of each whole round that the pose has
 * jumped over. Such a round goes from the new position to the same position.
 */
export function poseWithSkippedRounds(
  animations: readonly RuntimeAnimation[],
  range: FrameRange,
  pose: () => boolean,
): boolean {
  const before = animations.map(
    (each) => [each._previousAbsoluteFrame, each.currentFrame] as const,
  );
  if (!pose()) return false;

  const length = Math.abs(range.toFrame - range.fromFrame);
  for (const [index, [absoluteBefore, frameBefore]] of before.entries()) {
    const animation = animations[index];
    // A callback may have stopped the group.
    if (!animation) break;
    const { currentFrame, _previousAbsoluteFrame: absolute } = animation;
    const travelled = absolute - absoluteBefore;
    const seen = (Math.sign(travelled) * (currentFrame - frameBefore) + length) % length;
    const isBehind = (frame: number): boolean => isBetween(frame, range.fromFrame, currentFrame);
    for (let left = Math.round((Math.abs(travelled) - seen) / length); left > 0; left--) {
      animation._onLoop();
      for (const event of animation._events) event.isDone = false;
      fireEvents(animation, isBehind, currentFrame);
    }
  }
  return true;
}

function fireEvents(
  { _events: events }: RuntimeAnimation,
  isDue: (frame: number) => boolean,
  reportedFrame: number,
): void {
  for (const event of events.filter(({ frame, isDone }) => !isDone && isDue(frame))) {
    if (event.onlyOnce) events.splice(events.indexOf(event), 1);
    event.isDone = true;
    event.action(reportedFrame);
  }
}

function isBetween(frame: number, one: number, other: number): boolean {
  return frame >= Math.min(one, other) && frame <= Math.max(one, other);
}
