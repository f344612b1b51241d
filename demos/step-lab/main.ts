// The ships' pipelines are in ships.ts. This file gives them a loop, and the page's controls.
import { combineLatest, Observable, skip, switchMap } from 'rxjs';
import { createLoop, hold, limitRate, toFrames } from 'tickstream';
import { applyPose, engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { scaleSlider, slider } from '../shared/slider';
import { withStage } from '../shared/stage';
import { connectPauseButtons } from './pause-buttons';
import { showReadouts } from './readouts';
import { buildScenery, poseOf } from './scenery';
import { flyShips } from './ships';
import { stallEvery } from './stalls';
import { steering } from './steering';

withStage((scene) => {
  const ships = buildScenery(scene);
  const clock = engineClock(scene.getEngine());
  const stick = hold(steering(), { x: 0, z: 0 });

  // What each loop hands on to the next.
  let last = { scale: 1, paused: false, overlayVisible: false };

  const play = (hz: number, fps: number) =>
    new Observable((run) => {
      const loop = createLoop({ clock, hz, pace: limitRate(fps) });
      loop.scale = last.scale;
      const overlay = createOverlay(loop, { visible: last.overlayVisible, button: true });

      const frame$ = clock.pipe(toFrames(), limitRate(fps));
      const { stepped, blended$, plain$ } = flyShips(loop, frame$, stick, poseOf(ships.blended));
      stepped.pipe(skip(1), overlay.tap('ship')).subscribe(applyPose(ships.stepped));
      blended$.subscribe(applyPose(ships.blended));
      run.add(plain$.subscribe(applyPose(ships.plain)));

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
