import * as babylon from '@babylonjs/core';
import { map, type Observable } from 'rxjs';
import {
  button,
  type ControlEvent,
  createActions,
  createLoop,
  type Loop,
  stick,
  withActions,
} from 'tickstream';
import { createPhysics, renderScene } from 'tickstream/babylon';
import { createRecorder } from 'tickstream/devtools';
import {
  checkFrameRates,
  checkOrder,
  inputScript,
  manualClock,
  playRecording,
} from 'tickstream/testing';
import { expect, it } from 'vitest';
import { createStage } from '../packages';
import { loadHavok } from '../physics/physics-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;
const vec = (x = 0, y = 0, z = 0) => new babylon.Vector3(x, y, z);
const input = inputScript()
  .hold('KeyD', { from: 105, to: 1905 })
  .tap('Space', 305)
  .hold('KeyH', { from: 405, to: 605 });
const options = { input, duration: 2000 };

/** The manual's first example, with a hit-stop on H, a turntable and a crate. */
async function createGame(loop: Loop, input$: Observable<ControlEvent>) {
  const havok = await loadHavok();
  const { scene } = createStage(babylon);
  scene.enablePhysics(vec(0, -10), new babylon.HavokPlugin(true, havok));
  const physics = createPhysics(loop, scene);
  const box = (x: number, y: number, size: number, mass: number) => {
    const mesh = babylon.CreateBox('box', { size }, scene);
    mesh.position.set(x, y, 0);
    return new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, { mass }).body;
  };
  const turntable = box(0, -15, 30, 0);
  turntable.setMotionType(babylon.PhysicsMotionType.ANIMATED);
  turntable.setAngularVelocity(vec(0, 0.05));
  const crate = box(7, 0.5, 1, 5);

  const capsule = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
  const controller = new babylon.PhysicsCharacterController(vec(0, 1), capsule, scene);
  const hero = physics.addCharacter(controller, new babylon.TransformNode('hero', scene));
  const time = loop.timeline('hero');
  physics.bind(time, hero);
  const controls = {
    run: stick([{ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' }]),
    jump: button(['Space']),
    hit: button(['KeyH']),
  };
  time
    .ticks({ name: 'steer' })
    .pipe(withActions(createActions(loop, controls, { input: input$ })))
    .subscribe(([, { run, jump, hit }]) => {
      hero.move({ x: run.x * 6, y: 0, z: run.y * 6 });
      if (jump.pressed && hero.isGrounded) hero.jump(4);
      time.scale = hit.held ? 0 : 1;
    });
  renderScene(loop, scene);
  return loop
    .ticks({ name: 'results', phase: 'post' })
    .pipe(
      map(() => ({ ...hero.position, facing: hero.facing, crate: crate.transformNode.position.x })),
    );
}

it('passes checkFrameRates and checkOrder with a character', async () => {
  const { last } = await checkFrameRates(createGame, options);
  expect(last.crate).toBeGreaterThan(8);
  expect(last.facing).toBeGreaterThan(0.03);
  expect((await checkOrder(createGame, options)).last).toEqual(last);
});

it("plays a character's recording again", async () => {
  const clock = manualClock();
  const loop = createLoop({ clock });
  const recorder = createRecorder(loop);
  const played: unknown[] = [];
  const result$ = await createGame(loop, input.play(clock).pipe(recorder.input));
  result$.subscribe((result) => played.push(result));
  loop.start();
  clock.run({ fps: 144, duration: 2000 });
  expect(played.length).toBeGreaterThan(100);
  expect(await playRecording(recorder.save(), createGame)).toEqual(played);
  loop.dispose();
});
