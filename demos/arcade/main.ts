import { filter, fromEvent, map, merge, mergeMap, type Observable } from 'rxjs';
import {
  type ControlEvent,
  createLoop,
  gamepads,
  hold,
  keyboard,
  pauseOnBlur,
  screenButton,
  screenStick,
} from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay, createRecorder } from 'tickstream/devtools';
import { element } from '../shared/dom';
import { withStage } from '../shared/stage';
import { createArcade } from './game';
import { drawLevel, parade } from './view/bodies';
import { followCamera } from './view/camera';
import { buildExplosions } from './view/explosions';
import { showHud } from './view/hud';
import { showMenu } from './view/menu';
import { buildModels } from './view/models';
import { buildScenery } from './view/scenery';

/** A control of the menu's, which each click on `target` presses and releases. */
function clicks(target: HTMLElement, control: string): Observable<ControlEvent> {
  return fromEvent(target, 'click').pipe(
    mergeMap(({ timeStamp }) => [1, 0].map((value) => ({ control, value, timeStamp }))),
  );
}

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 60 });
  const recorder = createRecorder(loop);
  const overlay = createOverlay(loop, { visible: false, button: true });

  // A shortcut such as Ctrl+C or Ctrl+L is for the browser, and must not start or load a game.
  const modifier$ = keyboard().pipe(filter(({ control }) => /^(Control|Meta)/.test(control)));
  const isShortcut = hold(modifier$.pipe(map(({ value }) => value === 1)), false);

  // Every device is a stream of the same events, so the game cannot tell them apart.
  const byId = (id: string): HTMLElement => element(`#${id}`, HTMLElement);
  const devices$ = merge(
    keyboard().pipe(filter(({ value }) => value === 0 || !isShortcut.value)),
    gamepads(loop.real),
    screenStick(byId('stick'), { x: 'ScreenX', y: 'ScreenY' }),
    screenButton(byId('fire-button'), 'ScreenFire'),
    screenButton(byId('nova-button'), 'ScreenNova'),
    screenButton(byId('rewind-button'), 'ScreenRewind'),
    screenButton(byId('pause-button'), 'ScreenPause'),
    clicks(byId('co-op-button'), 'ScreenCoOp'),
    clicks(byId('save-button'), 'ScreenSave'),
    clicks(byId('load-button'), 'ScreenLoad'),
    clicks(byId('replay-button'), 'ScreenReplay'),
    clicks(byId('quit-button'), 'ScreenQuit'),
    clicks(byId('menu'), 'ScreenStart'),
  );
  // A click anywhere on the menu starts the game, unless it is on one of the other choices.
  byId('choices').onclick = (click) => click.stopPropagation();

  // Read on in rules/arcade.ts for the rules, and in modes.ts for the ways to play them.
  // `?seed=7` fixes the waves.
  const seed = Number(new URLSearchParams(location.search).get('seed') ?? Date.now());
  const input$ = devices$.pipe(recorder.input);
  const game = createArcade(loop, input$, { seed, isInspected: () => overlay.visible });
  game.report$.subscribe();
  pauseOnBlur(loop);

  // The view reads a match's states and events. What it starts ends with the showing's timeline.
  buildScenery(scene);
  const models = buildModels(scene);
  const drawExplosions = buildExplosions(scene);
  game.showing$.subscribe((showing) => {
    drawLevel(scene, models, showing);
    drawExplosions(showing);
    showHud(showing);
  });
  followCamera(scene, loop.real, game.showing$);
  showMenu(loop.real, game);
  game.state.during(['menu', 'over'], () => parade(scene, models, loop.real)).subscribe();

  keyboard()
    .pipe(
      filter(({ value }) => value === 1),
      map(({ control }) => control),
      overlay.tap('keys'),
    )
    .subscribe();

  renderScene(loop, scene);
  loop.start();
});
