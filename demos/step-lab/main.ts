import { combineLatest, Observable, scan, skip, switchMap } from 'rxjs';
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
import { slider } from '../shared/slider';
import { withStage } from '../shared/stage';
import { showReadouts } from './readouts';
import { move } from './rules';
import { buildScenery, poseOf } from './scenery';
import { stallEvery } from './stalls';
import { steering } from './steering';

withStage((scene) => {
  const ships = buildScenery(scene);
  const clock = engineClock(scene.getEngine());
  const scale$ = slider('time-scale');
  const stick = hold(steering(), { x: 0, z: 0 });
  const steer = (ship: Pose, tick: Tick): Pose => move(ship, stick.value, tick.deltaSeconds);

  let visible = false; // Each loop has its own overlay, which is open if the last one was.

  const play = (hz: number, fps: number) =>
    new Observable((run) => {
      const start = poseOf(ships.blended);

      // With plain operators: readings become frames, frames ticks, ticks states, and states poses.
      const pose$ = clock.pipe(
        toFrames(),
        limitRate(fps),
        scaleTime(scale$),
        fixedStep({ hz }),
        scanSteps(steer, start),
        blend(lerpPose),
      );
      run.add(pose$.subscribe(applyPose(ships.plain)));

      // With a loop: the same steps, shared by any number of pipelines.
      const loop = createLoop({ clock, hz, pace: limitRate(fps) });
      const overlay = createOverlay(loop, { visible });
      run.add(scale$.subscribe((scale) => (loop.scale = scale)));

      const ship = hold(loop.tick$.pipe(scan(steer, start), overlay.tap('ship')), start);
      ship.pipe(skip(1)).subscribe(applyPose(ships.stepped)); // Moves on ticks alone.
      ship.pipe(interpolate(loop, lerpPose)).subscribe(applyPose(ships.blended)); // On every frame.

      loop.dropped$.pipe(overlay.tap('dropped')).subscribe();

      renderScene(loop, scene);
      showReadouts(loop, ships);
      loop.start();
      return () => {
        visible = overlay.visible;
        loop.dispose();
      };
    });

  // Tick rate and frame cap are fixed for a loop's life, so a new loop takes over where ships are.
  combineLatest([slider('tick-rate', 'change'), slider('frame-cap', 'change')])
    .pipe(switchMap(([hz, fps]) => play(hz, fps)))
    .subscribe();

  stallEvery(3000, slider('stall'));
});
