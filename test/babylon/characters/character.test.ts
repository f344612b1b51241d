import { createPhysics } from 'tickstream/babylon';
import { expect, it, onTestFinished, vi } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, FRAME_RATES, loadHavok, STEP } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

describeWithBabylon('physics.addCharacter', (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    level.ground();
    return { ...level, ...level.spawn() };
  }

  it('takes the same path at 30, 60 and 144 fps, bit for bit', async () => {
    const paths = [];
    for (const fps of FRAME_RATES) {
      const level = setUp({ havok: await loadHavok() });
      const { hero, controller, physics, world, loop, clock, box, ramp, vec } = level;
      controller.maxStepHeight = 0.3;
      const crate = box([9, 0.5, 0]);
      box([3, 0.1, 0], 'ANIMATED', [3, 0.2, 3]).setAngularVelocity(vec(0, 0.2));
      ramp(14, 20);
      const time = world.timeline('hero');
      physics.bind(time, hero);
      time.tick$.subscribe(({ index }) => {
        hero.move(east(5));
        if (index === 45 && hero.isGrounded) hero.jump(3);
        time.scale = index >= 50 && index < 60 ? 0 : 1;
      });
      const path: unknown[] = [];
      physics.collision$.subscribe(({ type, impulse }) => path.push(type, impulse));
      loop.ticks({ phase: 'post' }).subscribe(() => {
        path.push([hero.position, hero.facing, at(crate).asArray()]);
      });
      clock.run({ fps, duration: 245 * STEP });
      expect(hero.facing).toBeGreaterThan(0.05);
      expect(at(crate).x).toBeGreaterThan(10);
      paths.push(path.slice(0, 1200));
    }
    expect(paths[0]).toHaveLength(1200);
    for (const path of paths.slice(1)) expect(path).toEqual(paths[0]);
  });

  it.each(['own scale', 'own pause', 'world scale', 'world pause'])(
    'carries a jump through a stop by %s',
    (how) => {
      const jump = (stopTicks: number) => {
        const { hero, controller, physics, world, loop, sample } = setUp();
        const own = world.timeline('hero');
        physics.bind(own, controller);
        const time = how.startsWith('own') ? own : world;
        loop.advance(2);
        hero.move(east(3));
        hero.jump(8);
        loop.advance(20);
        const read = () => [hero.position, hero.velocity, controller.getVelocity().y];
        const before = read();
        if (how.endsWith('pause')) time.pause();
        else time.scale = 0;
        for (const state of sample(stopTicks, read)) expect(state).toEqual(before);
        time.resume();
        time.scale = 1;
        return sample(90, read);
      };
      expect(jump(30)).toEqual(jump(0));
    },
  );

  it('keeps a jump that is asked for in a hit-stop', () => {
    const { hero, physics, world, loop, sample } = setUp();
    const time = world.timeline('hero');
    physics.bind(time, hero);
    loop.advance(2);
    time.scale = 0;
    hero.jump(5);
    loop.advance(10);
    time.scale = 1;
    expect(Math.max(...sample(60, () => hero.position.y))).toBeCloseTo(STANDING + 1.25, 3);
  });

  it.each([0.02, 0.5, 2])('jumps the same arc at scale %d', (scale) => {
    const { hero, physics, world, loop } = setUp({ render: false });
    const time = world.timeline('hero');
    physics.bind(time, hero.body);
    loop.advance(2);
    time.scale = scale;
    hero.move(east(4));
    hero.jump(5);
    loop.advance(30 / scale);
    expect(hero.position.x).toBeCloseTo(2, 4);
    expect(hero.position.y).toBeCloseTo(STANDING + 1.25, 3);
  });

  it("goes back to the world's time when its timeline is disposed", () => {
    const { hero, physics, world, loop } = setUp();
    const time = world.timeline('hero');
    physics.bind(time, hero);
    time.scale = 0;
    hero.move(east(6));
    loop.advance(10);
    time.dispose();
    loop.advance(10);
    expect(hero.position.x).toBeCloseTo(1, 5);
  });

  it.each([false, true])('is drawn at an even pace, with a parent: %s', (hasParent) => {
    const { hero, node, scene, loop, clock, vec } = setUp();
    if (hasParent) {
      node.parent = new babylon.TransformNode('level', scene);
      (node.parent as typeof node).position.set(3, 1, 0);
      (node.parent as typeof node).rotate(vec(0, 1), 1);
    }
    hero.facing = 0;
    hero.move(east(6));
    loop.tick$.subscribe(() => (hero.facing += 1 / 60));
    clock.run({ fps: 144, duration: 100 });
    const drawn: number[][] = [];
    scene.onBeforeRenderObservable.add(() => {
      drawn.push([node.absolutePosition.x, Math.atan2(node.forward.x, node.forward.z)]);
    });
    clock.run({ fps: 144, duration: 500 });
    expect(drawn.length).toBeGreaterThan(70);
    for (const [i, [x, angle]] of drawn.slice(1).entries()) {
      expect(x! - drawn[i]![0]!).toBeCloseTo(6 / 144, 4);
      expect(angle! - drawn[i]![1]!).toBeCloseTo(1 / 144, 4);
    }
    expect(node.absolutePosition.x).toBeCloseTo(hero.position.x, 5);
  });

  it.each(['after the step', 'in frames'])('moves at an even pace if it is turned %s', (when) => {
    const { hero, node, scene, loop, clock } = setUp();
    hero.move(east(6));
    let angle = 0;
    const turn = () => (hero.facing = angle += 0.01);
    if (when === 'in frames') loop.frame$.subscribe(turn);
    else loop.ticks({ phase: 'post' }).subscribe(turn);
    clock.run({ fps: 144, duration: 100 });
    const drawn: number[][] = [];
    scene.onBeforeRenderObservable.add(() => {
      drawn.push([node.absolutePosition.x, Math.atan2(node.forward.x, node.forward.z)]);
    });
    clock.run({ fps: 144, duration: 500 });
    expect(drawn.length).toBeGreaterThan(70);
    for (const [i, [x, facing]] of drawn.slice(1).entries()) {
      expect(x! - drawn[i]![0]!).toBeCloseTo(6 / 144, 4);
      expect(facing! - drawn[i]![1]!).toBeCloseTo(when === 'in frames' ? 0.01 : 0.6 / 144, 4);
    }
  });

  it.each(['teleport', 'setPosition'])('is never drawn half-way after %s', (how) => {
    const { hero, controller, node, physics, scene, loop, clock, vec } = setUp();
    const drawn = new Set<number>();
    scene.onBeforeRenderObservable.add(() => drawn.add(node.position.x));
    const rotation = babylon.Quaternion.RotationAxis(vec(0, 1), 2);
    loop.tick$.subscribe(({ index }) => {
      if (index !== 5) return;
      if (how === 'teleport') physics.teleport(hero, { position: vec(20, 3), rotation });
      else controller.setPosition(vec(20, 3));
    });
    clock.run({ fps: 144, duration: 300 });
    expect([...drawn]).toEqual([0, 20]);
    expect(hero.facing).toBeCloseTo(how === 'teleport' ? 2 : 0, 6);
    expect(hero.isGrounded).toBe(false);
  });

  it("takes Babylon's `setVelocity` as a move and a jump, and refuses a second stepping", () => {
    const { hero, controller, loop, vec } = setUp();
    controller.setVelocity(vec(2, 5));
    loop.advance(30);
    expect(hero.position.x).toBeCloseTo(1, 5);
    expect(controller.getPosition().y).toBeCloseTo(STANDING + 1.25, 3);
    expect(() => controller.moveWithCollisions(vec(1))).toThrow(
      'controller.moveWithCollisions: the physics moves this controller',
    );
  });

  it.each(['character', 'controller', 'node', 'physics', 'timeline', 'scene'] as const)(
    'leaves nothing when the %s is disposed',
    async (what) => {
      const havok = await loadHavok();
      const released = vi.spyOn(havok, 'HP_QueryCollector_Release');
      const created = vi.spyOn(havok, 'HP_QueryCollector_Create');
      onTestFinished(() => void vi.restoreAllMocks());
      const { hero, controller, node, physics, world, scene, loop, clock } = setUp({ havok });
      const binding = physics.bind(loop.timeline('hero'), hero);
      hero.move(east(3));
      clock.run({ fps: 144, duration: 110 });
      const { x } = hero.position;

      ({ character: hero, controller, node, physics, timeline: world, scene })[what].dispose();
      if (what !== 'scene') clock.run({ fps: 144, duration: 100 });
      expect([hero.position.x, node.position.x]).toEqual([x, x]);
      expect([binding.closed, hero.isGrounded]).toEqual([true, false]);
      expect(Object.hasOwn(controller, 'integrate')).toBe(false);
      expect(Object.hasOwn(controller, 'setVelocity')).toBe(false);
      // As a body does, the controller outlasts the physics, and goes with its node.
      const isHandedBack = what === 'physics' || what === 'timeline';
      expect(hero.body.isDisposed).toBe(!isHandedBack);
      if (isHandedBack) node.dispose();
      expect(hero.body.isDisposed).toBe(true);
      expect(node.onDisposeObservable.hasObservers()).toBe(false);

      // A game may dispose everything that it has made, in any order.
      hero.dispose();
      controller.dispose();
      scene.dispose();
      const ids = (values: unknown[]) => values.map(String).sort();
      expect(ids(released.mock.calls.map(([id]) => id))).toEqual(
        ids(created.mock.results.map(({ value }) => value[1])),
      );
    },
  );

  it('can be added to the next physics with another node', () => {
    const { controller, node, physics, scene, loop } = setUp();
    physics.dispose();
    const next = new babylon.TransformNode('next', scene);
    const hero = createPhysics(loop, scene).addCharacter(controller, next);
    node.dispose();
    hero.move(east(3));
    loop.advance(20);
    expect(next.position.x).toBeCloseTo(1, 5);
    scene.disablePhysicsEngine();
    expect(() => hero.dispose()).not.toThrow();
  });

  it('may be disposed, or dispose the physics, as it pushes', () => {
    for (const what of ['hero', 'physics'] as const) {
      const level = setUp();
      const { hero, controller, box, spawn, loop } = level;
      box([1.5, 0.5, 0]);
      spawn(-5);
      controller.onTriggerCollisionObservable.add(() => level[what].dispose());
      hero.move(east(3));
      loop.advance(60);
      expect(hero.position.x).toBeCloseTo(0.55, 2);
    }
  });

  it('names the call and the cause of bad input', () => {
    const { hero, controller, node, physics, scene, world, box, vec } = setUp();
    const stranger = setUp();
    const free = new babylon.TransformNode('free', scene);
    const unused = new babylon.PhysicsCharacterController(vec(), {}, scene);
    const add = (a: unknown, b: unknown) => () => physics.addCharacter(a as never, b as never);

    expect(add(free, free)).toThrow(
      'addCharacter: controller must be a PhysicsCharacterController',
    );
    expect(add(unused, undefined)).toThrow('node must be a mesh or a TransformNode, got undefined');
    expect(add(controller, free)).toThrow('the controller has been added already');
    expect(add(unused, node)).toThrow('a body or another character moves the node already');
    expect(add(unused, box([9, 9, 9]).transformNode)).toThrow('moves the node already');
    expect(add(stranger.controller, free)).toThrow('the controller belongs to another scene');
    expect(add(unused, stranger.node)).toThrow('the node belongs to another scene');
    expect(() => physics.bind(world, unused)).toThrow('pass it to addCharacter first');
    expect(() => physics.bind(world, stranger.hero)).toThrow('belongs to another scene');
    expect(() => hero.move({ x: 1, z: 0 } as never)).toThrow(
      'character.move: velocity.y must be a finite number, got undefined',
    );
    expect(() => hero.jump(NaN)).toThrow('character.jump: speed must be a finite number, got NaN');
    expect(() => (hero.facing = NaN)).toThrow('character: facing must be a finite number');
    expect(() => (hero.gravityFactor = Infinity)).toThrow('gravityFactor must be a finite number');
    hero.dispose();
    expect(add(controller, free)).toThrow('the controller is disposed');
    expect(() => physics.teleport(hero, { position: vec() })).toThrow('is disposed');
    node.dispose();
    expect(add(unused, node)).toThrow('the node is disposed');
    physics.dispose();
    expect(add(unused, free)).toThrow('physics.addCharacter: the physics is disposed');
  });
});
