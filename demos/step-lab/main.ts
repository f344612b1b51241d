import { combineLatest, filter, merge, Observable, scan, skip, switchMap } from 'rxjs';
import {
  blend,
  createLoop,
  fixedStep,
  hold,
  interpolate,
  limitRate,
  scaleTime,
  scanSteps,
  toFrames,
  type Tick,
} from 'tickstream';
import { applyPose, engineClock, renderScene } from 'tickstream/babylon';
import { lerpPose, type Pose } from 'tickstream/math';
import { createOverlay } from 'tickstream/devtools';
import { scaleSlider, slider } from '../shared/slider';
import { withStage } from '../shared/stage';
import { connectPauseButtons } from './pause-buttons';
import { showReadouts } from './readouts';
import { move } from './rules';
import { buildScenery, poseOf } from './scenery';
import { stallEvery } from './stalls';
import { steering } from './steering';

withStage((scene) => {
  const ships = buildScenery(scene);
  const clock = engineClock(scene.getEngine());
  const stick = hold(steering(), { x: 0, z: 0 });
  const steer = (ship: Pose, tick: Tick): Pose => move(ship, stick.value, tick.deltaSeconds);

  // What each loop hands on to the next.
  let last = { scale: 1, paused: false, overlayVisible: false };

  const play = (hz: number, fps: number) =>
    new Observable((run) => {
      const start = poseOf(ships.blended);

      // With a loop: fixed steps, shared by any number of pipelines.
      const loop = createLoop({ clock, hz, pace: limitRate(fps) });
      loop.scale = last.scale;
      const overlay = createOverlay(loop, { visible: last.overlayVisible, button: true });

      const ship$ = loop.ticks({ name: 'ship' }).pipe(scan(steer, start), overlay.tap('ship'));
      const ship = hold(ship$, start);
      ship.pipe(skip(1)).subscribe(applyPose(ships.stepped)); // Moves on ticks alone.
      ship.pipe(interpolate(loop, lerpPose)).subscribe(applyPose(ships.blended)); // On every frame.

      // With plain operators: readings become frames, frames ticks, ticks states, and states poses.
      // The loop only lends its controls. Its rate is 0 in a pause, when any tick is a Step.
      const frame$ = clock.pipe(toFrames(), limitRate(fps), scaleTime(loop.rate$));
      const step$ = loop.ticks({ name: 'plain ship' }).pipe(filter(() => loop.paused));
      const pose$ = merge(frame$, step$).pipe(
        fixedStep({ hz }),
        scanSteps(steer, start),
        blend(lerpPose),
      );
      run.add(pose$.subscribe(applyPose(ships.plain)));

      scaleSlider('time-scale', loop);
      connectPauseButtons(loop, last.paused);
      showReadouts(loop, ships);
      loop.dropped$.pipe(overlay.tap('dropped')).subscribe();

      renderScene(loop, scene);
      loop.start();
      return () => {
        last = { scale: loop.scale, paused: loop.paused, overlayVisible: overlay.visible };
        loop.dispose();
      };
    });

  // Tick rate and frame cap are fixed for a loop's life, so a new loop takes over where ships are.
  combineLatest([slider('tick-rate', 'change'), slider('frame-cap', 'change')])
    .pipe(switchMap(([hz, fps]) => play(hz, fps)))
    .subscribe();

  stallEvery(3000, slider('stall'));
});
