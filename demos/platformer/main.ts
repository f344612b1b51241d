// The game is in game.ts. This file gives it the page's devices, and shows it.
import { filter, skip, Subject } from 'rxjs';
import { type ControlEvent, controlLabels, createLoop, onTick, pointerLock } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { element } from '../shared/dom';
import { withPhysicsStage } from '../shared/physics-stage';
import { autopilot } from './autopilot/route';
import { startGame } from './game';
import { readDevices } from './ui/devices';
import { showHints } from './ui/hints';
import { showHud } from './ui/hud';
import { showMenu } from './ui/menu';
import { focusWithPads } from './ui/pad-focus';
import { loadBindings } from './ui/storage';
import { drawGame } from './view/draw';
import { limitSoftwareResolution } from './view/resolution';

withPhysicsStage(async (scene) => {
  const labelOf = await controlLabels();
  const canvas = element('canvas', HTMLCanvasElement);
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 60 });

  // With `?autopilot` in the address, a script takes the place of the devices.
  const isWatching = new URLSearchParams(location.search).has('autopilot');
  const scripted$ = new Subject<ControlEvent>();
  const game = isWatching
    ? startGame(loop, scripted$, { scene })
    : startGame(loop, readDevices(loop, canvas), { scene, saved: loadBindings(loop) });
  if (isWatching) {
    autopilot(loop, game, (event) => scripted$.next(event)).subscribe();
    element('#again', HTMLElement).onclick = () => location.assign(location.pathname);
  }

  drawGame(loop, game, scene);
  limitSoftwareResolution(scene, canvas);
  showHud(loop, game);
  showHints(loop, game, labelOf);
  showMenu(game, labelOf);
  focusWithPads(loop, game);
  createOverlay(loop, { visible: false });

  // A click captures the mouse, and a menu frees it. If the player frees it, the menu opens.
  const lock = pointerLock(canvas);
  canvas.onpointerup = ({ pointerType }) => {
    if (pointerType === 'mouse' && !isWatching && game.mode.value === 'playing')
      void lock.request();
  };
  game.mode.change$.subscribe(() => lock.exit());
  lock
    .pipe(
      skip(1),
      filter((isLocked) => !isLocked),
      onTick(loop),
      filter(() => game.mode.value === 'playing'),
    )
    .subscribe(() => game.mode.go('paused'));

  renderScene(loop, scene);
  loop.start();
});
