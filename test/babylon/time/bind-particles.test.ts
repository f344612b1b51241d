import { bindParticles, renderScene } from 'tickstream/babylon';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { startLoop } from '../../support/loops';
import type { Kind, Race, Rig } from './bind-particles.fixture';
import { createStage, describeWithBabylon } from '../packages';

const fixture = new URL('bind-particles.fixture.ts', import.meta.url);

/** Runs `scenario` in a fresh page. Particle systems never become ready without a real engine. */
async function run<T>(kind: Kind, scenario: (rig: Rig) => T) {
  const { page, errors } = await openScript(fixture);
  const result = await page.evaluate<Awaited<T>>(`rig('${kind}').then(${String(scenario)})`);
  expect(errors).toEqual([]);
  return result;
}

describeInBrowser('bindParticles in a browser', () => {
  it('moves clips and particles at scales 0, 0.5 and 1 beside unbound ones', async () => {
    const { page, errors } = await openScript(fixture);
    const { game, wall, engine, progress } = await page.evaluate<Race>('race()');
    const pixel = 10;
    expect(game).toBeGreaterThanOrEqual(800);
    for (const [index, scale] of [0, 0.5, 1].entries()) {
      const { clip, cpu, gpu } = progress[index]!;
      expect(clip).toBeCloseTo(game * scale, 3);
      expect(Math.abs(cpu - game * scale)).toBeLessThanOrEqual(pixel);
      expect(Math.abs(gpu - game * scale)).toBeLessThanOrEqual(pixel);
    }
    const unbound = progress[3]!;
    expect(unbound.clip).toBeGreaterThan(wall.least - 1);
    expect(unbound.clip).toBeLessThan(wall.most + 1);
    expect(Math.abs(unbound.cpu - engine)).toBeLessThanOrEqual(pixel);
    expect(Math.abs(unbound.gpu - engine)).toBeLessThanOrEqual(pixel);
    expect(errors).toEqual([]);
  });

  describe.each(['cpu', 'gpu'] as const)('on the %s', (kind) => {
    it("keeps to the frame deltas and to the user's updateSpeed", async () => {
      const steps = await run(kind, (rig) => {
        const { scene, loop, world, system, frames, reached } = rig;
        const steps: Record<string, number> = {};
        const measure = (name: string, act: () => unknown = () => frames(10)) => {
          const before = reached();
          act();
          steps[name] = reached() - before;
        };
        rig.launch();
        measure('normal');
        rig.scale(0);
        measure('frozen');
        rig.scale(0.5);
        scene.useConstantAnimationDeltaTime = true;
        measure('slow, with a constant scene clock');
        system.updateSpeed *= 3;
        measure('three times as fast');
        system.updateSpeed /= 3;
        rig.scale(1);
        const again = rig.renderScene(loop, scene, { name: 'again' });
        measure('rendered twice');
        again.unsubscribe();
        loop.pause();
        frames(1);
        measure('paused');
        measure('advanced', () => (loop.advance(60), frames(1)));
        loop.resume();
        frames(1);
        rig.rendering.unsubscribe();
        measure('rendered late', () => (frames(10), scene.render()));
        measure('rendered very late', () => (frames(500), scene.render()));
        rig.renderScene(loop, scene);
        const emitter = new rig.BABYLON.Mesh('emitter');
        system.emitter = emitter;
        measure('disabled for a while', () => {
          emitter.setEnabled(false);
          frames(10);
          emitter.setEnabled(true);
          frames(1);
        });
        rig.bind(loop.real);
        world.pause();
        measure('bound anew');
        measure('unbound', () => (rig.bind(world).unsubscribe(), frames(10)));
        return steps;
      });
      expect(steps).toEqual({
        normal: 200,
        frozen: 0,
        'slow, with a constant scene clock': 100,
        'three times as fast': 300,
        'rendered twice': 200,
        paused: 0,
        advanced: 1200,
        'rendered late': 200,
        'rendered very late': 1020,
        'disabled for a while': 20,
        'bound anew': 200,
        unbound: 160,
      });
    });

    it('emits, stops and lets particles die on game time', async () => {
      const seen = await run(kind, ({ system, world, frames, scale, flown }) => {
        Object.assign(system, { emitRate: 50, targetStopDuration: 0.405 });
        system.minLifeTime = system.maxLifeTime = 0.6;
        scale(0);
        const start = world.time;
        let stopped = NaN;
        system.onStoppedObservable.add(() => (stopped = world.time - start));
        system.start();
        frames(20);
        const frozen = system.getActiveCount();
        scale(0.5);
        frames(30);
        const emitted = system.getActiveCount();
        for (let i = 0; i < 200 && !Number.isNaN(flown()); i++) frames(1);
        return { frozen, emitted, stopped, gone: world.time - start };
      });
      expect(seen.frozen).toBe(0);
      expect(Math.abs(seen.emitted - 15)).toBeLessThanOrEqual(1);
      expect(Math.abs(seen.stopped - 415)).toBeLessThanOrEqual(10);
      expect(Math.abs(seen.gone - 1000)).toBeLessThanOrEqual(40);
    });

    it('counts a start delay in game time', async () => {
      const seen = await run(kind, async ({ system, frames, scale, reached }) => {
        scale(0);
        system.manualEmitCount = 1;
        system.start(25);
        await new Promise((resolve) => setTimeout(resolve, 50));
        scale(0.5);
        frames(1);
        const early = system.isStarted();
        frames(11);
        return { early, started: system.isStarted(), flown: reached() };
      });
      expect(seen).toMatchObject({ early: false, started: true });
      expect(Math.abs(seen.flown - 100)).toBeLessThanOrEqual(10);
    });

    it('warms up in full at scale 0, and ends with its system', async () => {
      const seen = await run(kind, ({ system, binding, frames, scale, flown }) => {
        Object.assign(system, { emitRate: 120, preWarmCycles: 30 });
        scale(0);
        system.start();
        frames(5);
        const warmed = flown();
        system.dispose();
        return { warmed, closed: binding.closed };
      });
      expect(Math.abs(seen.warmed - 500)).toBeLessThanOrEqual(20);
      expect(seen.closed).toBe(true);
    });
  });

  it.each(['ATTACHED', 'END'] as const)('takes %s sub-emitters along', async (type) => {
    const { page, errors } = await openScript(fixture);
    const scenario = async (rig: Rig, type: 'ATTACHED' | 'END') => {
      const { BABYLON, scene, frames } = rig;
      const system = rig.system as InstanceType<typeof BABYLON.ParticleSystem>;
      const template = rig.createSystem('cpu') as typeof system;
      template.emitter = new BABYLON.Mesh('emitter');
      template.manualEmitCount = 1;
      const subEmitter = new BABYLON.SubEmitter(template);
      subEmitter.type = BABYLON.SubEmitterType[type];
      system.subEmitters = [subEmitter];
      if (type === 'END') system.minLifeTime = system.maxLifeTime = 0.01;
      rig.scale(0.5);
      rig.launch();
      frames(3);
      const child = scene.particleSystems.at(-1) as typeof system;
      child.particleTexture = system.particleTexture;
      await rig.ready();
      frames(2);
      const { age } = child.particles[0]!;
      frames(10);
      const aged = child.particles[0]!.age - age;
      rig.binding.unsubscribe();
      return { aged, isClone: child !== template, bound: Object.hasOwn(child, 'animate') };
    };
    const seen = await page.evaluate(`rig('cpu').then((r) => (${String(scenario)})(r, '${type}'))`);
    expect(seen).toEqual({ aged: expect.closeTo(0.1, 6), isClone: true, bound: false });
    expect(errors).toEqual([]);
  });
});

describeWithBabylon('bindParticles', (babylon) => {
  it.each([30, 60, 144])('damps fast particles by elapsed time, at %i fps', (fps) => {
    const { scene } = createStage(babylon);
    const { loop, clock } = startLoop();
    const system = new babylon.ParticleSystem('sparks', 1, scene);
    // NullEngine compiles no shaders.
    Object.assign(system, { isReady: () => true, render: () => 0 });
    Object.assign(system, { manualEmitCount: 1, minLifeTime: 99, maxLifeTime: 99 });
    system.addLimitVelocityGradient(0, 0);
    system.limitVelocityDamping = 0.99;
    bindParticles(loop, system);
    renderScene(loop, scene);
    system.start();
    clock.advance(10);
    const { direction } = system.particles[0]!;
    const speed = direction.length();
    clock.run({ fps, duration: 1000 });
    loop.pause();
    clock.run({ fps, duration: 1000 });
    expect(direction.length() / speed).toBeCloseTo(0.99 ** 60, 3);
    expect(system.limitVelocityDamping).toBe(0.99);
  });

  describe('with a start delay', () => {
    function setUpDelay() {
      vi.useFakeTimers({ toFake: ['setTimeout'] });
      onTestFinished(() => void vi.useRealTimers());
      const { scene } = createStage(babylon);
      const { loop, clock } = startLoop();
      const world = loop.timeline('world');
      world.scale = 0.5;
      const system = new babylon.ParticleSystem('sparks', 1, scene);
      Object.assign(system, { isReady: () => true, render: () => 0, manualEmitCount: 1 });
      Object.assign(system, { minLifeTime: 99, maxLifeTime: 99, updateSpeed: 1 / 60 });
      const binding = bindParticles(world, system);
      renderScene(loop, scene);
      return { scene, clock, world, system, binding };
    }

    it.each([30, 60, 144])('starts at the exact time, at %i fps', (fps) => {
      const { clock, world, system } = setUpDelay();
      system.startDelay = 310;
      system.start();
      vi.advanceTimersByTime(1000);
      expect(system.isStarted()).toBe(false);
      let stepped = 0;
      system.updateFunction = () => (stepped += system._scaledUpdateSpeed * 1000);
      let elapsed = 0;
      world.frame$.subscribe(({ delta }) => (elapsed += delta));
      clock.run({ fps, duration: 1000 });
      expect(stepped).toBeCloseTo(elapsed - 310, 6);
    });

    it('waits out the rest in wall time once unbound, but not once disposed', () => {
      const { clock, system, binding } = setUpDelay();
      system.start(700);
      clock.run({ fps: 60, duration: 1000 });
      binding.unsubscribe();
      vi.advanceTimersByTime(180);
      expect(system.isStarted()).toBe(false);
      vi.advanceTimersByTime(40);
      expect(system.isStarted()).toBe(true);

      const doomed = setUpDelay().system;
      doomed.start(700);
      doomed.dispose();
      vi.advanceTimersByTime(1000);
      expect(doomed.isStarted()).toBe(false);
    });

    it('waits out the rest on the next timeline when it is bound again', () => {
      const { clock, world, system } = setUpDelay();
      system.start(700);
      clock.run({ fps: 60, duration: 1000 });
      const slower = world.timeline('slower');
      slower.scale = 0.5;
      bindParticles(slower, system);
      vi.advanceTimersByTime(5000);
      clock.run({ fps: 60, duration: 750 });
      expect(system.isStarted()).toBe(false);
      clock.run({ fps: 60, duration: 150 });
      expect(system.isStarted()).toBe(true);
    });

    it("counts a sub-emitter's delay in game time too", () => {
      const { scene, clock, system } = setUpDelay();
      const template = new babylon.ParticleSystem('smoke', 1, scene);
      Object.assign(template, { emitter: new babylon.Mesh('emitter', scene), startDelay: 300 });
      const subEmitter = new babylon.SubEmitter(template);
      subEmitter.type = babylon.SubEmitterType.ATTACHED;
      system.subEmitters = [subEmitter];
      system.start();
      clock.run({ fps: 60, duration: 550 });
      const child = scene.particleSystems.at(-1)!;
      vi.advanceTimersByTime(1000);
      expect([child === template, child.isStarted()]).toEqual([false, false]);
      clock.run({ fps: 60, duration: 100 });
      expect(child.isStarted()).toBe(true);
    });
  });

  function setUp() {
    const { scene } = createStage(babylon);
    const world = startLoop().loop.timeline('world');
    const system = new babylon.ParticleSystem('sparks', 10, scene);
    return { scene, world, system, binding: bindParticles(world, system) };
  }

  it.each(['system', 'scene', 'world'] as const)('ends with its %s, also beforehand', (what) => {
    const made = setUp();
    const { world, system, binding } = made;
    made[what].dispose();
    expect([binding.closed, bindParticles(world, system).closed]).toEqual([true, true]);
    expect(Object.hasOwn(system, 'animate')).toBe(false);
    expect(system.onDisposeObservable.hasObservers()).toBe(false);
    expect(system.updateSpeed).toBe(0.01);
  });

  it('rejects bad arguments', () => {
    const { scene, world, system } = setUp();
    expect(() => bindParticles(scene as never, system)).toThrow('bindParticles: time must be');
    for (const bad of [scene, undefined, new babylon.SolidParticleSystem('solid', scene)]) {
      expect(() => bindParticles(world, bad as never)).toThrow(
        'bindParticles: system must be a Babylon particle system, got',
      );
    }
  });
});
