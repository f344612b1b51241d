// A game on a worker. It reports what it sees, and counts its frames in the page's shared memory.
import {
  Color4,
  Engine,
  FreeCamera,
  HemisphericLight,
  MeshBuilder,
  Scene,
  Vector3,
} from 'babylonjs';
import { take } from 'rxjs';
import { button, createActions, createLoop, displayClock, withActions } from 'tickstream';
import { connectToPage, engineClock, renderScene, resizeEngine } from 'tickstream/babylon';

const page = await connectToPage<Int32Array, object>();
const engine = new Engine(page.canvas);
resizeEngine(engine, page.size$);
const scene = new Scene(engine);
scene.clearColor = new Color4(0, 0, 1, 1);
new FreeCamera('camera', new Vector3(0, 0, -3), scene);
new HemisphericLight('light', new Vector3(0, 0, -1), scene).diffuse.set(1, 0, 0);
MeshBuilder.CreateBox('box', {}, scene);
await scene.whenReadyAsync();

const loop = createLoop({ clock: engineClock(engine) });
const controls = { key: button(['Space']), mouse: button(['MouseLeft']), pad: button(['PadA']) };
const actions = createActions(loop, controls, { input: page.input$ });
loop.tick$.pipe(withActions(actions)).subscribe(([, state]) => {
  for (const [name, { pressed, released }] of Object.entries(state)) {
    if (pressed || released) page.send({ [name]: released ? 'released' : 'pressed' });
  }
});
page.input$.subscribe(({ control, timeStamp }) => {
  if (control === 'Space') page.send({ keyAt: performance.timeOrigin + timeStamp! });
});
page.presence$.subscribe((presence) => page.send({ presence }));
page.message$.subscribe((frames) => {
  scene.onAfterRenderObservable.add(() => {
    Atomics.add(frames, 0, 1);
    page.send({ pixels: [engine.getRenderWidth(), engine.getRenderHeight()] });
  });
});

// Both clocks must count from the origin to which input is rebased.
const started = performance.now();
for (const [name, clock] of Object.entries({
  display: displayClock(),
  engine: engineClock(engine),
})) {
  clock
    .pipe(take(5))
    .subscribe((time) => page.send({ [name]: started < time && time < performance.now() + 20 }));
}
renderScene(loop, scene);
loop.start();
