import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, poseOf, STEP } from './physics-world';

describeWithBabylon('a change of scale between an impact and its rebound', (babylon) => {
  /** A timeline at scale `from`, which the first collision sets to `to` for five ticks. */
  async function setUp(from: number, to: number, options = {}) {
    const stage = createWorld(babylon, { havok: await loadHavok(), ...options });
    const { loop, world, physics } = stage;
    const time = world.timeline('bound');
    time.scale = from;
    const hit = { ticksAgo: -1 };
    physics.collision$.subscribe(() => {
      if (hit.ticksAgo >= 0) return;
      hit.ticksAgo = 0;
      time.scale = to;
    });
    loop.tick$.subscribe(() => {
      if (hit.ticksAgo >= 0 && ++hit.ticksAgo === 5 && to === 0) time.scale = from;
    });
    return { ...stage, time, hit };
  }

  async function drop(from: number, to: number, { fps = 60, substeps = 1, y = 2.5 } = {}) {
    const { clock, loop, physics, time, hit, ground, ball } = await setUp(from, to, { substeps });
    ground();
    const body = ball([0, y, 0], 0.8);
    physics.bind(time, body);
    const types: string[] = [];
    physics.collision$.subscribe(({ type }) => type === 'stay' || types.push(type));
    const poses: number[][] = [];
    loop.ticks({ phase: 'post' }).subscribe(() => hit.ticksAgo >= 0 && poses.push(poseOf(body)));
    clock.run({ fps, duration: 700 / from + 700 / (to || from) });
    return { poses, types, height: Math.max(...poses.map((pose) => pose[1]!)) - 0.5 };
  }

  it.each([
    [1, 0],
    [0.25, 0],
    [0.25, 1],
    [1, 4],
    [1, 0.8],
    [1, 0.1],
  ])('keeps the bounce from scale %d to %d, at every frame rate', async (from, to) => {
    const steady = await drop(from, from);
    const heights = new Set<number>();
    for (const fps of FRAME_RATES) {
      const { height, poses, types } = await drop(from, to, { fps });
      heights.add(height);
      expect(Math.abs(height / steady.height - 1)).toBeLessThan(0.1);
      expect(types).toEqual(['start', 'end']);
      if (to === 0) for (const pose of poses.slice(1, 5)) expect(pose).toEqual(poses[0]);
    }
    expect(heights.size).toBe(1);
  });

  it.each([1, 3])(
    'keeps it wherever in a tick of %i substeps the impact falls',
    async (substeps) => {
      for (let y = 2.4; y < 2.52; y += 0.015) {
        const [steady, stopped] = [
          await drop(1, 1, { substeps, y }),
          await drop(1, 0, { substeps, y }),
        ];
        expect(Math.abs(stopped.height / steady.height - 1)).toBeLessThan(0.1);
      }
    },
  );

  it.each(['bound ball', 'heavy ball', 'unbound ball', 'bound bat'])(
    'shares a hit by a %s as without a hit-stop',
    async (what) => {
      const speeds = [];
      for (const to of [1, 0]) {
        const { loop, physics, time, ball, vec } = await setUp(1, to, { gravity: 0 });
        const [hitter, target, passing] = [
          ball([-1.53, 0, 0], 0.8),
          ball([0, 0, 0], 0.8),
          ball([0, 9, 0]),
        ];
        if (what === 'bound bat') hitter.setMotionType(babylon.PhysicsMotionType.ANIMATED);
        if (what === 'heavy ball') hitter.setMassProperties({ mass: 100 });
        if (what !== 'unbound ball') physics.bind(time, hitter);
        for (const body of [target, passing]) physics.bind(time, body);
        for (const body of [hitter, passing]) body.setLinearVelocity(vec(5));
        let seconds = 0;
        time.tick$.subscribe(({ deltaSeconds }) => (seconds += deltaSeconds));
        loop.advance(30);
        expect(at(passing).x).toBeCloseTo(5 * seconds, 3);
        if (what === 'bound bat') expect(at(hitter).x).toBeCloseTo(5 * seconds - 1.53, 3);
        speeds.push(target.getLinearVelocity().x);
      }
      expect(speeds[0]).toBeGreaterThan(4);
      expect(speeds[1]).toBeCloseTo(speeds[0]!, 1);
    },
  );

  it.each([
    [1, 0],
    [4, 0],
    [0.25, 0],
    [100, 0],
    [2, 3],
  ])(
    'keeps momentum through a slowdown, for a %d kg hitter and a drift of %d m/s',
    async (mass, drift) => {
      const speedsAfter = async (to: number) => {
        const { loop, physics, time, ball, vec } = await setUp(1, to, { gravity: 0 });
        // The second pair mirrors the first, so each ball has two others with the opposite impulse.
        const bodies = [1, -1].flatMap((side) => {
          const hitter = ball([-1.53 * side, 3 * side, 0], 0.8);
          const target = ball([0, 3 * side, 0], 0.8);
          hitter.setMassProperties({ mass });
          hitter.setLinearVelocity(vec((5 + drift) * side));
          target.setLinearVelocity(vec(drift * side));
          return [hitter, target];
        });
        for (const body of bodies) physics.bind(time, body);
        loop.advance(30);
        return bodies.map((body) => body.getLinearVelocity().x);
      };
      const common = drift + (5 * mass) / (mass + 1);
      const expected = await speedsAfter(1);
      // The balls part at 0.8 × 5 m/s, less Havok's braking.
      expect(expected[1]! - expected[0]!).toBeCloseTo(3.87, 1);
      for (const to of [0.5, 0.1, 0.01]) {
        const speeds = await speedsAfter(to);
        for (const [index, speed] of speeds.entries())
          expect(speed).toBeCloseTo(expected[index]!, 1);
        const centreSpeed = (mass * speeds[0]! + speeds[1]!) / (mass + 1);
        expect(centreSpeed).toBeCloseTo(common, 2);
      }
    },
  );

  it.each(['only the target', 'only the hitter', 'two targets', 'a bat', 'a bat with targets'])(
    'leaves every body as fast as at a steady scale, if the change takes in %s',
    async (what) => {
      const speedsAfter = async (from: number, to: number) => {
        const { loop, physics, time, ball, vec } = await setUp(from, to, { gravity: 0 });
        const hitter = ball([-1.53, 0, 0], 0.8);
        const heights = what === 'two targets' ? [0.51, -0.51] : [0];
        const targets = heights.map((y) => ball([0, y, 0], 0.8));
        const passing = ball([0, 9, 0]);
        if (what.startsWith('a bat')) hitter.setMotionType(babylon.PhysicsMotionType.ANIMATED);
        if (what !== 'only the target') physics.bind(time, hitter);
        if (what !== 'only the hitter') for (const body of targets) physics.bind(time, body);
        physics.bind(time, passing);
        for (const body of [hitter, passing]) body.setLinearVelocity(vec(5));
        let seconds = 0;
        time.tick$.subscribe(({ deltaSeconds }) => {
          seconds += deltaSeconds;
          if (what !== 'a bat with targets') return;
          hitter.setTargetTransform(vec(5 * seconds - 1.53), babylon.Quaternion.Identity());
        });
        loop.advance(40);
        expect(at(passing).x).toBeCloseTo(5 * seconds, 3);
        if (what.startsWith('a bat')) expect(at(hitter).x).toBeCloseTo(5 * seconds - 1.53, 3);
        return [hitter, ...targets].map((body) => body.getLinearVelocity().x);
      };
      // Bodies on two timelines may meet again, so those cases change only towards parting.
      const changes = {
        'only the target': [
          [1, 0.5],
          [1, 4],
        ],
        'only the hitter': [
          [1, 0.5],
          [1, 0.1],
        ],
      }[what] ?? [
        [1, 0.8],
        [1, 0.1],
        [0.25, 1],
        [1, 4],
      ];
      for (const [from, to] of changes as [number, number][]) {
        const [steady, changed] = [await speedsAfter(from, from), await speedsAfter(from, to)];
        expect(steady[1]).toBeGreaterThan(2);
        // Havok's braking takes up to 0.16 m/s off a rebound, unless some body is slowed.
        for (const [index, speed] of changed.entries())
          expect(Math.abs(speed - steady[index]!)).toBeLessThan(0.16);
      }
    },
  );

  it.each([0.5, 0.1, 0.02])(
    'bounces as usual wherever in a tick the contact falls, if scale %d sets in around it',
    async (to) => {
      const havok = await loadHavok();
      /** The speed that the ball leaves with, and the tick of its first push. */
      const bounce = (gap: number, slowAfter: number) => {
        const { loop, world, physics, ball, box, vec } = createWorld(babylon, {
          havok,
          gravity: 0,
        });
        const time = world.timeline('bound');
        const [body, wall] = [ball([-gap, 0, 0], 0.8), box([0, 0, 0])];
        wall.setMotionType(babylon.PhysicsMotionType.STATIC);
        body.setLinearVelocity(vec(5));
        physics.bind(time, body);
        let hitAt = -1;
        loop.ticks({ phase: 'post' }).subscribe(({ index }) => {
          if (hitAt < 0 && body.getLinearVelocity().x < 4.9) hitAt = index;
          if (index === slowAfter) time.scale = to;
        });
        loop.advance(10 + 3 / to);
        loop.dispose();
        return { speed: -body.getLinearVelocity().x, hitAt };
      };
      for (let gap = 1.3; gap < 1.3 + 5 / 60; gap += 0.002) {
        // At a steady scale the speed is between 3.5 and the ideal 4 m/s, by where the contact falls.
        const { hitAt } = bounce(gap, -1);
        for (const offset of [-1, 0, 1, Infinity]) {
          const { speed } = bounce(gap, hitAt + offset);
          expect(Math.abs(speed - 3.8), `${gap} m, ${offset} ticks`).toBeLessThan(0.3);
        }
      }
    },
  );

  it.each([
    ['hitter', 1],
    ['hitter', 0.1],
    ['hitter', 10],
    ['target', 1],
    ['target', 0.1],
    ['target', 10],
  ])(
    'keeps momentum wherever the contact falls, if only the %s slows down, for a %d kg hitter',
    async (slowed, mass) => {
      const havok = await loadHavok();
      const collide = (gap: number, slowAfter: number, to: number) => {
        const { loop, world, physics, ball, vec } = createWorld(babylon, { havok, gravity: 0 });
        const time = world.timeline('bound');
        const [hitter, target] = [ball([-gap, 0, 0], 0.8), ball([0, 0, 0], 0.8)];
        hitter.setMassProperties({ mass });
        hitter.setLinearVelocity(vec(5));
        physics.bind(time, slowed === 'hitter' ? hitter : target);
        let hitAt = -1;
        loop.ticks({ phase: 'post' }).subscribe(({ index }) => {
          if (hitAt < 0 && target.getLinearVelocity().x > 0.01) hitAt = index;
          if (index === slowAfter) time.scale = to;
        });
        loop.advance(30);
        const speed = target.getLinearVelocity().x;
        const momentum = mass * hitter.getLinearVelocity().x + speed;
        loop.dispose();
        return { hitAt, speed, momentum };
      };
      // The ball ends a step just short of contact at about 1.335 m.
      for (const gap of [1.3, 1.33, 1.332, 1.334, 1.336, 1.338, 1.34, 1.346, 1.36]) {
        const { hitAt } = collide(gap, -1, 1);
        for (const to of [0.5, 0.1]) {
          for (const offset of [-1, 0, 1]) {
            const { speed, momentum } = collide(gap, hitAt + offset, to);
            const where = `${gap} m, ${offset} ticks, scale ${to}`;
            expect(Math.abs(momentum / (5 * mass) - 1), where).toBeLessThan(0.01);
            // The fastest that an elastic hit at the new scale could send the target.
            const limit = (10 * mass) / (1 + mass * (slowed === 'target' ? to : 1));
            expect(speed, where).toBeGreaterThan(0.4 * Math.min(mass, 1));
            expect(speed, where).toBeLessThan(limit);
          }
        }
      }
    },
  );

  it.each([[0.1], [0.1, 1], [0.1, 0, 0, 1], [0.5, 0.25, 0.12]])(
    'does not launch a second ball that a bat reaches a tick later, from scale %d on',
    async (...scales) => {
      const { loop, physics, time, hit, ball, box, vec } = await setUp(1, 1, { gravity: 0 });
      const bat = box([-1.53, 0, 0]);
      bat.setMotionType(babylon.PhysicsMotionType.ANIMATED);
      bat.setLinearVelocity(vec(5));
      const balls = [ball([0, 0, -0.505], 0.8), ball([5 / 60, 0, 0.505], 0.8)];
      for (const body of [bat, ...balls]) physics.bind(time, body);
      loop
        .ticks({ phase: 'post' })
        .subscribe(() => (time.scale = scales[hit.ticksAgo] ?? time.scale));
      loop.advance(90);
      for (const body of balls) expect(Math.abs(body.getLinearVelocity().x - 8.25)).toBeLessThan(1);
    },
  );

  it.each([0, 0.5])(
    'keeps sliding bodies on the ground, with a friction of %d',
    async (friction) => {
      for (const scale of [0.5, 0.1, 0.01]) {
        const { loop, world, physics, ball, box, ground, vec } = createWorld(babylon, {
          havok: await loadHavok(),
        });
        ground();
        const time = world.timeline('bound');
        const bodies = [ball([0, 0.5, 3]), box([0, 0.5, 0]), box([0, 0.5, -3]), box([0, 1.5, -3])];
        loop.advance(10);
        for (const body of bodies) {
          body.shape!.material = { friction };
          body.setLinearVelocity(vec(4));
          physics.bind(time, body);
        }
        loop.advance(10);
        time.scale = scale;
        let fastestRise = 0;
        loop.ticks({ phase: 'post' }).subscribe(() => {
          fastestRise = Math.max(fastestRise, ...bodies.map((body) => body.getLinearVelocity().y));
        });
        loop.advance(60);
        // With friction the stack tips over, at any scale.
        expect(fastestRise).toBeLessThan(friction ? 1 : 0.05);
      }
    },
  );

  it('lets a body on a rope take its new scale, though the rope pulls in every tick', async () => {
    const anglesAt = async (scale: number) => {
      const { loop, world, physics, ball, vec } = createWorld(babylon, {
        havok: await loadHavok(),
        gravity: 0,
      });
      const [hub, weight, time] = [ball([0, 0, 0]), ball([2, 0, 0]), world.timeline('bound')];
      hub.setMotionType(babylon.PhysicsMotionType.STATIC);
      hub.addConstraint(weight, new babylon.DistanceConstraint(2, hub.transformNode.getScene()));
      weight.setLinearVelocity(vec(0, 8));
      physics.bind(time, weight);
      loop.advance(5);
      time.scale = scale;
      loop.advance(20 / scale);
      return Math.atan2(at(weight).y, at(weight).x);
    };
    for (const scale of [0.25, 2])
      expect(Math.abs((await anglesAt(scale)) / (await anglesAt(1)) - 1)).toBeLessThan(0.1);
  });

  it('keeps the bounce through a hit-stop of one tick', async () => {
    const { loop, physics, time, hit, ground, ball } = await setUp(1, 0);
    ground();
    const body = ball([0, 2.5, 0], 0.8);
    physics.bind(time, body);
    while (hit.ticksAgo < 1) loop.advance();
    expect(body.getLinearVelocity().y).toBeCloseTo(4.8, 1);
    time.scale = 1;
    loop.advance();
    expect(body.getLinearVelocity().y).toBeCloseTo(4.8 - 10 / 60, 1);
  });

  it('holds thin instances in place, and bounces them afterwards', async () => {
    const { clock, loop, physics, time, hit, ground, crates } = await setUp(1, 0);
    ground();
    const { mesh, body } = crates([0, 2.5, 0], [5, 9, 0]);
    body.shape!.material = { restitution: 0.8 };
    physics.bind(time, body);
    const heights: number[][] = [];
    loop.ticks({ phase: 'post' }).subscribe(() => {
      const matrices = mesh._thinInstanceDataStorage.matrixData!;
      if (hit.ticksAgo >= 0) heights.push([matrices[13]!, matrices[29]!]);
    });
    clock.run({ fps: 60, duration: 48 * STEP });
    for (const each of heights.slice(1, 5)) expect(each).toEqual(heights[0]);
    expect(body.getLinearVelocity(0).y).toBeGreaterThan(3.5);
  });
});
