import {
  catchError,
  defer,
  filter,
  map,
  merge,
  mergeMap,
  type Observable,
  of,
  scan,
  Subject,
  timer,
} from 'rxjs';
import {
  axis,
  button,
  clampDelta,
  type ControlEvent,
  createActions,
  type Loop,
  type LoopOptions,
  slowMotion,
  withActions,
} from 'tickstream';
import { recorded, traced } from 'tickstream/devtools';
import { afterTicks } from 'tickstream/jobs';
import { createRandom } from 'tickstream/math';
import { playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startRecording } from '../../recording/rig';
import { record } from '../../support/loops';

const RUNS = Number(process.env.RUNS ?? 10);

/** What the game takes from outside: the jobs that are running, and the buttons of a page. */
const jobs: Subject<number>[] = [];
const button$ = new Subject<string>();

/** A game with a real-time menu, rebinding, jobs that time out, effects and a late reader of input. */
function createGame(loop: Loop, input: Observable<ControlEvent>) {
  const world = loop.timeline('world');
  const foes = world.timeline('foes');
  const actions = createActions(
    world,
    { fire: button(['Space']), run: axis(['PadLeftX']) },
    { input },
  );
  const menu = createActions(
    loop.real,
    { pause: button(['KeyP']), step: button(['KeyS']), restart: button(['KeyR']) },
    { input },
  );
  loop.real.tick$.pipe(withActions(menu)).subscribe(([, { pause, step, restart }]) => {
    if (pause.pressed) loop[loop.paused ? 'resume' : 'pause']();
    if (step.pressed) loop.advance(2);
    if (!restart.pressed) return;
    loop.stop();
    loop.start();
  });
  button$.pipe(recorded(loop, 'buttons')).subscribe((name) => {
    if (name === 'pause') world[world.paused ? 'resume' : 'pause']();
    else if (name === 'step') loop.advance();
    else actions.rebind('fire', button([name]));
  });

  const action$ = world.tick$.pipe(withActions(actions));
  const fire$ = action$.pipe(filter(([, { fire }]) => fire.pressed));
  const job$ = defer(() => jobs[jobs.push(new Subject()) - 1]!).pipe(
    recorded(loop, 'job'),
    afterTicks(world, 3, { timeout: 300 }),
    catchError(() => of('too late')),
  );
  const slow = slowMotion({ scale: 0.4, duration: 50 });
  const late$ = timer(200, loop.scheduler).pipe(
    mergeMap(() =>
      foes.tick$.pipe(withActions(createActions(foes, { duck: button(['Space']) }, { input }))),
    ),
    map(([{ delta }, { duck }]) => [delta, duck.pressed, duck.held]),
  );
  return merge(
    action$.pipe(
      scan((x, [{ delta }, { run }]) => x + delta * run, 0),
      traced(loop, 'x'),
    ),
    fire$.pipe(mergeMap(() => merge(job$, foes.warp(slow), loop.warp(slow)))),
    timer(0, 70, loop.real.scheduler).pipe(traced(loop, 'real')),
    late$,
  ).pipe(map((value) => [loop.tickIndex, value]));
}

function play(seed: number, options: LoopOptions) {
  const random = createRandom(seed);
  const rig = startRecording({}, { step: 10, ...options });
  const { loop } = rig;
  jobs.length = 0;
  loop.real.ticks({ phase: 'input', order: -2 }).subscribe(() => {
    if (!random.int(0, 5)) rig.device.next({ control: 'PadLeftX', value: random.int(-9, 9) / 9 });
  });
  const { values } = record(createGame(loop, rig.input$));
  const tap = (key: string) => [1, 0].forEach((value) => rig.send(key, value, random.int(0, 20)));
  const endJob = () => {
    const job = jobs.shift();
    job?.next(random.int(0, 99));
    job?.complete();
  };
  const moves = [
    () => rig.send('Space', random.int(0, 1), random.int(0, 30)),
    ...['Space', 'KeyF', 'KeyS', 'KeyR'].map((key) => () => tap(key)),
    () => ['KeyP', 'KeyS', 'KeyP'].forEach((key) => (tap(key), rig.frames(3))),
    () => button$.next(['pause', 'step', 'KeyF', 'Space'][random.int(0, 3)]!),
    () => rig.frame(random.int(100, 900)),
    () => (loop.stop(), (rig.now += 300), rig.start()),
    endJob,
    endJob,
  ];
  rig.start();
  for (let i = 0; i < 120; i++) {
    if (!random.int(0, 2)) moves[random.int(0, moves.length - 1)]!();
    rig.frame(random.int(3, 30));
  }
  const result = { text: rig.recorder.save(), values: [...values] };
  loop.dispose();
  return result;
}

describe.each<[string, LoopOptions]>([
  ['drops time', {}],
  ['catches up', { stall: 'catch-up' }],
  ['has a pace', { pace: clampDelta(40) }],
])('a game with many features, on a loop that %s', (_, options) => {
  it('plays exactly, and as far as it goes once it is cut', () => {
    for (let seed = 1; seed <= RUNS; seed++) {
      const { text, values } = play(seed, options);
      expect(playRecording(text, createGame), `seed ${seed}`).toEqual(values);
      const start = playRecording(text.slice(0, text.length / 2), createGame);
      expect(start.length).toBeGreaterThan(10);
      expect(start, `seed ${seed}`).toEqual(values.slice(0, start.length));
    }
  });
});
