import { createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { expect, it, vi } from 'vitest';
import { catchUnhandled, createStage, describeWithBabylon } from '../packages';

describeWithBabylon('renderScene', (babylon) => {
  function setUp() {
    const stage = createStage(babylon);
    const clock = manualClock();
    const loop = createLoop({ clock });
    loop.start();
    return { ...stage, clock, loop, render: vi.spyOn(stage.scene, 'render') };
  }

  it('renders once a frame until unsubscribed, paused or not', () => {
    const { scene, clock, loop, render } = setUp();
    const subscription = renderScene(loop, scene);
    clock.advance(100);
    loop.pause();
    clock.advance(1);
    subscription.unsubscribe();
    clock.advance(16);
    expect(render).toHaveBeenCalledTimes(2);
    expect(scene.onDisposeObservable.hasObservers()).toBe(false);
  });

  it("renders in the slot 'render' of the draw phase, or where it is told", () => {
    const { scene, clock, loop } = setUp();
    const hud = createStage(babylon).scene;
    const order: string[] = [];
    scene.onAfterRenderObservable.add(() => order.push('scene'));
    hud.onAfterRenderObservable.add(() => order.push('hud'));
    renderScene(loop, hud, { name: 'hud', after: 'render' });
    renderScene(loop, scene);
    loop.frames({ phase: 'draw', before: 'render' }).subscribe(() => order.push('command'));
    loop.frames({ phase: 'late' }).subscribe(() => order.push('late'));
    clock.advance(16);
    expect(order).toEqual(['late', 'command', 'scene', 'hud']);
  });

  it("ends the engine's frame, so that disposed meshes do not pile up in the engine", async () => {
    const { engine, scene, box, clock, loop } = setUp();
    renderScene(loop, scene);
    await scene.whenReadyAsync();
    clock.advance(16);
    box.dispose();
    await vi.waitUntil(() => engine.onEndFrameObservable.hasObservers());
    clock.advance(16);
    expect(engine.onEndFrameObservable.hasObservers()).toBe(false);
  });

  it("leaves the frame's end to the engine's render loop, where that runs", () => {
    const { engine, scene, frame } = createStage(babylon);
    const loop = createLoop({ clock: engineClock(engine) });
    const render = vi.spyOn(scene, 'render');
    renderScene(loop, scene);
    loop.start();
    for (let count = 0; count < 3; count++) frame();
    expect([render.mock.calls.length, engine.frameId]).toEqual([3, 3]);
  });

  it.each(['scene', 'engine', 'loop'] as const)('ends with the %s', (kind) => {
    const stage = setUp();
    const before = renderScene(stage.loop, stage.scene);
    stage[kind].dispose();
    const after = renderScene(stage.loop, stage.scene);
    stage.clock.advance(16);
    expect([before.closed, after.closed]).toEqual([true, true]);
    expect(stage.render).not.toHaveBeenCalled();
  });

  it('does not render a scene that was disposed earlier in the frame', () => {
    const { scene, clock, loop, render } = setUp();
    renderScene(loop, scene);
    loop.frame$.subscribe(() => scene.dispose());
    clock.advance(16);
    expect(render).not.toHaveBeenCalled();
  });

  it('ends quietly when the scene is disposed while it renders', () => {
    const { scene, clock, loop } = setUp();
    const unhandled = catchUnhandled();
    const subscription = renderScene(loop, scene);
    scene.onBeforeRenderObservable.add(() => scene.dispose());
    clock.advance(16);
    expect([subscription.closed, unhandled()]).toEqual([true, []]);
  });

  it("reports Babylon's error once, and the loop goes on", () => {
    const { scene, camera, clock, loop } = setUp();
    const unhandled = catchUnhandled();
    camera.dispose();
    renderScene(loop, scene);
    clock.run({ fps: 60, duration: 1000 });
    expect(unhandled()).toEqual(['No camera defined']);
    expect(loop.time).toBeCloseTo(1000);
  });

  it('refuses bad arguments', () => {
    const { scene, box, loop } = setUp();
    expect(() => renderScene(scene as never, scene)).toThrow(/^renderScene: time must be /);
    expect(() => renderScene(loop, box as never)).toThrow(/^renderScene: scene must be a Babylon/);
    expect(() => renderScene(loop, null as never)).toThrow(/^renderScene: scene .* got null$/);
    expect(() => renderScene(loop, scene, 3 as never)).toThrow(/^renderScene: slot .* got 3$/);
    expect(() => renderScene(loop, scene, { phase: 'paint' as never })).toThrow(/phase.*paint/);
  });
});
