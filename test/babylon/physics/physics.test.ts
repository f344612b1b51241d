import { take } from 'rxjs';
import { createLoop } from 'tickstream';
import { createPhysics, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { expect, it, vi } from 'vitest';
import { createStage, describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, poseOf, STEP } from './physics-world';

describeWithBabylon('createPhysics', (babylon) => {
  const { ACTION, TELEPORT } = babylon.PhysicsPrestepType;

  /** Every tick's poses, of a scene whose rules read nodes in every way that could feed back. */
  async function play(fps: number, scale: number, substeps: number) {
    const stage = createWorld(babylon, { substeps, onLoop: true, havok: await loadHavok() });
    const { scene, loop, clock, physics, box, vec } = stage;
    stage.ground();
    const pile = [0, 1, 2, 3].map((i) => box([i * 0.3, 1 + i * 1.2, i * 0.1]));
    const [pushed, slowed, moved, reposed] = pile;
    const nozzle = new babylon.TransformNode('nozzle', scene);
    nozzle.parent = pushed!.transformNode;
    nozzle.position.y = 0.2;
    const pushers = [-2, 3, 5].map((x) => box([x, 0.5, 0], 'ANIMATED'));
    pushers[0]!.setPrestepType(ACTION);
    pushers[1]!.setPrestepType(TELEPORT);
    reposed!.setPrestepType(TELEPORT);
    const slow = loop.timeline('slow');
    physics.bind(slow, slowed!);

    const log: unknown[] = [];
    physics.collision$.subscribe(({ type, impulse, time }) => log.push([type, impulse, time]));
    loop.tick$.subscribe(({ index }) => {
      pushed!.applyForce(vec(6, 0, 1), nozzle.getAbsolutePosition());
      at(pushers[0]!).x += 0.03;
      at(pushers[1]!).x -= 0.02;
      pushers[2]!.setTargetTransform(
        at(pushers[2]!).add(vec(-0.02)),
        pushed!.transformNode.absoluteRotationQuaternion,
      );
      slow.scale = (index % 30) / 20;
      if (index === 50) physics.teleport(moved!, { position: at(pushed!).add(vec(0, 3)) });
    });
    const ticks = loop.ticks({ phase: 'post' }).pipe(take(120));
    let result: unknown[] = [];
    ticks.subscribe({
      next: () => log.push([...pile, ...pushers].map(poseOf)),
      complete: () => (result = [...log]),
    });
    loop.scale = scale;
    clock.run({ fps, duration: 2100 / scale });
    return result;
  }

  it.each([1, 3])(
    'gives identical poses at any frame rate and loop scale, in %i substeps',
    async (n) => {
      const normal = await play(60, 1, n);
      expect(normal.length).toBeGreaterThan(300);
      expect(await play(30, 1, n)).toEqual(normal);
      expect(await play(144, 1, n)).toEqual(normal);
      expect(await play(60, 0.25, n)).toEqual(normal);
    },
  );

  it("steps in the slot 'havok', and tells the scene's observers", () => {
    const { scene, loop, world, box, vec } = createWorld(babylon, { gravity: 0, substeps: 2 });
    const body = box([0, 0, 0]);
    body.setLinearVelocity(vec(60));
    const seen: string[] = [];
    const note = (name: string) => () => seen.push(`${name} ${at(body).x.toFixed(2)}`);
    world.ticks({ phase: 'physics', after: 'havok' }).subscribe(note('after'));
    world.ticks({ phase: 'physics', before: 'havok' }).subscribe(note('before'));
    scene.onBeforePhysicsObservable.add(note('pre'));
    scene.onAfterPhysicsObservable.add(note('post'));
    loop.advance();
    expect(seen).toEqual(['before 0.00', 'pre 0.00', 'post 1.00', 'after 1.00']);
  });

  it('does not step in a tick of no length, in a pause or in a render', () => {
    const { plugin, clock, world, box } = createWorld(babylon);
    const body = box([0, 5, 0]);
    const executeStep = vi.spyOn(plugin, 'executeStep');
    world.scale = 0;
    clock.run({ fps: 60, duration: 100 });
    world.scale = 1;
    world.pause();
    clock.run({ fps: 60, duration: 100 });
    expect(executeStep).not.toHaveBeenCalled();
    expect(at(body).y).toBe(5);
  });

  it.each([
    { substeps: 1, useDelta: true, scale: 1 },
    { substeps: 4, useDelta: true, scale: 0.5 },
    { substeps: 4, useDelta: false, scale: 2 },
  ])('lets a force act in its tick, the first too, with %o', ({ scale, ...options }) => {
    const { loop, world, box, vec } = createWorld(babylon, { gravity: 0, hz: 20, ...options });
    const [body, spun, twin] = [box([0, 0, 0]), box([0, 5, 0]), box([0, 9, 0])];
    world.scale = scale;
    const seconds = 0.05 * scale;
    world.tick$.pipe(take(1)).subscribe(() => {
      body.applyForce(vec(100), at(body));
      spun.applyTorque(vec(2));
      twin.applyAngularImpulse(vec(2 * seconds));
    });
    loop.advance();
    expect(body.getLinearVelocity().x).toBeCloseTo(100 * seconds, 4);
    expect(at(body).x).toBeCloseTo(100 * seconds * seconds, 4);
    expect(spun.getAngularVelocity().x).toBeCloseTo(twin.getAngularVelocity().x, 5);
    loop.advance();
    expect(body.getLinearVelocity().x).toBeCloseTo(100 * seconds, 4);
  });

  it('loses a force that is applied while the world stands still', () => {
    const { loop, world, box, vec } = createWorld(babylon, { gravity: 0 });
    const body = box([0, 0, 0]);
    loop.tick$.subscribe(() => body.applyForce(vec(100), at(body)));
    world.pause();
    loop.advance(5);
    expect(body.getLinearVelocity().x).toBe(0);
  });

  it.each(['target', 'action'])('takes a kinematic body to its %s, with substeps', (kind) => {
    const { loop, box, vec } = createWorld(babylon, { substeps: 4 });
    const body = box([0, 0, 0], 'ANIMATED');
    const turn = babylon.Quaternion.RotationAxis(vec(0, 1), 0.2);
    if (kind === 'target') body.setTargetTransform(vec(0.5), turn);
    else {
      body.setPrestepType(ACTION);
      at(body).x = 0.5;
      body.transformNode.rotationQuaternion!.copyFrom(turn);
    }
    loop.advance();
    expect(at(body).x).toBeCloseTo(0.5, 4);
    expect(body.transformNode.rotationQuaternion!.y).toBeCloseTo(turn.y, 3);
    expect(body.getLinearVelocity().x).toBeCloseTo(30, 2);
  });

  it('takes a thin instance to its target, with substeps', () => {
    const { loop, crates, vec } = createWorld(babylon, { substeps: 4 });
    const { body } = crates([0, 0, 0], [0, 5, 0]);
    body.setMotionType(babylon.PhysicsMotionType.ANIMATED);
    body.setTargetTransform(vec(0.5, 5), babylon.Quaternion.Identity(), 1);
    loop.advance();
    expect(body.getObjectCenterWorld(0).x).toBe(0);
    expect(body.getObjectCenterWorld(1).x).toBeCloseTo(0.5, 4);
  });

  it.each(FRAME_RATES)(
    'moves a body between the regions of a large world beside a HUD, at %i fps',
    (fps) => {
      const { scene, loop, clock, physics, box, ball, vec } = createWorld(babylon, {
        gravity: 0,
        regionRadius: 100,
      });
      const hud = new babylon.Scene(scene.getEngine());
      hud.activeCamera = new babylon.FreeCamera('hud', vec(), hud);
      renderScene(loop, hud, { name: 'hud', after: 'render' });
      box([300, 0, 0], 'STATIC', [20, 20, 20]);
      const [flown, teleported] = [ball([0, 0, 0]), ball([0, 5, 0])];
      clock.run({ fps, duration: 100 });
      physics.teleport(teleported, { position: vec(250, 5) });
      const made = ball([250, -5, 0]);
      for (const ship of [flown, teleported, made]) ship.setLinearVelocity(vec(150));
      clock.run({ fps, duration: 2200 });
      for (const ship of [flown, teleported, made]) expect(at(ship).x).toBeCloseTo(289.5, 1);
    },
  );

  it('keeps a small world in one piece beside a large one', () => {
    const { scene, loop, clock, box, vec } = createWorld(babylon);
    const space = new babylon.Scene(scene.getEngine(), { useFloatingOrigin: true });
    space.activeCamera = new babylon.FreeCamera('space', vec(), space);
    renderScene(loop, space, { name: 'space', after: 'render' });
    box([0, -0.5, 0], 'STATIC', [400_000, 1, 100]);
    const far = box([150_000, 0.5, 0]);
    clock.run({ fps: 60, duration: 500 });
    expect(at(far).y).toBeCloseTo(0.5, 1);
  });

  it.each(['physics', 'timeline', 'loop', 'scene', 'plugin'] as const)(
    'restores everything when the %s is disposed',
    (what) => {
      const { scene, plugin, clock, loop, world, physics, box } = createWorld(babylon);
      const binding = physics.bind(loop.timeline('slow'), box([0, 5, 0]));
      const complete = vi.fn();
      physics.collision$.subscribe({ complete });
      physics.trigger$.subscribe({ complete });
      clock.advance(STEP * 2.5);
      const executeStep = vi.spyOn(Object.getPrototypeOf(plugin), 'executeStep');

      if (what === 'plugin') scene.disablePhysicsEngine();
      else ({ physics, timeline: world, loop, scene })[what].dispose();
      loop.advance(2);
      physics.collision$.subscribe({ complete });

      expect(executeStep).not.toHaveBeenCalled();
      executeStep.mockRestore();
      expect(complete).toHaveBeenCalledTimes(3);
      expect(binding.closed).toBe(true);
      expect(scene.physicsEnabled).toBe(true);
      expect(plugin.getTimeStep()).toBe(1 / 60);
      expect(Object.values(plugin).filter((value) => typeof value === 'function')).toEqual([]);
      expect(plugin.onCollisionObservable.hasObservers()).toBe(false);
    },
  );

  it('lets another timeline take over after disposal', () => {
    const { scene, loop, physics, box } = createWorld(babylon);
    const body = box([0, 5, 0]);
    expect(() => createPhysics(loop, scene)).toThrow('a timeline steps this scene already');
    physics.dispose();
    createPhysics(loop, scene);
    loop.advance(6);
    expect(body.getLinearVelocity().y).toBeCloseTo(-1, 2);
  });

  it('throws at the call for a bad argument', () => {
    const { scene, loop, physics, box, vec } = createWorld(babylon);
    const body = box([0, 0, 0]);
    const stranger = createWorld(babylon).box([0, 0, 0]);
    const otherLoop = createLoop({ clock: manualClock() });
    expect(() => createPhysics({} as never, scene)).toThrow('time must be a loop or a timeline');
    expect(() => createPhysics(loop, null as never)).toThrow('scene must be a Babylon scene');
    expect(() => createPhysics(loop, createStage(babylon).scene)).toThrow('scene.enablePhysics');
    expect(() => createPhysics(loop, scene, { substeps: 1.5 })).toThrow(
      'createPhysics: substeps must be a whole number from 1 up, got 1.5',
    );
    expect(() => physics.bind(loop, body.transformNode as never)).toThrow('must be a PhysicsBody');
    expect(() => physics.bind(loop, stranger)).toThrow('belongs to another scene');
    expect(() => physics.bind(loop.real, body)).toThrow('"real" does not tick together with');
    expect(() => physics.bind(otherLoop, body)).toThrow('does not tick together');
    expect(() => physics.teleport(body, { position: vec(NaN) })).toThrow('pose.position.x');
    body.dispose();
    expect(() => physics.teleport(body, { position: vec() })).toThrow('the body is disposed');
  });
});
