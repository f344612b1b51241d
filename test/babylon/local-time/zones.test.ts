import type { PhysicsBody } from '@babylonjs/core';
import { map } from 'rxjs';
import { createRewind, createZones, type Loop, slowMotion } from 'tickstream';
import { bindAnimation, createPhysics, renderScene, rewindBody } from 'tickstream/babylon';
import { listSlots } from 'tickstream/devtools';
import { checkFrameRates, checkOrder } from 'tickstream/testing';
import { describe, expect, it, vi } from 'vitest';
import { isCollected, record } from '../../support/loops';
import { createStage, describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, poseOf } from '../physics/physics-world';

describeWithBabylon('zones', (babylon) => {
  function setUp(settings?: Parameters<typeof createWorld>[1]) {
    const rig = createWorld(babylon, { ...settings, hasZones: true });
    const { vec, scene } = rig;
    const tick = (ticks = 1) => rig.loop.advance(ticks);
    const everywhere = (scale: number) => rig.zones.add({ center: vec(), radius: 1000, scale });
    /** A body without damping, at 6 m/s along x. */
    const flier = (x = 0, z = 0) => {
      const body = rig.box([x, 0, z]);
      body.setLinearDamping(0);
      body.setLinearVelocity(vec(6));
      return body;
    };
    const character = (x = 0, y = 0.95) => {
      const shape = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
      const controller = new babylon.PhysicsCharacterController(vec(x, y), shape, scene);
      const node = new babylon.TransformNode('hero', scene);
      return { controller, node, hero: rig.physics.addCharacter(controller, node) };
    };
    /** A clip whose value is the milliseconds that it has played. */
    const clip = () => {
      const target = { played: 0 };
      const animation = new babylon.Animation('clip', 'played', 1000, 0);
      animation.setKeys([0, 1e6].map((frame) => ({ frame, value: frame })));
      const group = new babylon.AnimationGroup('clip', scene);
      group.addTargetedAnimation(animation, target);
      return { target, group };
    };
    const isAsleep = (body: PhysicsBody) => {
      const havok = rig.plugin._hknp;
      const [, state] = havok.HP_Body_GetActivationState(body._pluginData.hpBodyId);
      return state !== havok.ActivationState.ACTIVE;
    };
    return { ...rig, tick, everywhere, flier, character, clip, isAsleep };
  }

  describe('bodies', () => {
    it.each([
      [0.05, 0],
      [0.05, 2],
      [0.3, 0.5],
      [2, 1],
    ])('keeps an arc through a zone of scale %d with an edge of %d', (scale, edge) => {
      const { zones, box, vec, tick } = setUp();
      zones.add({ center: vec(5, 5), radius: 2, edge, scale });
      const [body, free] = [box([0, 0, 0]), box([0, 0, 50])];
      for (const each of [body, free]) each.setLinearVelocity(vec(5, 10));
      const [path, arc] = [[at(body).clone()], [at(free).clone()]];
      while (at(body).x < 9) {
        tick();
        path.push(at(body).clone());
        arc.push(at(free).clone());
        if (path.length > 5000) throw new Error('the body never came out');
      }
      while (at(free).x < 9.5) {
        tick();
        arc.push(at(free).clone());
      }
      const errors = path.slice(1).map(({ x, y }) => {
        const i = arc.findIndex((point) => point.x >= x);
        const [from, to] = [arc[i - 1]!, arc[i]!];
        return Math.abs(y - (from.y + ((to.y - from.y) * (x - from.x)) / (to.x - from.x)));
      });
      expect(Math.max(...errors)).toBeLessThan(0.09);
      const delay = path.length - arc.findIndex(({ x }) => x >= 9);
      expect(delay * Math.sign(1 - scale)).toBeGreaterThan(20);
    });

    it.each([1, 6, 40])('stops at a zone of scale 0 from %d m/s, and later goes on', (speed) => {
      const { zones, flier, vec, tick } = setUp({ gravity: 0 });
      const zone = zones.add({ center: vec(10), radius: 2, edge: 1, scale: 0 });
      const body = flier(6);
      body.setLinearVelocity(vec(speed));
      for (let i = 0, before = 6; i < 600; i++, before = at(body).x) {
        tick();
        expect(at(body).x).toBeGreaterThanOrEqual(before);
      }
      const rest = at(body).x;
      tick(60);
      expect([at(body).x, rest]).toEqual([rest, expect.closeTo(8, 2)]);
      zone.dispose();
      tick(6);
      expect(body.getLinearVelocity().x).toBeCloseTo(speed, 2);
      expect(at(body).x - rest).toBeCloseTo(speed / 10, 2);
    });

    it('catches a falling body, which keeps the speed of its fall', () => {
      const { zones, box, vec, tick } = setUp();
      zones.add({ center: vec(), size: vec(9, 2, 9), edge: 2, scale: 0 });
      const body = box([0, 6, 0]);
      body.setLinearDamping(0);
      tick(600);
      expect(at(body).y).toBeCloseTo(1, 2);
      expect(body.getLinearVelocity().y).toBeCloseTo(-10, 0);
    });

    it.each([0, 0.1])(
      'keeps a bounce, in whichever tick a zone of scale %d appears',
      async (scale) => {
        for (const [height, delay] of [2.47, 2.5, 2.55].flatMap((y) =>
          [36, 37, 38, 39, 40].map((n) => [y, n] as const),
        )) {
          // A Havok that has held other bodies sometimes loses a bounce, with or without a zone.
          const { ground, ball, everywhere, tick } = setUp({ havok: await loadHavok() });
          ground();
          const body = ball([0, height, 0], 0.8);
          tick(delay);
          const zone = everywhere(scale);
          tick(30);
          zone.dispose();
          tick(10);
          const heights = Array.from({ length: 40 }, () => (tick(), at(body).y - 0.5));
          expect(Math.max(...heights), `from ${height} after ${delay} ticks`).toBeCloseTo(
            1.25,
            0.6,
          );
        }
      },
    );

    it('bounces inside a soft edge as high as outside', async () => {
      const { zones, ground, ball, vec, tick } = setUp({ havok: await loadHavok() });
      ground();
      zones.add({ center: vec(0, -1), size: vec(9, 1, 9), edge: 3, scale: 0.05 });
      const body = ball([0, 2.5, 0], 0.8);
      while (body.getLinearVelocity().y <= 0.5) tick();
      while (body.getLinearVelocity().y > 0) tick();
      expect(at(body).y - 0.5).toBeCloseTo(1.25, 0.6);
    });

    it('leaves a stack standing when a zone sweeps over it', () => {
      const { zones, ground, box, vec, tick } = setUp();
      ground();
      const stack = [0.5, 1.5, 2.5, 3.5].map((y) => box([0, y, 0]));
      tick(30);
      const center = vec(-6, 1);
      zones.add({ center, radius: 1.5, edge: 2, scale: 0.1 });
      let worst = 0;
      for (let i = 0; i < 400; i++, center.x += 0.04) {
        tick();
        worst = Math.max(
          worst,
          ...stack.map((b, k) =>
            at(b)
              .subtract(vec(0, k + 0.5))
              .length(),
          ),
        );
      }
      expect(worst).toBeLessThan(0.05);
    });

    it('multiplies with a binding, and counts a zone once', () => {
      const { world, zones, physics, flier, everywhere, tick } = setUp({ gravity: 0 });
      const zone = everywhere(0.5);
      const enemies = world.timeline('enemies');
      enemies.scale = 0.2;
      const bodies = [0, 1, 2, 3, 4, 5, 6].map((i) => flier(0, 3 * i));
      const [, b, c, d, e, f, g] = bodies;
      physics.bind(enemies, b!);
      physics.bind(zones.timeOf(c!), c!);
      physics.bind(zones.timeOf(d!, enemies).timeline('hit-stop'), d!);
      physics.bind(zone, e!);
      zones.timeOf(f!.transformNode, enemies);
      zones.timeOf(g!).scale = 3;
      tick(10);
      const scales = [0.5, 0.1, 0.5, 0.1, 0.5, 0.1, 1.5];
      expect(bodies.map((body) => at(body).x)).toEqual(scales.map((s) => expect.closeTo(s, 4)));
    });

    it('slows a body from the tick in which it is made, and its forces with it', () => {
      const { world, box, vec, everywhere, tick } = setUp({ gravity: 0 });
      everywhere(0.25);
      let body: PhysicsBody;
      world.tick$.subscribe(() => {
        body ??= box([0, 0, 0]);
        body.setLinearDamping(0);
        body.applyForce(vec(60), body.getObjectCenterWorld());
      });
      tick(8);
      expect(body!.getLinearVelocity().x).toBeCloseTo(2, 4);
    });

    it('gives each thin instance the time of its own place', () => {
      const { zones, crates, vec, tick } = setUp({ gravity: 0 });
      zones.add({ center: vec(0, 0, 10), radius: 4, scale: 0.5 });
      zones.add({ center: vec(0, 0, 20), radius: 4, scale: 0 });
      const { mesh, body } = crates([0, 0, 0], [0, 0, 10], [0, 0, 20]);
      body.setLinearDamping(0);
      body.setLinearVelocity(vec(6));
      tick(10);
      const xs = [0, 1, 2].map((i) => mesh._thinInstanceDataStorage.matrixData![16 * i + 12]);
      expect(xs).toEqual([1, 0.5, 0].map((x) => expect.closeTo(x, 4)));
      expect([0, 1, 2].map((i) => body.getLinearVelocity(i).x)).toEqual(
        Array(3).fill(expect.closeTo(6, 4)),
      );
      mesh.thinInstanceCount = 1;
      body.updateBodyInstances();
      tick(10);
      expect(mesh._thinInstanceDataStorage.matrixData![12]).toBeCloseTo(2, 4);
    });

    it('finds a body below a parent by its place in the world', () => {
      const { scene, zones, flier, vec, tick } = setUp({ gravity: 0 });
      const parent = new babylon.TransformNode('parent', scene);
      parent.position.z = 100;
      const body = flier();
      body.transformNode.setParent(parent);
      zones.add({ center: vec(), radius: 4, scale: 0.5 });
      tick(10);
      expect(at(body).x).toBeCloseTo(0.5, 4);
    });

    it('touches no body outside, and lets one sleep there or once the zone has gone', () => {
      const { zones, ground, box, vec, tick, isAsleep } = setUp();
      ground();
      const [inside, outside] = [box([0, 0.5, 0]), box([20, 0.5, 0])];
      const zone = zones.add({ center: vec(), radius: 2, edge: 1, scale: 0.5 });
      tick(600);
      const spies = (['getLinearVelocity', 'setLinearVelocity', 'getMassProperties'] as const).map(
        (name) => vi.spyOn(outside, name),
      );
      tick(10);
      expect(spies.flatMap(({ mock }) => mock.calls)).toEqual([]);
      expect([isAsleep(inside), isAsleep(outside)]).toEqual([false, true]);
      zone.dispose();
      tick(300);
      expect(isAsleep(inside)).toBe(true);
    });

    it('changes no bit of a world whose zones are empty', async () => {
      const runs = [];
      for (const hasZones of [false, true]) {
        const rig = createWorld(babylon, { hasZones, havok: await loadHavok() });
        rig.zones.add({ center: rig.vec(50), radius: 2, scale: 0.1 });
        rig.ground();
        const bodies = [rig.box([0, 1, 0]), rig.ball([0.3, 4, 0], 0.6)];
        rig.loop.advance(200);
        runs.push(bodies.flatMap(poseOf));
      }
      expect(runs[1]).toEqual(runs[0]);
    });

    it('rewinds a body out of a zone of scale 0', () => {
      const { world, zones, physics, flier, vec, tick } = setUp({ gravity: 0 });
      zones.add({ center: vec(5), radius: 2, edge: 1, scale: 0 });
      const key = { held: false };
      const body = flier();
      rewindBody(createRewind(world, { duration: 5000, while: () => key.held }), physics, body);
      const path = Array.from({ length: 200 }, () => (tick(), at(body).x));
      key.held = true;
      for (let i = 198; i >= 10; i--) expect((tick(), at(body).x)).toBeCloseTo(path[i]!, 3);
      key.held = false;
      tick(100);
      expect(at(body).x).toBeCloseTo(path[110]!, 3);
    });

    it('refuses what is not a set of zones on the same ticks', () => {
      const { scene, loop, physics } = setUp();
      physics.dispose();
      expect(() => createPhysics(loop, scene, { zones: [] as never })).toThrow(
        'createPhysics: zones must be the result of createZones, got an array',
      );
      expect(() => createPhysics(loop, scene, { zones: createZones(loop.real) })).toThrow(
        'createPhysics: "real" does not tick together with "loop"',
      );
    });
  });

  describe('characters', () => {
    it.each(FRAME_RATES)('moves, thinks and is animated on one time at %d fps', (fps) => {
      const { world, clock, zones, physics, ground, character, clip, vec } = setUp();
      ground();
      zones.add({ center: vec(4, 1), radius: 0.5, edge: 1.5, scale: 0.2 });
      const { hero, node, controller } = character();
      const time = zones.timeOf(node);
      const { target, group } = clip();
      bindAnimation(time, group);
      group.play();
      // The binding comes later than the time, and its name sorts after most.
      const players = world.timeline('zz players');
      players.scale = 0.8;
      physics.bind(players, hero);
      hero.move(vec(3));
      const gaps: number[] = [];
      world.ticks({ phase: 'post' }).subscribe(({ index }) => {
        gaps.push(Math.abs(hero.position.x - (3 * time.time) / 1000));
        if (index === 30) time.warp(slowMotion({ scale: 0, duration: 100 })).subscribe();
        if (index === 60) players.warp(slowMotion({ scale: 0.5, duration: 100 })).subscribe();
      });
      const drawnGaps: number[] = [];
      node.getScene().onAfterAnimationsObservable.add(() => {
        if (world.tickIndex > 3) drawnGaps.push(node.position.x - (3 * target.played) / 1000);
      });
      clock.run({ fps, duration: 6000 });

      expect(hero.position.x).toBeGreaterThan(6);
      expect(time.time).toBeLessThan(3600);
      expect(Math.max(...gaps)).toBeLessThan(1e-3);
      expect(Math.max(...drawnGaps) - Math.min(...drawnGaps)).toBeLessThan(1e-3);
      for (const alias of [hero, controller, hero.body]) expect(zones.timeOf(alias)).toBe(time);
    });

    it('jumps as high in a zone, with no time of its own', () => {
      const heights = [1, 0.2].map((scale) => {
        const { ground, character, everywhere, tick } = setUp();
        ground();
        everywhere(scale);
        const { hero } = character();
        tick(30);
        hero.jump(6);
        const ys = Array.from({ length: 300 }, () => (tick(), hero.position.y));
        expect(ys.indexOf(Math.max(...ys)) + 1).toBeCloseTo(36 / scale, -0.5);
        return Math.max(...ys);
      });
      expect(heights[1]).toBeCloseTo(heights[0]!, 2);
    });

    it('carries a zone that excepts it', () => {
      const { zones, ground, character, flier, vec, tick } = setUp({ gravity: 0 });
      ground();
      const { hero, node, controller } = character(0, 3);
      zones.add({ center: node, radius: 9, scale: 0.5, except: [controller] });
      const body = flier(0, 3);
      at(body).y = 3;
      hero.move(vec(6));
      tick(10);
      expect(hero.position.x).toBeCloseTo(1, 3);
      expect(zones.scaleAt(at(body))).toBe(0.5);
    });

    it.each(['hero', 'controller', 'node'] as const)('ends the time of its %s with it', (name) => {
      for (const disposed of name === 'node'
        ? (['node'] as const)
        : (['hero', 'controller', 'node'] as const)) {
        const { zones, character } = setUp();
        const parts = character();
        const end = record(zones.timeOf(parts[name]).disposed$);
        parts[disposed].dispose();
        expect(end.completed, `with its ${disposed}`).toBe(true);
      }
    });
  });

  it('ends the time of a mesh, its animation and a zone on it with the mesh', () => {
    const { scene, zones, world, clip, clock, vec } = setUp();
    const mesh = new babylon.TransformNode('drone', scene);
    const zone = zones.add({ center: mesh, radius: 1, scale: 0.5 });
    const binding = bindAnimation(zones.timeOf(mesh), clip().group);
    clock.run({ fps: 60, duration: 100 });
    mesh.dispose();
    expect([binding.closed, record(zone.disposed$).completed]).toEqual([true, true]);
    expect([zones.scaleAt(vec()), world.children.map(({ name }) => name)]).toEqual([
      1,
      ['local time'],
    ]);
    expect(record(zones.timeOf(mesh).disposed$).completed).toBe(true);
  });

  it('leaves nothing of thirty levels behind', async () => {
    const { scene, loop, physics: first, box, vec, tick } = setUp();
    first.dispose();
    const slots = listSlots(loop);
    const play = () => {
      const level = loop.timeline('level');
      const zones = createZones(level);
      const physics = createPhysics(level, scene, { zones });
      const rewind = createRewind(level, { duration: 500, while: () => level.tickIndex > 5 });
      const node = new babylon.TransformNode('hero', scene);
      const hero = physics.addCharacter(
        new babylon.PhysicsCharacterController(vec(5), {}, scene),
        node,
      );
      const crate = box([0, 0, 0]);
      zones.add({ center: lasting, radius: 9, scale: 0.5 });
      for (const each of [hero, crate]) rewindBody(rewind, physics, each);
      const times = [hero, crate, lasting].map((each) => zones.timeOf(each));
      tick(8);
      level.dispose();
      expect(crate.getMotionType()).toBe(babylon.PhysicsMotionType.DYNAMIC);
      for (const each of [node, crate.transformNode]) each.dispose();
      return [rewind, zones, ...times].map((each) => new WeakRef(each));
    };
    const lasting = new babylon.TransformNode('lasting', scene);
    const [refs] = Array.from({ length: 30 }, play);
    tick();
    expect(listSlots(loop)).toEqual(slots);
    expect(lasting.onDisposeObservable.hasObservers()).toBe(false);
    expect(scene.onAfterPhysicsObservable.hasObservers()).toBe(false);
    for (const ref of refs!) expect(await isCollected(ref)).toBe(true);
  });

  it('passes checkFrameRates and checkOrder with zones, a rewind and a character', async () => {
    const game = async (loop: Loop) => {
      const { scene } = createStage(babylon);
      const vec = (x = 0, y = 0, z = 0) => new babylon.Vector3(x, y, z);
      scene.enablePhysics(vec(0, -10), new babylon.HavokPlugin(true, await loadHavok()));
      const world = loop.timeline('world');
      const zones = createZones(world);
      const physics = createPhysics(world, scene, { zones });
      const rewind = createRewind(world, {
        duration: 800,
        speed: 1.5,
        while: () => loop.time % 1200 > 900,
      });
      const add = (x: number, y: number, size: number, mass: number) => {
        const mesh = babylon.MeshBuilder.CreateBox('box', { size }, scene);
        mesh.position.set(x, y, 0);
        return new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, { mass }).body;
      };
      add(0, -20, 40, 0);
      const crates = [add(2, 3, 1, 1), add(2.3, 5, 1, 1), add(4, 0.5, 1, 1)];
      const controller = new babylon.PhysicsCharacterController(vec(0, 1), {}, scene);
      const node = new babylon.TransformNode('hero', scene);
      const hero = physics.addCharacter(controller, node);
      zones.add({ center: crates[0]!, radius: 0.5, edge: 2, scale: 0.3 });
      zones.timeOf(hero).tick$.subscribe(({ time }) => hero.move(vec(1 + time / 500)));
      for (const each of [hero, crates[1]!]) rewindBody(rewind, physics, each);
      renderScene(loop, scene);
      return world
        .ticks({ phase: 'post' })
        .pipe(map(() => [hero.position.x, ...crates.flatMap(poseOf)]));
    };
    const report = await checkFrameRates(game, { duration: 2600, fps: FRAME_RATES });
    expect(report.last[0]).toBeGreaterThan(1);
    await checkOrder(game, { duration: 2600 });
  }, 120_000);
});
