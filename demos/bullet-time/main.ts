// The game is in game.ts. This file gives it the page's devices, and draws it.
import { merge } from 'rxjs';
import { createLoop, keyboard, screenButton, screenStick } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay, createRecorder } from 'tickstream/devtools';
import { element } from '../shared/dom';
import { withPhysicsStage } from '../shared/physics-stage';
import { startGame } from './game';
import { showHud } from './hud';
import { readPanel, showTimelines } from './panel';
import { drawGame } from './view/draw';
import { buildScenery } from './view/scenery';

withPhysicsStage(async (scene) => {
  // `?play=bug.recording` first plays the recording at that address.
  const address = new URLSearchParams(location.search).get('play');
  const play = address ? await (await fetch(address)).text() : undefined;

  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 60 });
  const recorder = createRecorder(loop, { play });
  createOverlay(loop, {
    visible: false,
    button: true,
    game: { name: 'createGame', from: './headless' },
  });

  const input$ = merge(
    keyboard(),
    screenStick(element('#stick', HTMLElement), { x: 'ScreenX', y: 'ScreenY' }),
    screenButton(element('#bullet-time', HTMLElement), 'ScreenSlow', { styled: false }),
  ).pipe(recorder.input);
  const game = startGame(loop, input$, { scene, panel: readPanel(), seed: Date.now() });

  const scenery = buildScenery(scene, game.crates);
  drawGame(game, scenery);
  showHud(game, scenery.tint);
  showTimelines(loop.real, Object.values(game.timelines));

  renderScene(loop, scene);
  loop.start();
});
