// What Babylon does once for each pose of an animation, and so at a speed set by the frame rate.
// The members here are private to Babylon, and bind-animation.test.ts pins them.
import { override } from '../../internal/util';

/** Babylon's `blendingSpeed` is taken as the step for a frame of this length. */
const NOMINAL_FRAME_MS = 1000 / 60;

/** One animated property of a playing animatable. */
export interface RuntimeAnimation {
  /** The frame of the latest pose. */
  readonly currentFrame: number;
  readonly _absoluteFrameOffset: number;
  readonly _enableBlending: boolean;
  /** How far it has blended in, from 0. Past 1 the blend is over. */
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

/** Runs the blends of `enableBlending` by elapsed time. Babylon adds a fixed step at each pose. */
export class Blends {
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
 * straight to the next round, and so loses more of them the longer a frame is. Returns the way back.
 *
 * @param hasPosed - False in the first pose, which Babylon may take for a wrap.
 */
export function fireEventsAtWrap(
  animation: RuntimeAnimation,
  range: { readonly fromFrame: number; readonly toFrame: number },
  hasPosed: () => boolean,
): () => void {
  const onLoop = animation._onLoop;
  const value = (): void => {
    const { currentFrame, _events: events } = animation;
    const direction = Math.sign(range.toFrame - range.fromFrame);
    const isLeft = ({ frame, isDone }: AnimationEvent): boolean =>
      !isDone && direction * (frame - currentFrame) > 0 && direction * (range.toFrame - frame) >= 0;

    for (const event of hasPosed() ? events.filter(isLeft) : []) {
      if (event.onlyOnce) events.splice(events.indexOf(event), 1);
      event.isDone = true;
      event.action(range.toFrame);
    }
    onLoop.call(animation);
  };
  return override(animation, '_onLoop', { value });
}
