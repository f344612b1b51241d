// The rules are in game.ts, and what the workers run is in jobs.ts. This file wires them to the page.
import { fromEvent, map, merge, of, startWith, tap } from 'rxjs';
import { createLoop, hold } from 'tickstream';
import { drawCrowd, engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { createPool, threadWork } from 'tickstream/jobs';
import { element, readout } from '../shared/dom';
import { slider } from '../shared/slider';
import { showNotice, withStage } from '../shared/stage';
import { createField } from './field';
import { play } from './game';
import * as jobs from './jobs';
import { showLanes } from './lanes';
import { readPen } from './pen';
import { buildScenery } from './scenery';
import { FIRST_WALLS, NO_WALLS } from './walls';

withStage((scene) => {
  const pool = createPool(jobs, {
    spawn: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  });
  element('#workers', HTMLInputElement).valueAsNumber = pool.size;

  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 30 });
  loop.disposed$.subscribe(() => pool.dispose());
  const field = createField();
  const meshes = buildScenery(scene);
  const clear$ = fromEvent(element('#clear', HTMLButtonElement), 'click').pipe(map(() => NO_WALLS));
  const { walkers, agents$, balls$, rest$ } = play(loop, pool, field, {
    strokes$: merge(readPen(scene, field), clear$).pipe(startWith(FIRST_WALLS)),
    population: hold(slider('agents'), 0),
  });

  const showCounts = (): void => {
    readout('arrivals')(walkers.arrivals.toLocaleString('en'));
    readout('waiting')(walkers.withoutRoute.toLocaleString('en'));
    readout('walls')(String(field.blocks.count));
  };
  merge(
    slider('workers').pipe(tap((size) => pool.resize(size))),
    rest$,
    balls$.pipe(drawCrowd(loop, { mesh: meshes.ball })),
    agents$.pipe(drawCrowd(loop, { mesh: meshes.agent, color: true })),
    of(field.blocks).pipe(drawCrowd(loop, { mesh: meshes.block })),
    loop.frames({ name: 'panel' }).pipe(threadWork(pool), tap(showLanes()), tap(showCounts)),
  ).subscribe({ error: (error) => showNotice(String(error)) });

  element('#unshared', HTMLElement).hidden = crossOriginIsolated;
  renderScene(loop, scene);
  createOverlay(loop, { visible: false, button: true });
  loop.start();
});
