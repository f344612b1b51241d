import { filter, map, scan, Subject } from 'rxjs';
import { button, createActions, createLoop, keyboard, withActions } from 'tickstream';
import { createOverlay, createRecorder, type RecorderOptions, traced } from 'tickstream/devtools';
import { startRunner } from './runner-game';

export interface Setup {
  /** A Simulation, a game on stock RxJS, or a loop with nothing on it. */
  kind: 'match' | 'stock' | 'empty';
  recorder?: RecorderOptions | false;
  /** The keys go round the recorder, or a stream of class instances is traced. */
  mistake?: 'input' | 'instances';
}

/** The page's frames move the clock, and a test can run ahead of them. */
const clock = new Subject<number>();
let now = 0;
const frame = (delta = 1000 / 60) => clock.next((now += delta));
const loop = createLoop({ clock, hz: 60 });
const overlay = createOverlay(loop, {
  visible: false,
  game: { name: 'createGame', from: './runner-game' },
});

const game = {
  loop,
  frame,
  x: 0,
  keys: [] as string[],
  run(frames: number) {
    while (frames--) frame();
  },
  /** A reload keeps the set-up, and gives the clock to the page's frames. */
  setUp(setup: Setup) {
    location.hash = encodeURIComponent(JSON.stringify(setup));
    const recorder = setup.recorder === false ? undefined : createRecorder(loop, setup.recorder);
    // The test's clock is not the page's, so the page's stamps mean nothing to it.
    const keys$ = keyboard().pipe(map(({ control, value }) => ({ control, value })));
    const input$ = recorder && setup.mistake !== 'input' ? keys$.pipe(recorder.input) : keys$;
    if (setup.mistake === 'instances') {
      loop.tick$
        .pipe(
          map(() => new Date(0)),
          traced(loop, 'dates'),
        )
        .subscribe();
    }
    keys$
      .pipe(filter(({ value }) => value > 0))
      .subscribe(({ control }) => game.keys.push(control));
    if (setup.kind === 'match') {
      const { state$, output$ } = startRunner(loop, input$);
      output$.subscribe();
      state$.subscribe(({ x }) => (game.x = x));
    } else if (setup.kind === 'stock') {
      const actions = createActions(loop, { jump: button(['Space']) }, { input: input$ });
      loop.tick$
        .pipe(
          withActions(actions),
          scan((x, [, { jump }]) => x + (jump.pressed ? 1000 : 1), 0),
          traced(loop, 'x'),
        )
        .subscribe((x) => {
          game.x = x;
          // A slow rerun lasts long enough for its progress to be seen.
          for (const end = performance.now() + (isReloaded ? 8 : 0); performance.now() < end;);
        });
    }
    loop.start();
    frame();
  },
  overlay,
};

const isReloaded = !!location.hash;
if (isReloaded) {
  game.setUp(JSON.parse(decodeURIComponent(location.hash.slice(1))));
  const onFrame = () => (frame(), requestAnimationFrame(onFrame));
  onFrame();
}
Object.assign(window, { game });

export type Game = typeof game;
