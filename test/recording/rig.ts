import { map, merge, mergeMap, type Observable, scan, Subject, timer } from 'rxjs';
import {
  axis,
  button,
  type ControlEvent,
  createActions,
  createLoop,
  type Loop,
  type LoopOptions,
  onTick,
  slowMotion,
  withActions,
} from 'tickstream';
import {
  createRecorder,
  recorded,
  recordedValue,
  type RecorderOptions,
  traced,
} from 'tickstream/devtools';
import { createRandom } from 'tickstream/math';
import { onTestFinished } from 'vitest';
import { record } from '../support/loops';

/** A loop with a recorder, on a clock that gives whatever readings a test likes. */
export function startRecording(options: RecorderOptions = {}, loopOptions: LoopOptions = {}) {
  const clock = new Subject<number>();
  const loop = createLoop({ clock, ...loopOptions });
  const recorder = createRecorder(loop, options);
  onTestFinished(() => {
    loop.dispose();
    // Test files share this module, and a test may have spoilt the seed on purpose.
    outside.seed = 0;
  });
  const device = new Subject<ControlEvent>();
  const rig = {
    loop,
    recorder,
    device,
    input$: device.pipe(recorder.input),
    now: 1000,
    start: () => (loop.start(), clock.next(rig.now)),
    frame: (delta = loop.step) => clock.next((rig.now += delta)),
    frames: (count: number, delta = loop.step) => {
      for (let i = 0; i < count; i++) rig.frame(delta);
    },
    send: (control: string, value: number, later = 1) =>
      device.next({ control, value, timeStamp: rig.now + later }),
  };
  return rig;
}

/** What the test's game takes from outside. A game that is being played never touches these. */
export const outside = { seed: 0, mail$: new Subject<{ gift: number }>() };

/** A game with actions, a pause key, timers, an effect, a seed and a stream from outside. */
export function createGame(loop: Loop, input$: Observable<ControlEvent>, speed = 1) {
  const world = loop.timeline('world');
  const random = createRandom(recordedValue(loop, 'seed', () => outside.seed));
  const controls = { run: axis(['PadLeftX']), jump: button(['Space']) };
  const actions = createActions(world, controls, { input: input$ });
  const menu = createActions(loop, { pause: button(['KeyP']) }, { input: input$ });
  loop.tick$.pipe(withActions(menu)).subscribe(([, { pause }]) => {
    if (pause.pressed) world[world.paused ? 'resume' : 'pause']();
  });

  const x$ = world.tick$.pipe(
    withActions(actions),
    scan(
      (x, [{ delta }, { run, jump }]) =>
        x + run * delta * speed + (jump.pressed ? random.int(1, 99) : 0),
      0,
    ),
    traced(loop, 'x'),
  );
  const gift$ = outside.mail$.pipe(
    recorded(loop, 'mail'),
    onTick(world),
    map(({ gift }) => gift),
    traced(loop, 'gifts'),
  );
  const slow$ = timer(300, 900, world.scheduler).pipe(
    mergeMap(() => world.warp(slowMotion({ scale: 0.3, duration: 200 }))),
  );
  return merge(x$, gift$, slow$).pipe(map((value) => [loop.tickIndex, value]));
}

/** Plays the game with uneven frames and every kind of disturbance, and records it. */
export function playRoughly(seed: number, frameCount = 300, fps = 60) {
  const random = createRandom(seed);
  const rig = startRecording();
  const { loop } = rig;
  outside.seed = seed;
  // A pad is polled inside the frame, and its events have no stamps.
  loop.real.ticks({ phase: 'input', order: -2 }).subscribe(() => {
    if (!random.int(0, 5))
      rig.device.next({ control: 'PadLeftX', value: random.int(-99, 99) / 99 });
  });
  const { values } = record(createGame(loop, rig.input$));
  const moves = [
    () => rig.send('Space', random.int(0, 1), random.int(0, 20)),
    () => rig.send('Space', random.int(0, 1), random.int(0, 20)),
    () => (rig.send('KeyP', 1), rig.send('KeyP', 0)),
    () => outside.mail$.next({ gift: random.int(0, 9) }),
    () => rig.frame(random.int(100, 900)),
    () => (loop.pause('overlay 1'), rig.frames(2), loop.advance(2), loop.resume('overlay 1')),
    () => (loop.timeline('world').scale = random.int(1, 8) / 4),
    () => (loop.stop(), (rig.now += 700), rig.start()),
  ];
  rig.start();
  for (let i = 0; i < frameCount; i++) {
    if (!random.int(0, 4)) moves[random.int(0, moves.length - 1)]!();
    rig.frame((1000 / fps) * (0.5 + random.int(0, 999) / 999));
  }
  const text = rig.recorder.save();
  const seen = [...values];
  loop.dispose();
  outside.seed = -1;
  return { text, values: seen };
}
