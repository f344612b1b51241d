// The game is in game.ts and its rules in rules.ts. This file chooses the thread that they run on.
import { connect, merge, Observable, switchMap } from 'rxjs';
import { runOnWorker } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { checkbox } from '../shared/checkbox';
import { element } from '../shared/dom';
import { showNotice, withStage } from '../shared/stage';
import type { Counters } from './counters';
import { play, type Settings } from './game';
import { fitSlider, readSettings, showCounters } from './panel';

const settings$ = readSettings();
const blank = element('canvas', HTMLCanvasElement);

const onPage$ = new Observable<Counters>((run) => {
  freshCanvas();
  withStage((scene) => {
    const { loop, counters$ } = play(scene, settings$);
    createOverlay(loop, { visible: false, button: true });
    counters$.subscribe(run);
    run.add(() => {
      loop.dispose();
      scene.getEngine().dispose();
    });
  });
});

const onWorker$ = new Observable<Counters>((run) => {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const game = runOnWorker<Settings, Counters>(worker, freshCanvas());
  run.add(settings$.subscribe((settings) => game.send(settings)));
  game.message$.subscribe(run);
  return game.dispose;
});

checkbox('worker')
  .pipe(
    switchMap((on) =>
      on ? onWorker$.pipe(showCounters('worker')) : onPage$.pipe(showCounters('page')),
    ),
    connect((counters$) => merge(counters$, fitSlider(counters$))),
  )
  .subscribe({ error: (error) => showNotice(String(error)) });

/** A canvas cannot change threads once it has been drawn on, so each run gets a new one. */
function freshCanvas(): HTMLCanvasElement {
  const canvas = blank.cloneNode() as HTMLCanvasElement;
  element('.stage', HTMLElement).replaceChildren(canvas);
  return canvas;
}
