import { filter, merge, type Observable, scan } from 'rxjs';
import { blend, fixedStep, type Frame, type Held, hold, interpolate, type Loop } from 'tickstream';
import { scaleTime, scanSteps, type Tick } from 'tickstream';
import { lerpPose, type Pose } from 'tickstream/math';
import { move, type Stick } from './rules';

/** The same ship, three times over. */
export interface Ships {
  /** Moves on ticks alone. */
  readonly stepped: Held<Pose>;
  /** Moves on every frame. */
  readonly blended$: Observable<Pose>;
  readonly plain$: Observable<Pose>;
}

/** @param frame$ - Frames for the ship that does without the loop. */
export function flyShips(
  loop: Loop,
  frame$: Observable<Frame>,
  stick: Held<Stick>,
  start: Pose,
): Ships {
  const steer = (ship: Pose, tick: Tick): Pose => move(ship, stick.value, tick.deltaSeconds);

  // With a loop: fixed steps, shared by any number of pipelines.
  const stepped = hold(loop.ticks({ name: 'ship' }).pipe(scan(steer, start)), start);
  const blended$ = stepped.pipe(interpolate(loop, lerpPose));

  // With plain operators: frames become ticks, ticks states, and states poses.
  // The loop only lends its controls. Its rate is 0 in a pause, when any tick is a Step.
  const step$ = loop.ticks({ name: 'plain ship' }).pipe(filter(() => loop.paused));
  const plain$ = merge(frame$.pipe(scaleTime(loop.rate$)), step$).pipe(
    fixedStep({ step: loop.step }),
    scanSteps(steer, start),
    blend(lerpPose),
  );
  return { stepped, blended$, plain$ };
}
