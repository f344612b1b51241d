import { map, NEVER, of, Subject, throwError } from 'rxjs';
import { createLoop, interpolate } from 'tickstream';
import { applyPose } from 'tickstream/babylon';
import { axisAngle, lerpPose, type Pose } from 'tickstream/math';
import { manualClock } from 'tickstream/testing';
import { expect, it, vi } from 'vitest';
import { catchUnhandled, createStage, describeWithBabylon, marbles } from '../packages';

const at = (x: number): Pose => ({ position: { x, y: 0, z: 0 } });
const position = { x: 1, y: 2, z: 3 };
const scale = { x: 2, y: 3, z: 4 };
const rotation = axisAngle({ x: 1, y: 2, z: 0 }, 1);
const near = (values: ArrayLike<number>) => Array.from(values, (value) => expect.closeTo(value, 4));

describeWithBabylon('applyPose', (babylon) => {
  const { Matrix, Quaternion, Vector3 } = babylon;
  const turn = Quaternion.RotationAxis(new Vector3(1, 2, 0), 1);
  const world = (scaling: InstanceType<typeof Vector3>) =>
    near(Matrix.Compose(scaling, turn, new Vector3(1, 2, 3)).m);

  it.each([false, true])('moves, turns and scales a mesh (has a quaternion: %s)', (has) => {
    const { box, scene } = createStage(babylon);
    if (has) box.rotationQuaternion = Quaternion.Identity();
    else box.rotation.y = 2;
    scene.render();
    of({ position, rotation, scale }).subscribe(applyPose(box));
    scene.render();
    expect(Array.from(box.getWorldMatrix().m)).toEqual(world(new Vector3(2, 3, 4)));
    expect(box.rotationQuaternion).toBeInstanceOf(Quaternion);
    expect(box.rotationQuaternion).not.toBe(box.absoluteRotationQuaternion);
  });

  it('leaves alone what the pose lacks', () => {
    const { box } = createStage(babylon);
    box.rotation.y = 2;
    box.scaling.x = 5;
    of({ position: new Vector3(1, 2, 3) }).subscribe(applyPose(box));
    expect(box.position.asArray()).toEqual([1, 2, 3]);
    expect([box.rotation.y, box.rotationQuaternion, box.scaling.x]).toEqual([2, null, 5]);
  });

  it('aims a camera exactly, whatever its last pose was', () => {
    const { camera, scene } = createStage(babylon);
    const poses = new Subject<Pose>();
    poses.subscribe(applyPose(camera));
    for (const next of [axisAngle({ x: 1, y: 0, z: 0 }, -1), rotation]) {
      poses.next({ position, rotation: next, scale });
      scene.render();
    }
    expect(Array.from(camera.getWorldMatrix().m)).toEqual(world(Vector3.One()));
  });

  it('moves an orbiting camera and a light', () => {
    const { scene } = createStage(babylon);
    const orbit = new babylon.ArcRotateCamera('orbit', 0, 1, 10, Vector3.Zero(), scene);
    const light = new babylon.PointLight('light', Vector3.Zero(), scene);
    for (const node of [orbit, light]) of({ position, rotation, scale }).subscribe(applyPose(node));
    orbit.getViewMatrix();
    expect(orbit.globalPosition.asArray()).toEqual(near([1, 2, 3]));
    expect(light.position.asArray()).toEqual([1, 2, 3]);
  });

  it('unsubscribes the moment that the node is disposed', () => {
    const { box } = createStage(babylon);
    marbles().run(({ hot, expectSubscriptions }) => {
      const poses = hot('-1-2---3-');
      hot('              -----x---').subscribe(() => box.dispose());
      const lifetime = ' ^----!---';
      poses.pipe(map((x) => at(Number(x)))).subscribe(applyPose(box));
      expectSubscriptions(poses.subscriptions).toBe(lifetime);
    });
    expect(box.position.x).toBe(2);
  });

  it.each(['box', 'scene', 'engine'] as const)('ends with the %s, or at once after it', (kind) => {
    const stage = createStage(babylon);
    const poses = new Subject<Pose>();
    const before = poses.subscribe(applyPose(stage.box));
    stage[kind].dispose();
    const after = poses.pipe(map((pose) => pose)).subscribe(applyPose(stage.box));
    of(at(1)).subscribe(applyPose(stage.box));
    expect([before.closed, after.closed, poses.observed]).toEqual([true, true, false]);
    expect(stage.box.position.x).toBe(0);
  });

  it('leaves no observer on the node, however the pipeline ends', () => {
    const { box } = createStage(babylon);
    const unhandled = catchUnhandled();
    const subscription = NEVER.subscribe(applyPose(box));
    expect(box.onDisposeObservable.hasObservers()).toBe(true);
    subscription.unsubscribe();
    of(at(1)).subscribe(applyPose(box));
    throwError(() => new Error('upstream')).subscribe(applyPose(box));
    expect(unhandled()).toEqual(['upstream']);
    expect(box.onDisposeObservable.observers).toEqual([]);
  });

  it('draws blended ticks, and costs nothing once disposed in mid-frame', () => {
    const { box } = createStage(babylon);
    const clock = manualClock();
    const loop = createLoop({ clock, step: 100 });
    const move = vi.fn(({ time }: { time: number }) => at(time));
    const lerp = vi.fn(lerpPose);
    loop.tick$.pipe(map(move), interpolate(loop, lerp)).subscribe(applyPose(box));
    loop.start();
    clock.run({ fps: 40, duration: 225 });
    expect(box.position.x).toBeCloseTo(125);

    loop.ticks({ phase: 'input' }).subscribe(() => box.dispose());
    vi.clearAllMocks();
    clock.advance(100);
    clock.advance(100);
    expect(move).not.toHaveBeenCalled();
    expect(lerp).not.toHaveBeenCalled();
  });

  it.each([
    [{ x: 1 }, /^applyPose: pose must be a pose with a position, got /],
    [at(NaN), /^applyPose: pose.position.x must be a finite number, got NaN$/],
    [{ position, rotation: scale }, /^applyPose: pose.rotation.w .* got undefined$/],
    [{ position, scale: 2 }, /^applyPose: pose.scale.x .* got undefined$/],
  ])('ends with one error on %o, and keeps the last good pose', (bad, message) => {
    const { box } = createStage(babylon);
    const unhandled = catchUnhandled();
    const poses = new Subject<Pose>();
    poses.subscribe(applyPose(box));
    for (const pose of [at(7), bad, bad, at(8)]) poses.next(pose as Pose);
    expect(unhandled()).toEqual([expect.stringMatching(message)]);
    expect([box.position.x, poses.observed]).toEqual([7, false]);
  });

  it('refuses what is not a node', () => {
    for (const node of [null, at(0), createStage(babylon).scene]) {
      expect(() => applyPose(node as never)).toThrow(
        /^applyPose: node must be a Babylon node with a position, got ./,
      );
    }
  });
});
