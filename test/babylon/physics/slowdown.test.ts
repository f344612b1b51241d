import { expect, it, vi } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, loadHavok } from './physics-world';

vi.setConfig({ testTimeout: 60_000 });

const SCALES = [0.5, 0.1, 0.01];

describeWithBabylon('pushes just after a slowdown', (babylon) => {
  async function setUp(gravity = -10) {
    const stage = createWorld(babylon, { havok: await loadHavok(), gravity, render: false });
    return { ...stage, slow: stage.world.timeline('slow') };
  }

  /** A stack of unit boxes that has settled on the ground, on the timeline `slow`. */
  async function settle(height: number, friction: number) {
    const stage = await setUp();
    stage.ground().shape!.material = { friction };
    const stack = Array.from({ length: height }, (_, i) => stage.box([i * 0.05, 0.5 + i, 0]));
    for (const body of stack) {
      body.shape!.material = { friction };
      stage.physics.bind(stage.slow, body);
    }
    stage.loop.advance(10);
    return { ...stage, stack, top: stack.at(-1)! };
  }

  it.each(
    ['impulse', 'force', 'velocity'].flatMap((how) =>
      [1, 4].map((height) => [how, height] as const),
    ),
  )('keeps a faint %s on a stack of %i, which does not jump', async (how, height) => {
    for (const scale of SCALES) {
      for (const delay of [0, 1, 20]) {
        const { loop, slow, top, vec } = await settle(height, 0);
        slow.scale = scale;
        if (delay) loop.advance(delay);
        const start = top.getLinearVelocity().z;
        const push = slow.tick$.subscribe(({ deltaSeconds }) => {
          const centre = top.getObjectCenterWorld();
          if (how === 'impulse') top.applyImpulse(vec(0, 0, 0.1), centre);
          else if (how === 'force') top.applyForce(vec(0, 0, 0.1 / deltaSeconds), centre);
          else top.setLinearVelocity(vec(0, 0, start + 0.1));
          push.unsubscribe();
        });
        let highest = 0;
        slow.tick$.subscribe(() => (highest = Math.max(highest, at(top).y)));
        loop.advance(70);
        const where = `scale ${scale}, tick ${delay}`;
        expect(Math.abs(top.getLinearVelocity().z - 0.1), where).toBeLessThan(0.01);
        expect(highest, where).toBeLessThan(height - 0.495);
      }
    }
  });

  it.each([1, 4])(
    'slides a pushed box on a stack of %i as far as friction lets it',
    async (height) => {
      for (const scale of [0.1, 0.02]) {
        const { loop, slow, top, vec } = await settle(height, 0.2);
        slow.scale = scale;
        loop.advance(2);
        const start = at(top).z;
        top.applyImpulse(vec(0, 0, 0.4), top.getObjectCenterWorld());
        loop.advance(Math.round(15 / scale));
        // The distance is v² / 2μg.
        expect(Math.abs((at(top).z - start) / 0.04 - 1), `scale ${scale}`).toBeLessThan(0.2);
      }
    },
  );

  it.each([1, 4])('keeps a gentle push straight up on a stack of %i', async (height) => {
    for (const scale of [0.1, 0.01]) {
      const { loop, slow, top, vec } = await settle(height, 0.5);
      slow.scale = scale;
      loop.advance();
      top.applyImpulse(vec(0, 0.3), top.getObjectCenterWorld());
      loop.advance(5);
      expect(top.getLinearVelocity().y, `scale ${scale}`).toBeCloseTo(0.3 - (50 * scale) / 60, 1);
    }
  });

  it.each(['bound', 'unbound', 'kinematic', 'jointed'])(
    'passes on the push of a slow %s body',
    async (kind) => {
      for (const scale of SCALES) {
        const { loop, physics, scene, slow, top, box, vec } = await settle(1, 0);
        slow.scale = scale;
        loop.advance(2);
        const speed = kind === 'unbound' ? 0.15 * scale : 0.15;
        const [x, y] = kind === 'jointed' ? [3, 0.5] : [-1.0002, 0.505];
        const pusher = box([x, y, 0], kind === 'kinematic' ? 'ANIMATED' : 'DYNAMIC');
        pusher.shape!.material = { friction: 0 };
        pusher.setMassProperties({ mass: 1000 / scale });
        pusher.setGravityFactor(0);
        if (kind === 'jointed') pusher.addConstraint(top, new babylon.DistanceConstraint(3, scene));
        if (kind !== 'unbound') physics.bind(slow, pusher);
        pusher.setLinearVelocity(vec(speed));
        loop.advance(40);
        expect(top.getLinearVelocity().x, `scale ${scale}`).toBeGreaterThan(0.135);
        expect(top.getLinearVelocity().x, `scale ${scale}`).toBeLessThan(0.2);
      }
    },
  );

  it('lifts a box with a platform that rises slowly', async () => {
    for (const scale of SCALES) {
      const { loop, physics, slow, box, vec } = await setUp();
      const [platform, crate] = [box([0, -0.5, 0], 'ANIMATED', [4, 1, 4]), box([0, 0.5, 0])];
      for (const body of [platform, crate]) physics.bind(slow, body);
      platform.setLinearVelocity(vec(0, 0.3));
      loop.advance(20);
      slow.scale = scale;
      loop.advance(30);
      expect(crate.getLinearVelocity().y, `scale ${scale}`).toBeCloseTo(0.3, 1);
    }
  });

  it.each([0.1, 0.01])(
    'leaves a stack standing at scale %d, also on unbound boxes',
    async (scale) => {
      for (const [height, unbound] of [
        [4, 0],
        [8, 0],
        [4, 2],
      ] as const) {
        const { loop, physics, slow, box, ground } = await setUp();
        ground();
        const stack = Array.from({ length: height }, (_, i) => box([i * 0.02, 0.5 + i, 0]));
        for (const body of stack.slice(unbound)) physics.bind(slow, body);
        loop.advance(60);
        const top = at(stack.at(-1)!);
        const start = top.clone();
        slow.scale = scale;
        let [highest, farthest] = [0, 0];
        slow.tick$.subscribe(() => {
          highest = Math.max(highest, top.y + 0.5 - height);
          farthest = Math.max(farthest, Math.hypot(top.x - start.x, top.z - start.z));
        });
        loop.advance(400);
        // Unbound boxes spring back in their own time, and lift what lies on them.
        expect(highest, `${height} boxes, ${unbound} unbound`).toBeLessThan(unbound ? 0.02 : 0.005);
        expect(farthest, `${height} boxes, ${unbound} unbound`).toBeLessThan(0.05);
      }
    },
  );

  it.each(
    ['all', 'the hitter', 'the targets', 'one target'].flatMap((slowed) =>
      [2, 3].map((count) => [slowed, count] as const),
    ),
  )('keeps momentum if %s slow down as a ball hits %i others', async (slowed, count) => {
    const havok = await loadHavok();
    const collide = (gap: number, slowAfter: number, scale: number) => {
      const { loop, world, plugin, physics, ball, vec } = createWorld(babylon, {
        havok,
        gravity: 0,
        render: false,
      });
      const slow = world.timeline('slow');
      const hitter = ball([-0.8 - gap, 0, 0], 0.8);
      const targets = Array.from({ length: count }, (_, i) => {
        const angle = (2 * Math.PI * i) / count;
        return ball([0, 0.6 * Math.cos(angle), 0.6 * Math.sin(angle)], 0.8);
      });
      const [bodies, masses] = [
        [hitter, ...targets],
        [2, 1, 3, 0.5],
      ];
      bodies.forEach((body, i) => body.setMassProperties({ mass: masses[i] }));
      const bound = { all: bodies, 'the hitter': [hitter], 'the targets': targets }[slowed];
      for (const body of bound ?? [targets[0]!]) physics.bind(slow, body);
      hitter.setLinearVelocity(vec(5));
      const momentum = () =>
        bodies.reduce(
          (sum, body) => sum.add(body.getLinearVelocity().scale(body.getMassProperties().mass!)),
          vec(),
        );
      // In a rebound from several bodies Havok's own step loses momentum, at a steady scale too.
      let havoksError = 0;
      const executeStep = plugin.executeStep.bind(plugin);
      plugin.executeStep = (...args) => {
        const before = momentum();
        executeStep(...args);
        havoksError += momentum().subtract(before).length();
      };
      let hitAt = -1;
      loop.ticks({ phase: 'post' }).subscribe(({ index }) => {
        if (hitAt < 0 && hitter.getLinearVelocity().x < 4.99) hitAt = index;
        if (index === slowAfter) slow.scale = scale;
      });
      loop.advance(20);
      const velocities = bodies.map((body) => body.getLinearVelocity());
      const addedError = momentum().subtract(vec(10)).length() - havoksError;
      loop.dispose();
      return { hitAt, addedError, velocities };
    };
    // The ball ends a step just short of contact at a gap of about 0.335 m.
    for (const gap of [0.3, 0.332, 0.334, 0.336, 0.338, 0.34, 0.346]) {
      const { hitAt } = collide(gap, -1, 1);
      for (const scale of [0.5, 0.1]) {
        for (const offset of [-1, 0, 1]) {
          const result = collide(gap, hitAt + offset, scale);
          const where = `${gap} m, ${offset} ticks, scale ${scale}`;
          expect(result.addedError / 10, where).toBeLessThan(0.01);
          if (slowed !== 'all') continue;
          const energy = result.velocities.reduce(
            (sum, v, i) => sum + ([2, 1, 3, 0.5][i]! * v.lengthSquared()) / 2,
            0,
          );
          // The hitter brought 25 J, and a hit without any bounce would leave 13.
          expect(energy, where).toBeLessThan(25);
          expect(energy, where).toBeGreaterThan(16);
        }
      }
    }
  });
});
