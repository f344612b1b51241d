import { filter } from 'rxjs';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, loadHavok, STEP } from './physics-world';

describeWithBabylon('a character controller in ticks', (babylon) => {
  async function setUp(options: Parameters<typeof createWorld>[1] = {}) {
    const stage = createWorld(babylon, { havok: await loadHavok(), ...options });
    const { scene, loop, clock, box, vec } = stage;
    const platform = box([0, -0.5, 0], 'ANIMATED', [30, 1, 30]);
    const capsule = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
    const hero = new babylon.PhysicsCharacterController(vec(0, 0.95), capsule, scene);

    /** Steps the hero as Babylon's own sample does, with no key held. */
    const stand = ({ deltaSeconds }: { deltaSeconds: number }) => {
      const [up, gravity] = [vec(0, 1), vec(0, -10)];
      const support = hero.checkSupport(deltaSeconds, vec(0, -1));
      hero.setVelocity(
        support.supportedState === babylon.CharacterSupportedState.SUPPORTED
          ? hero.calculateMovement(
              deltaSeconds,
              vec(0, 0, 1),
              support.averageSurfaceNormal,
              hero.getVelocity(),
              support.averageSurfaceVelocity,
              vec(),
              up,
            )
          : hero.getVelocity().add(gravity.scale(deltaSeconds)),
      );
      hero.integrate(deltaSeconds, support, gravity);
    };
    /** The hero's place on the platform in each of 150 ticks. */
    const play = (fps: number) => {
      const path: number[][] = [];
      loop
        .ticks({ phase: 'post' })
        .subscribe(() =>
          path.push(hero.getPosition().subtract(platform.transformNode.absolutePosition).asArray()),
        );
      clock.run({ fps, duration: 155 * STEP });
      return path.slice(0, 150);
    };
    return { ...stage, platform, hero, stand, play };
  }
  type Stage = Awaited<ReturnType<typeof setUp>>;

  /** Plays a game at three frame rates and unrendered, and returns the path that all agree on. */
  async function commonPath(game: (stage: Stage) => void) {
    const paths = [];
    for (const [fps, render] of [
      [60, true],
      [30, true],
      [144, true],
      [144, false],
    ] as const) {
      const stage = await setUp({ render });
      game(stage);
      paths.push(stage.play(fps));
    }
    for (const path of paths.slice(1)) expect(path).toEqual(paths[0]);
    return paths[0]!;
  }
  const slipOverLastTicks = (path: number[][]) => Math.abs(path[149]![0]! - path[119]![0]!);

  it.each(['velocity', 'target', 'TELEPORT', 'ACTION', 'parent'] as const)(
    'rides a platform that moves by its %s',
    async (how) => {
      const path = await commonPath(({ scene, world, platform, stand, vec }) => {
        const carrier = new babylon.TransformNode('carrier', scene);
        if (how === 'velocity') platform.setLinearVelocity(vec(2));
        else if (how === 'parent') {
          platform.transformNode.parent = carrier;
          platform.disablePreStep = false;
        } else if (how !== 'target') platform.setPrestepType(babylon.PhysicsPrestepType[how]);

        world.tick$.subscribe(({ time }) => {
          const x = time / 500;
          if (how === 'target') {
            platform.setTargetTransform(vec(x, -0.5), babylon.Quaternion.Identity());
          } else if (how !== 'velocity') (how === 'parent' ? carrier.position : at(platform)).x = x;
        });
        world.tick$.subscribe(stand);
      });
      expect(slipOverLastTicks(path)).toBeLessThan(0.01);
    },
  );

  it.each(['world', 'child'] as const)(
    'keeps its place through a pause and a stop of the %s timeline',
    async (which) => {
      const ride = (interrupted: boolean) =>
        commonPath(({ loop, world, physics, platform, stand, vec }) => {
          const time = which === 'world' ? world : world.timeline('child');
          physics.bind(time, platform);
          platform.setLinearVelocity(vec(2));
          time.scale = 0.5;
          time.tick$.pipe(filter(({ delta }) => delta > 0)).subscribe(stand);
          if (!interrupted) return;
          loop.tick$.subscribe(({ index }) => {
            if (index === 40) time.pause();
            if (index === 50) time.resume();
            if (index === 70) time.scale = 0;
            if (index === 80) time.scale = 0.5;
          });
        });
      const [steady, interrupted] = [await ride(false), await ride(true)];
      expect(interrupted[149]![0]).toBeCloseTo(steady[129]![0]!, 4);
      expect(slipOverLastTicks(interrupted)).toBeLessThan(0.01);
    },
  );

  it.each(['pause', 'scale 0'])('goes on with its jump after a %s', async (how) => {
    const jump = (interrupted: boolean) =>
      commonPath(({ loop, world, hero, stand, vec }) => {
        hero.setPosition(vec(0, 3));
        hero.setVelocity(vec(2, 12));
        world.tick$.pipe(filter(({ delta }) => delta > 0)).subscribe(stand);
        loop.tick$.subscribe(({ index }) => {
          if (!interrupted || (index !== 20 && index !== 50)) return;
          if (how === 'scale 0') world.scale = index === 20 ? 0 : 1;
          else if (index === 20) world.pause();
          else world.resume();
        });
      });
    const [steady, interrupted] = [await jump(false), await jump(true)];
    expect(steady[119]![0]).toBeCloseTo(4, 1);
    expect(interrupted[45]).toEqual(interrupted[25]);
    expect(interrupted.slice(60)).toEqual(steady.slice(30, 120));
  });

  it("needs the manual's filter, as Babylon's controller cannot take a step of no time", async () => {
    const { loop, world, hero, stand, vec } = await setUp();
    world.tick$.subscribe(stand);
    loop.advance(30);
    const support = (seconds: number) => hero.checkSupport(seconds, vec(0, -1));
    expect(support(1 / 60).supportedState).toBe(babylon.CharacterSupportedState.SUPPORTED);
    expect(support(0).supportedState).toBe(babylon.CharacterSupportedState.UNSUPPORTED);
    hero.setVelocity(vec(2, 5));
    hero.integrate(0, support(0), vec(0, -10));
    expect(hero.getVelocity().length()).toBe(0);
  });

  it('is carried by a platform that is faster than its own timeline', async () => {
    const path = await commonPath(({ world, platform, stand, vec }) => {
      const slow = world.timeline('slow');
      slow.scale = 0.5;
      platform.setLinearVelocity(vec(2));
      slow.tick$.subscribe(stand);
    });
    expect(slipOverLastTicks(path)).toBeLessThan(0.01);
  });

  it('is not thrown off a lift when slow motion sets in', async () => {
    const path = await commonPath(({ world, platform, stand, vec }) => {
      platform.setLinearVelocity(vec(0, 1));
      world.tick$.subscribe(stand);
      world.tick$.subscribe(({ index }) => index === 60 && (world.scale = 0.1));
    });
    expect(path[149]![1]).toBeCloseTo(path[59]![1]!, 1);
  });

  it.each([1, 0.25, 0])('moves with collisions while the world has scale %d', async (scale) => {
    const path = await commonPath(({ loop, world, hero, box, vec }) => {
      box([3, 1, 0], 'STATIC', [1, 2, 10]);
      box([1.2, 0.5, 0.6]);
      loop.advance();
      world.scale = scale;
      loop.tick$.subscribe(() => hero.moveWithCollisions(vec(0.04, 0, -0.01)));
    });
    expect(path[4]![0]).toBeCloseTo(0.2, 2);
    expect(path[149]![0]).toBeCloseTo(2.05, 1);
  });

  it.each([0.25, 0])(
    "moves with collisions by its own timeline's delta at scale %d",
    async (scale) => {
      const path = await commonPath(({ scene, world, hero, vec }) => {
        const slow = world.timeline('slow');
        slow.tick$.subscribe(({ index }) => {
          hero.moveWithCollisions(vec(scene.deltaTime / 1000));
          slow.scale = index < 100 ? scale : 1;
        });
      });
      expect(path[149]![0]).toBeCloseTo((50 + 100 * scale) / 60, 3);
    },
  );

  it("leaves a render the scene's own frame id and delta, and restores both", async () => {
    const { scene, loop, world, physics, platform } = await setUp({ render: false });
    scene.useConstantAnimationDeltaTime = true;
    world.scale = 0.5;
    const seen: number[][] = [];
    scene.onBeforeRenderObservable.add(() => seen.push([scene.getFrameId(), scene.deltaTime]));
    world.tick$.subscribe(() => {
      platform.getMotionType();
      scene.render();
      seen.push([scene.getFrameId(), scene.deltaTime]);
    });
    loop.advance();
    expect(seen).toEqual([
      [1, 16],
      [1, STEP / 2],
    ]);
    physics.dispose();
    expect(Object.hasOwn(scene, 'getFrameId')).toBe(false);
    expect(Object.getOwnPropertyDescriptor(scene, 'deltaTime')).toMatchObject({ value: 16 });
  });
});
