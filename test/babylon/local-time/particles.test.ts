import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Rig } from './particles.fixture';

/** Runs `scenario` in a fresh page. Particle systems never become ready without a real engine. */
async function run<T>(scenario: (rig: Rig) => Promise<T>) {
  const { page, errors } = await openScript(new URL('particles.fixture.ts', import.meta.url));
  const result = await page.evaluate<T>(`(${String(scenario)})(rig)`);
  expect(errors).toEqual([]);
  return result;
}

describeInBrowser('particles in zones', () => {
  it('runs a CPU or GPU system on the time of its emitter', async () => {
    const { xs, ended } = await run(async (rig) => {
      const { zones, scene } = rig;
      const systems = [rig.cpu(20), rig.gpu(40), rig.cpu(200), rig.gpu(220)];
      zones.add({ center: { x: 10, y: 30, z: 0 }, radius: 15, scale: 0.25 });
      const bindings = systems.map((system) => rig.bindParticles(zones.timeOf(system), system));
      const times = systems.map((system) => zones.timeOf(system));
      await rig.ready();
      rig.run(100);
      for (const system of systems) Object.assign(system, { manualEmitCount: 1 }).start();
      rig.run(1020);
      scene.render();
      const drawn = [20, 40, 200, 220].map((y) => rig.drawnAt(y));
      let count = 0;
      for (const time of times) time.disposed$.subscribe(() => count++);
      for (const system of systems) system.dispose();
      return { xs: drawn, ended: [count, bindings.filter(({ closed }) => closed).length] };
    });
    expect(xs).toEqual([35, 35, 110, 110].map((x) => expect.closeTo(x, -0.7)));
    expect(ended).toEqual([4, 4]);
  });

  it('slows each particle while it is inside, at any frame rate, and until unbound', async () => {
    const { xs, afterwards, isRestored } = await run(async (rig) => {
      const { zones, world } = rig;
      zones.add({ center: { x: 70, y: 20, z: 0 }, radius: 10, scale: 0.2 });
      const results: number[][] = [];
      for (const fps of [30, 60, 144]) {
        const system = rig.cpu(20);
        rig.bindParticlesToZones(world, zones, system);
        await rig.ready();
        Object.assign(system, { manualEmitCount: 2 }).start();
        rig.run(1000 / fps, fps);
        system.particles[1]!.position.y = 100;
        rig.run(2000, fps);
        results.push([rig.drawnAt(20), rig.drawnAt(100)]);
        system.dispose();
      }
      const system = rig.cpu(20);
      system.emitter = new rig.BABYLON.Vector3(65, 20, 0);
      rig.bindParticlesToZones(world, zones, system);
      rig.bindParticles(world, system);
      await rig.ready();
      Object.assign(system, { manualEmitCount: 1 }).start();
      rig.run(520);
      const property = Object.getOwnPropertyDescriptor(system, '_scaledUpdateSpeed');
      return {
        xs: results,
        afterwards: rig.drawnAt(20),
        isRestored: !property || 'value' in property,
      };
    });
    // The zone's 20 pixels take a second instead of a fifth of one. The first frame in it is not slowed.
    for (const [index, fps] of [30, 60, 144].entries()) {
      const [slowed, free] = xs[index]!;
      expect(slowed).toBeGreaterThan(130 - 3);
      expect(slowed).toBeLessThan(130 + 3 + (4 * 100) / fps);
      expect(free).toBeCloseTo(210, -0.8);
    }
    expect([afterwards, isRestored]).toEqual([expect.closeTo(115, -0.7), true]);
  });

  it('emits and ages by place, and recycles every particle', async () => {
    const counts = await run(async (rig) => {
      const { zones, world } = rig;
      const zone = zones.add({ center: { x: 10, y: 20, z: 0 }, radius: 2, edge: 30, scale: 0.1 });
      const systems = [rig.cpu(20), rig.cpu(200)];
      for (const system of systems) {
        Object.assign(system, { emitRate: 200, minLifeTime: 0.3, maxLifeTime: 0.6 });
        rig.bindParticlesToZones(world, zones, system);
      }
      await rig.ready();
      rig.run(100);
      for (const system of systems) system.start();
      const count = () => systems.map(({ particles }) => new Set(particles).size);
      rig.run(200);
      const early = count();
      rig.run(2000);
      for (const system of systems) system.stop();
      zone.pause();
      zone.radius = 100;
      rig.run(40);
      const frozen = count()[0]!;
      rig.run(1000);
      const [hanging, gone] = count();
      zone.resume();
      rig.run(7000, 10);
      return { early, frozen, hanging, gone, end: count() };
    });
    expect(counts.early).toEqual([expect.closeTo(4, -0.5), expect.closeTo(40, -0.5)]);
    expect(counts.frozen).toBeGreaterThan(10);
    expect(counts).toMatchObject({ hanging: counts.frozen, gone: 0, end: [0, 0] });
  });

  it('slows the particles of sub-emitters, and refuses a GPU system', async () => {
    const { x, message } = await run(async (rig) => {
      const { BABYLON, zones, world } = rig;
      zones.add({ center: { x: 60, y: 20, z: 0 }, radius: 10, scale: 0 });
      const [rocket, sparks] = [rig.cpu(20), rig.cpu(20)];
      Object.assign(sparks, { manualEmitCount: 1 });
      Object.assign(rocket, { manualEmitCount: 1, minLifeTime: 0.1, maxLifeTime: 0.1 });
      rocket.subEmitters = [new BABYLON.SubEmitter(sparks)];
      rig.bindParticlesToZones(world, zones, rocket);
      await rig.ready();
      rocket.start();
      for (let i = 0; i < 20; i++) {
        rig.run(100);
        await rig.ready();
      }
      const spark = rocket.activeSubSystems[0]!.particles[0]!;
      try {
        rig.bindParticlesToZones(world, zones, rig.gpu(40));
        return { x: spark.position.x };
      } catch (error) {
        return { x: spark.position.x, message: String(error) };
      }
    });
    expect(x).toBeCloseTo(51, -0.5);
    expect(message).toContain('Use bindParticles(zones.timeOf(system), system)');
  });
});
