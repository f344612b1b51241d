import type { AbstractEngine } from '@babylonjs/core';
import { of } from 'rxjs';
import { backgroundClock, createLoop, limitRate, type LoopOptions } from 'tickstream';
import { bindAnimation, bindParticles, drawCommands, engineClock } from 'tickstream/babylon';
import { levelOfDetail, renderScene, resizeEngine } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { requireLoop } from '../../../src/loop/core/handles';
import { startLoop } from '../../support/loops';
import { catchUnhandled, createStage, describeWithBabylon } from '../packages';

afterEach(() => {
  vi.restoreAllMocks();
});

/** Notes each begin and end of the engine's frame in `log`. */
function watch(engine: AbstractEngine, log: string[] = []) {
  engine.onBeginFrameObservable.add(() => log.push('begin'));
  engine.onEndFrameObservable.add(() => log.push('end'));
  return log;
}

describeWithBabylon("the engine's frame", (babylon) => {
  function addScene(engine: AbstractEngine, name: string, log: string[]) {
    const scene = new babylon.Scene(engine);
    const camera = new babylon.FreeCamera('camera', babylon.Vector3.Zero(), scene);
    scene.onAfterRenderObservable.add(() => log.push(`${name} ${engine.getDeltaTime()}`));
    return { scene, camera };
  }

  describe.each(['manual', 'engine', 'background'])('under the %s clock', (kind) => {
    /** A running loop that has a scene, and is past its first frame. A display frame is 10 ms. */
    function setUp(options: LoopOptions = {}) {
      const stage = createStage(babylon);
      const { engine } = stage;
      const manual = manualClock();
      const own = kind === 'manual' ? manual : engineClock(engine);
      const clock = kind === 'background' ? backgroundClock(own) : own;
      let now = 1000;
      vi.spyOn(performance, 'now').mockImplementation(() => now);
      const loop = createLoop({ clock, step: 10, ...options });
      const log = watch(engine);
      const { scene, camera } = addScene(engine, 'scene', log);
      const rendering = renderScene(loop, scene);
      loop.start();
      stage.frame(now);

      /** Runs display frames, and tells what happened in them. */
      const run = (frames = 1) => {
        log.length = 0;
        for (let count = 0; count < frames; count++) {
          now += 10;
          manual.advance(10);
          stage.frame(now);
        }
        return log.join(', ');
      };
      return { engine, scene, camera, clock, loop, rendering, log, run };
    }

    it('begins before the ticks and ends after the last slot, once for any number of scenes', () => {
      const { engine, loop, log, run } = setUp();
      renderScene(loop.timeline('ui'), addScene(engine, 'hud', log).scene, {
        after: 'render',
        name: 'hud',
      });
      loop.tick$.subscribe(() => log.push('tick'));
      loop.frames({ phase: 'draw', order: 99 }).subscribe(() => log.push('last'));
      const frame = 'begin, tick, scene 10, hud 10, last, end';
      expect(run(2)).toBe(`${frame}, ${frame}`);
      expect(engine.getFps()).toBe(100);
    });

    it('is left out of a frame that the pace skips, whose time goes into the next', () => {
      const { engine, run } = setUp({ pace: limitRate(50) });
      expect(run(4)).toBe('begin, scene 20, end, begin, scene 20, end');
      expect(engine.getFps()).toBe(50);
    });

    it("keeps the clock's delta while the game is slowed or paused", () => {
      const { loop, run } = setUp();
      loop.scale = 0.1;
      expect(run()).toBe('begin, scene 10, end');
      loop.pause();
      expect(run()).toBe('begin, scene 10, end');
    });

    it('is run for each of two engines', () => {
      const { loop, run } = setUp();
      const { engine } = createStage(babylon);
      const log = watch(engine);
      renderScene(loop, addScene(engine, 'other', log).scene);
      expect([run(), log.join(', ')]).toEqual(['begin, scene 10, end', 'begin, other 10, end']);
    });

    it('ends when a render throws, and the other scenes go on', () => {
      const { engine, camera, loop, log, run } = setUp();
      const unhandled = catchUnhandled();
      renderScene(loop, addScene(engine, 'hud', log).scene);
      camera.dispose();
      expect(run(2)).toBe('begin, hud 10, end, begin, hud 10, end');
      expect(unhandled()).toEqual(['No camera defined']);
    });

    it("goes on when one of the engine's observers throws", () => {
      const { engine, run } = setUp();
      const unhandled = catchUnhandled();
      const observer = engine.onBeginFrameObservable.add(() => {
        throw new Error('broken');
      });
      run();
      observer.remove();
      expect([run(), unhandled()]).toEqual(['begin, scene 10, end', ['broken']]);
    });

    it.each(['loop', 'scene'] as const)('ends when the %s is disposed in it', async (owner) => {
      const stage = setUp();
      stage.loop.tick$.subscribe(() => stage[owner].dispose());
      expect(stage.run()).toBe('begin, end');
      stage.loop.dispose();
      await Promise.resolve();
      expect(stage.run()).toBe('');
      const patched = ['_renderFrame', '_isOverFrameTime'];
      expect(patched.filter((key) => Object.hasOwn(stage.engine, key))).toEqual([]);
    });

    it('is run once for a first scene that is added in a tick', () => {
      const { scene, loop, rendering, run } = setUp();
      rendering.unsubscribe();
      const adding = loop.tick$.subscribe(() => {
        adding.unsubscribe();
        renderScene(loop, scene);
      });
      expect(run(2)).toBe('begin, scene 0, end, begin, scene 10, end');
    });

    it("is left to Babylon where the render loop has a callback of the user's", () => {
      const { engine, log, run } = setUp({ pace: limitRate(50) });
      engine.runRenderLoop(() => log.push('callback'));
      const frames = run(2).split(', ').sort();
      expect(frames).toEqual(['begin', 'begin', 'callback', 'callback', 'end', 'end', 'scene 20']);
    });

    it('is when resizeEngine resizes, so that no blank canvas is shown', () => {
      const { engine, log, run } = setUp({ pace: limitRate(50) });
      const setSize = vi.spyOn(engine, 'setSize').mockImplementation(() => !log.push('resize'));
      resizeEngine(engine, of({ width: 10, height: 10, pixelRatio: 1 }));
      expect([run(), setSize.mock.calls.length]).toEqual(['', 0]);
      expect(run()).toBe('begin, resize, scene 20, end');
    });

    it("is shared with a loop that is driven from inside the other's frame", () => {
      const { engine, loop, log, run } = setUp();
      const inner = startLoop();
      renderScene(inner.loop, addScene(engine, 'replay', log).scene);
      loop.frame$.subscribe(() => inner.clock.advance(5));
      expect(run()).toBe('begin, replay 5, scene 10, end');
    });

    if (kind === 'manual') return;
    it('is shared by two loops, each with its own delta', () => {
      const { engine, log, run } = setUp();
      const slow = createLoop({ clock: engineClock(engine), pace: limitRate(50) });
      renderScene(slow, addScene(engine, 'hud', log).scene);
      slow.start();
      run();
      expect(run(2)).toBe('begin, scene 10, end, begin, scene 10, hud 20, end');
    });
  });

  it.each([30, 60, 144])("runs what is not bound at Babylon's own speed, at %i fps", (fps) => {
    const { scene } = createStage(babylon);
    const { loop, clock } = startLoop();
    let seconds = 0;
    scene.onBeforeRenderObservable.add(() => (seconds += scene.getAnimationRatio() / 60));
    renderScene(loop, scene);
    clock.run({ fps, duration: 1000 });
    expect(seconds).toBeCloseTo(1);
  });

  it('has a name for each slot of the adapter', () => {
    const { scene, box } = createStage(babylon);
    const { loop, tick } = startLoop();
    renderScene(loop, scene);
    levelOfDetail(loop, box).subscribe();
    bindAnimation(loop, new babylon.AnimationGroup('clip', scene));
    bindParticles(loop, new babylon.ParticleSystem('sparks', 1, scene));
    of(() => {})
      .pipe(drawCommands(loop))
      .subscribe();
    const names = new Set<string | undefined>();
    requireLoop('test', loop).observers.add({ slotStarted: (name) => names.add(name) });
    tick();
    names.delete('timers');
    expect([...names]).toEqual([
      'bind-animation',
      'bind-particles',
      'level-of-detail',
      'draw-commands',
      'render',
    ]);
  });
});
