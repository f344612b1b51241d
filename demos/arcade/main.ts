import { filter, map, merge, switchMap } from 'rxjs';
import { createLoop, gamepads, keyboard, pauseOnBlur } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { element } from '../shared/dom';
import { withStage } from '../shared/stage';
import { screenButton, screenClick, screenStick } from '../shared/touch-controls';
import { createGame } from './rules/game';
import { drawLevel, parade } from './view/bodies';
import { followCamera } from './view/camera';
import { buildExplosions } from './view/explosions';
import { showHud } from './view/hud';
import { showMenu } from './view/menu';
import { buildModels } from './view/models';
import { buildScenery } from './view/scenery';

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 60 });
  const overlay = createOverlay(loop, { visible: false, button: true });

  // Every device is a stream of the same events, so the rules cannot tell them apart.
  const byId = (id: string): HTMLElement => element(`#${id}`, HTMLElement);
  const input = merge(
    keyboard(),
    gamepads(loop.real),
    screenStick(byId('stick'), { x: 'ScreenX', y: 'ScreenY' }),
    screenButton(byId('fire-button'), 'ScreenFire'),
    screenButton(byId('nova-button'), 'ScreenNova'),
    screenClick(byId('pause-button'), 'ScreenPause'),
    screenClick(byId('menu'), 'ScreenStart'),
  );

  // The rules: read on in rules/game.ts, then rules/level.ts. `?seed=7` fixes the waves.
  const seed = Number(new URLSearchParams(location.search).get('seed') ?? Date.now());
  const game = createGame(loop, input, seed | 0, () => overlay.visible);
  pauseOnBlur(loop);

  // The view only reads. What it starts for a level ends with that level's timeline.
  buildScenery(scene);
  const models = buildModels(scene);
  const drawExplosions = buildExplosions(scene);
  game.level$.subscribe((level) => {
    drawLevel(scene, models, level);
    drawExplosions(level);
    showHud(level);
  });
  followCamera(scene, loop.real, game.level$);
  showMenu(loop.real, game);
  game.state.during(['menu', 'over'], () => parade(scene, models, loop.real)).subscribe();

  keyboard()
    .pipe(
      filter(({ value }) => value === 1),
      map(({ control }) => control),
      overlay.tap('keys'),
    )
    .subscribe();
  game.state.pipe(overlay.tap('state')).subscribe();
  game.level$
    .pipe(
      switchMap(({ score }) => score),
      map(({ points }) => points),
      overlay.tap('score'),
    )
    .subscribe();

  renderScene(loop, scene);
  loop.start();
});
