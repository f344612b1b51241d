import type { PhysicsBody } from '@babylonjs/core';
import { slowMotion } from 'tickstream';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, loadHavok, poseOf } from './physics-world';

describeWithBabylon('physics.bind', (babylon) => {
  function setUp(options: Parameters<typeof createWorld>[1] = {}) {
    const stage = createWorld(babylon, options);
    const slow = stage.world.timeline('slow');
    const body = stage.box([0, 0.5, 0]);
    return { ...stage, slow, body, binding: stage.physics.bind(slow, body) };
  }

  /** Where a thrown, spinning body is after each tenth of two seconds of its own time. */
  function arc(scale: number, { damping = 0, thrust = 0 }) {
    const { loop, slow, body, vec } = setUp();
    slow.scale = scale;
    body.setLinearVelocity(vec(5, 10));
    body.setAngularVelocity(vec(0, 0, 1));
    body.setLinearDamping(damping);
    slow.tick$.subscribe(() => body.applyForce(vec(thrust), at(body)));
    return Array.from({ length: 20 }, () => {
      loop.advance(Math.round(6 / scale));
      return { position: at(body).clone(), spin: body.transformNode.rotationQuaternion!.z };
    });
  }

  it.each([0.5, 0.25, 0.1, 0.01, 2])(
    'flies the same arc at scale %d, within a hundredth',
    (scale) => {
      for (const flight of [{}, { damping: 0.5, thrust: 2 }]) {
        const [normal, bent] = [arc(1, flight), arc(scale, flight)];
        const range = normal.at(-1)!.position.x;
        const gaps = normal.map(({ position }, i) => position.subtract(bent[i]!.position).length());
        expect(Math.max(...gaps) / range).toBeLessThan(0.01);
        expect(bent.at(-1)!.spin).toBeCloseTo(normal.at(-1)!.spin, 2);
      }
    },
  );

  it.each([0.1, 0.02, 0.002])('falls from rest at scale %d, spinning or not', (scale) => {
    for (const spin of [0, 5]) {
      const { loop, slow, body, vec } = setUp();
      slow.scale = scale;
      body.setAngularVelocity(vec(0, spin));
      loop.advance(30 / scale);
      expect(0.5 - at(body).y).toBeCloseTo(1.25, 1);
    }
  });

  it('follows an effect in flight, beside a body that is not bound', () => {
    const { loop, world, slow, body, box, vec } = setUp({ substeps: 2 });
    const free = box([0, 0.5, 5]);
    world.scale = 0.8;
    for (const each of [body, free]) each.setLinearVelocity(vec(5, 10));
    loop.advance(20);
    slow.warp(slowMotion({ scale: 0.1, duration: 800, ease: 200 })).subscribe();
    loop.advance(100);
    expect(slow.time).toBeLessThan(world.time - 400);
    for (const [each, seconds] of [
      [body, slow.time / 1000],
      [free, world.time / 1000],
    ] as const) {
      expect(at(each).x).toBeCloseTo(5 * seconds, 2);
      expect(at(each).y).toBeCloseTo(0.5 + 10 * seconds - 5 * seconds ** 2, 1);
      expect(each.getLinearVelocity().y).toBeCloseTo(10 - 10 * seconds, 2);
    }
  });

  it.each(['scale', 'pause'])('hangs by %s, also when hit, and resumes with its velocity', (by) => {
    const { loop, physics, slow, body, box, vec } = setUp();
    body.setLinearVelocity(vec(1, 5));
    body.setAngularVelocity(vec(0, 0.2));
    loop.advance(2);
    const motion = () => [body.getLinearVelocity().asArray(), body.getAngularVelocity().asArray()];
    const [pose, before] = [poseOf(body), motion()];
    if (by === 'scale') slow.scale = 0;
    else slow.pause();

    const bullet = box([-2, 1.1, 0.3]);
    bullet.setMassProperties({ mass: 50 });
    bullet.setLinearVelocity(vec(20));
    const ram = box([0, 0.5, 3], 'ANIMATED');
    ram.setLinearVelocity(vec(0, 0, -4));
    const hitBy = new Set<PhysicsBody>();
    physics.collision$.subscribe(({ a, b }) => hitBy.add(a === body ? b : a));
    loop.tick$.subscribe(() => slow.rate || body.applyForce(vec(100), at(body)));
    loop.advance(120);
    expect(hitBy.has(bullet)).toBe(true);
    poseOf(body).forEach((part, i) => expect(part).toBeCloseTo(pose[i]!, 5));
    motion()
      .flat()
      .forEach((part, i) => expect(part).toBeCloseTo(before.flat()[i]!, 5));

    slow.scale = 1;
    slow.resume();
    loop.advance(6);
    expect(at(body).x).toBeCloseTo(pose[0]! + 0.1, 4);
  });

  it('keeps velocities, impulses and settings in its own time', () => {
    const { loop, slow, body, vec } = setUp({ gravity: 0 });
    slow.scale = 0.25;
    body.setGravityFactor(2);
    body.setAngularDamping(0.5);
    body.setLinearVelocity(vec(3));
    loop.advance(30);
    body.applyImpulse(vec(1), at(body));
    loop.advance(30);
    expect(body.getLinearVelocity().x).toBeCloseTo(4, 4);
    expect(at(body).x).toBeCloseTo((3 + 4) / 8, 4);
    expect([body.getGravityFactor(), body.getAngularDamping()]).toEqual([2, 0.5]);
    expect(body.getMassProperties().mass).toBe(1);

    const { x } = body.getMassProperties().inertia!;
    body.shape = new babylon.PhysicsShapeSphere(vec(), 5, body.transformNode.getScene());
    expect(body.getMassProperties().inertia!.x).toBeGreaterThan(10 * x);
  });

  it('takes the momentum of a hit from a faster body, not its speed', () => {
    const { loop, slow, body, box, vec } = setUp({ gravity: 0 });
    slow.scale = 0.1;
    const bullet = box([-2, 0.5, 0]);
    bullet.setLinearVelocity(vec(10));
    loop.advance(30);
    expect(body.getLinearVelocity().x).toBeGreaterThan(5);
    expect(body.getLinearVelocity().x + bullet.getLinearVelocity().x).toBeCloseTo(10, 1);
  });

  it('rests on the ground through changes of scale, and slides as far', async () => {
    const slide = async (scale: number) => {
      const { loop, slow, body, ground, vec } = setUp({ havok: await loadHavok() });
      ground();
      loop.advance(10);
      slow.scale = 0;
      loop.advance(10);
      slow.scale = scale;
      body.setLinearVelocity(vec(3));
      loop.advance(60 / scale);
      expect(at(body).y).toBeCloseTo(0.5, 2);
      return at(body).x;
    };
    expect((await slide(0.25)) / (await slide(1))).toBeCloseTo(1, 1);
  });

  it('slows a kinematic body, which keeps its target while it hangs', () => {
    const { loop, physics, slow, box, vec } = setUp();
    const lift = box([0, 9, 0], 'ANIMATED');
    physics.bind(slow, lift);
    slow.scale = 0.5;
    lift.setLinearVelocity(vec(2));
    loop.advance(60);
    expect(at(lift).x).toBeCloseTo(1, 4);
    slow.scale = 0;
    lift.setTargetTransform(vec(1.5, 9), babylon.Quaternion.Identity());
    loop.advance(5);
    expect(at(lift).x).toBeCloseTo(1, 4);
    slow.scale = 0.5;
    loop.advance();
    expect(at(lift).x).toBeCloseTo(1.5, 4);
  });

  it('slows each thin instance', () => {
    const { scene, loop, physics, slow } = setUp();
    const mesh = babylon.MeshBuilder.CreateBox('crates', {}, scene);
    for (const x of [5, 10]) mesh.thinInstanceAdd(babylon.Matrix.Translation(x, 0, 0));
    const { body } = new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, { mass: 1 });
    physics.bind(slow, body);
    slow.scale = 0.5;
    loop.advance(120);
    for (const index of [0, 1]) expect(body.getObjectCenterWorld(index).y).toBeCloseTo(-5, 1);
    expect(() => physics.teleport(body, { position: at(body) })).toThrow('thin instances');
  });

  it.each(['unsubscribing', 'its timeline', 'binding anew'])('is freed by %s', (how) => {
    const { loop, world, physics, slow, body, binding, vec } = setUp({ gravity: 0 });
    body.setLinearVelocity(vec(6));
    slow.scale = 0;
    loop.advance(10);
    if (how === 'unsubscribing') binding.unsubscribe();
    else if (how === 'its timeline') slow.dispose();
    else physics.bind(world.timeline('other'), body);
    loop.advance(10);
    expect(binding.closed).toBe(true);
    expect(at(body).x).toBeCloseTo(1, 4);
  });

  it("ends with the body, also when one of Babylon's observers disposes it in mid-step", () => {
    const { loop, physics, slow, body, binding, ground } = setUp({ substeps: 3 });
    ground();
    slow.scale = 0.5;
    body.setCollisionCallbackEnabled(true);
    body.getCollisionObservable().add(() => body.transformNode.dispose());
    loop.advance(10);
    expect(binding.closed).toBe(true);
    expect(physics.bind(slow, body).closed).toBe(true);
  });
});
