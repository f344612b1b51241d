/// <reference types="vite/client" />
import { Engine } from '@babylonjs/core/Engines/engine';
import HavokPhysics from '@babylonjs/havok';
import { merge } from 'rxjs';
import { createLoop, gamepads, keyboard } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay, createRecorder } from 'tickstream/devtools';
import { createPool } from 'tickstream/jobs';
import { startGame } from './game';
import * as jobs from './jobs';
import { createScenery } from './scenery';

const engine = new Engine(document.querySelector('canvas'), true);
addEventListener('resize', () => engine.resize());
const scenery = createScenery(engine, await HavokPhysics());

const loop = createLoop({ clock: engineClock(engine) });
const pool = createPool(jobs, {
  spawn: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  size: 1,
});
loop.disposed$.subscribe(() => pool.dispose());

let input$ = merge(keyboard(), gamepads(loop));
// `npm run dev` records each game, and the ` key opens the overlay. A build has neither.
if (import.meta.env.DEV) {
  input$ = input$.pipe(createRecorder(loop).input);
  createOverlay(loop, { visible: false, game: { name: 'createGame', from: './headless' } });
}

const { score$, charge$ } = startGame(loop, input$, scenery, pool);
const score = document.querySelector('output')!;
const charge = document.querySelector('progress')!;
score$.subscribe(({ level, left }) => (score.value = `Level ${level}: ${left} to go`));
charge$.subscribe((share) => (charge.value = share));

renderScene(loop, scenery.scene);
loop.start();
