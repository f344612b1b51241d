import { animationFrames } from 'rxjs';
import { limitRate, slowMotion, type LoopOptions } from 'tickstream';
import { bindAnimation, renderScene } from 'tickstream/babylon';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startLoop } from '../../support/loops';
import { createStage, describeWithBabylon } from '../packages';

describeWithBabylon('bindAnimation', (babylon) => {
  /** A rendered scene whose own clock is the loop's wall clock. */
  function setUp(options?: LoopOptions) {
    const { scene } = createStage(babylon);
    const { loop, clock, tick } = startLoop(options);
    const now = vi.spyOn(babylon.PrecisionDate, 'Now', 'get');
    now.mockImplementation(() => 12345.678 + loop.real.time);
    onTestFinished(() => now.mockRestore());
    const rendering = renderScene(loop, scene);
    const world = loop.timeline('world');
    tick(3);

    /** A clip of one second, whose `x` is the milliseconds played. */
    function clip() {
      const node = new babylon.TransformNode('node', scene);
      const animation = new babylon.Animation('x', 'position.x', 60, 0, 1);
      animation.setKeys([
        { frame: 0, value: 0 },
        { frame: 60, value: 1000 },
      ]);
      const group = new babylon.AnimationGroup('clip', scene);
      group.addTargetedAnimation(animation, node);
      const seen = { loops: 0, events: 0 };
      group.onAnimationGroupLoopObservable.add(() => seen.loops++);
      animation.addEvent(new babylon.AnimationEvent(3, () => seen.events++));
      return { group, seen, x: () => Math.round(node.position.x * 100) / 100 };
    }

    /** A clip on `world`, looping, and posed at its start. */
    function playing() {
      const made = clip();
      const binding = bindAnimation(world, made.group);
      made.group.start(true);
      tick();
      return { ...made, binding };
    }
    return { scene, loop, world, clock, tick, rendering, clip, playing };
  }

  it.each([30, 60, 144])('fires the events at the very end of a looping clip, at %i fps', (fps) => {
    for (const [from, to] of [
      [0, 60],
      [60, 0],
    ] as const) {
      const { world, clock, tick, clip } = setUp();
      const { group } = clip();
      const { animation } = group.targetedAnimations[0]!;
      const fired: string[] = [];
      const last = from + 0.995 * (to - from);
      animation.addEvent(new babylon.AnimationEvent(last, () => fired.push('step')));
      animation.addEvent(new babylon.AnimationEvent(last, () => fired.push('once'), true));
      group.onAnimationGroupLoopObservable.add(() => fired.length && fired.push('loop'));
      bindAnimation(world, group);
      group.start(true, 1, from, to);
      tick();
      clock.run({ fps, duration: 2500 });
      expect(fired).toEqual(['step', 'once', 'loop', 'step', 'loop']);
    }
  });

  it.each([10, 30, 60, 144])(
    'fires every round of a clip that is shorter than a frame, at %i fps',
    (fps) => {
      for (const [from, to] of [
        [0, 6],
        [6, 0],
      ] as const) {
        const { world, clock, tick, clip } = setUp();
        const { group, seen } = clip();
        const { animation } = group.targetedAnimations[0]!;
        let once = 0;
        animation.addEvent(new babylon.AnimationEvent(4, () => once++, true));
        bindAnimation(world, group);
        // A round takes 12.5 ms, and its event comes halfway.
        group.start(true, 8, from, to);
        tick();
        Object.assign(seen, { loops: 0, events: 0 });
        clock.run({ fps, duration: 1010 });
        expect({ ...seen, once }).toEqual({ loops: 80, events: 81, once: 1 });
      }
    },
  );

  it.each([30, 60, 144])('blends a clip in by its own time, at %i fps', (fps) => {
    const { world, clock, tick, clip } = setUp();
    const { group, x } = clip();
    group.targetedAnimations[0]!.target.position.x = -100;
    group.enableBlending = true;
    group.blendingSpeed = 1 / 30;
    bindAnimation(world, group);
    group.start(true);
    tick();
    world.scale = 0.5;
    clock.run({ fps, duration: 500 });
    const played = () => group.animatables[0]!.elapsedTime;
    const halfBlended = () => -100 + (played() + 100) * (played() / 500);
    expect(x()).toBeCloseTo(halfBlended(), 1);
    world.pause();
    clock.run({ fps, duration: 1000 });
    expect(x()).toBeCloseTo(halfBlended(), 1);
    world.resume();
    clock.run({ fps, duration: 1000 });
    expect(x()).toBeCloseTo(played(), 1);
  });

  it.each([30, 60, 144])('follows its scale at %i fps, and leaves later groups alone', (fps) => {
    const { loop, clock, clip, scene, tick } = setUp();
    const clips = [0, 0.5, 1].map((scale) => {
      const timeline = loop.timeline(`at ${scale}`);
      timeline.scale = scale;
      const made = clip();
      bindAnimation(timeline, made.group);
      return made;
    });
    tick(2);
    clips.push(clip());
    for (const { group } of clips) group.play();
    for (let i = 0; i <= fps / 2; i++) clock.advance(1000 / fps);
    expect(clips.map(({ x }) => x())).toEqual([0, 250, 500, 500]);
    expect([scene.useConstantAnimationDeltaTime, scene.animationTimeScale]).toEqual([false, 1]);
  });

  it('advances by the frame deltas under effects, pauses, stalls, pacing and advance', () => {
    const { loop, world, clock, clip } = setUp({ pace: limitRate(30) });
    const { group, x } = clip();
    bindAnimation(world, group);
    group.start(false, 0.25);
    clock.advance(40);
    let time = 0;
    world.frame$.subscribe(({ delta }) => (time += delta));
    for (const act of [
      () => world.warp(slowMotion({ scale: 0.2, duration: 100 })).subscribe(),
      () => world.pause(),
      () => world.resume(),
      () => clock.advance(5000),
      () => loop.pause(),
      () => loop.advance(7),
    ]) {
      act();
      for (let i = 0; i < 20; i++) {
        clock.advance(7);
        expect(x()).toBeCloseTo(time / 4, 1);
      }
    }
    expect(time).toBeGreaterThan(400);
  });

  it.each([
    [{ useConstantAnimationDeltaTime: true }, 160],
    [{ animationTimeScale: 3 }, 300],
    [{ animationTimeScale: 0 }, 0],
  ])('ignores %o, which goes on to rule unbound groups', (settings, unbound) => {
    const { scene, tick, clip, playing } = setUp();
    Object.assign(scene, settings);
    const free = clip();
    free.group.play();
    const { x } = playing();
    tick(10);
    expect([x(), free.x()]).toEqual([100, unbound]);
    expect(scene).toMatchObject(settings);
  });

  it('moves bones, and fires events, loops and the end once, on game time', () => {
    const { scene, world, tick } = setUp();
    const skeleton = new babylon.Skeleton('skeleton', 'skeleton', scene);
    const group = new babylon.AnimationGroup('walk', scene);
    const log: string[] = [];
    const note = (what: string) => () => log.push(`${what} ${Math.round(world.time - start)}`);
    const bones = ['hip', 'knee'].map((name) => {
      const bone = new babylon.Bone(name, skeleton);
      const animation = new babylon.Animation(name, 'position', 100, 1, 1);
      animation.setKeys([
        { frame: 0, value: babylon.Vector3.Zero() },
        { frame: 20, value: new babylon.Vector3(200, 0, 0) },
      ]);
      if (name === 'hip') animation.addEvent(new babylon.AnimationEvent(10, note('step')));
      group.addTargetedAnimation(animation, bone);
      return bone;
    });
    group.onAnimationGroupLoopObservable.add(note('loop'));
    group.onAnimationGroupEndObservable.add(note('end'));
    world.scale = 0.3;
    bindAnimation(world, group);
    tick(2);
    group.start(true);
    tick();
    const start = world.time;
    tick(110);
    for (const bone of bones) expect(bone.position.x).toBeCloseTo(130);
    group.stop(true).start(false);
    tick(200);
    expect(log).toEqual(['step 102', 'loop 201', 'step 300', 'step 435', 'end 534']);
  });

  it("keeps the meaning of the user's speedRatio, backwards too", () => {
    const { world, tick, clip } = setUp();
    const { group, x } = clip();
    world.scale = 0.5;
    bindAnimation(world, group);
    group.start(true, 4);
    tick(2);
    const start = x();
    tick(10);
    expect([x() - start, group.speedRatio]).toEqual([200, 4]);
    group.speedRatio = -1;
    tick(10);
    expect(x() - start).toBe(150);
    group.stop().start(false, -2);
    tick(11);
    expect(x()).toBe(900);
    expect(group.animatables[0]!.elapsedTime).toBeCloseTo(50);
  });

  it('can be paused, sought and weighted', () => {
    const { world, tick, playing } = setUp();
    world.scale = 0.5;
    const { group, x } = playing();
    group.pause();
    tick(10);
    expect(x()).toBe(0);
    group.play();
    tick();
    group.goToFrame(30);
    tick(10);
    expect(x()).toBe(550);
    group.weight = 0.5;
    tick(10);
    expect(x()).toBe(300);
  });

  it('fires nothing again at scale 0, whatever is done to it there', () => {
    const { world, tick, playing } = setUp();
    const { group, seen, x } = playing();
    tick(10);
    for (let round = 1; round <= 30; round++) {
      world.scale = 1 / 7 + round / 97;
      tick();
      world.scale = 0;
      tick(2);
      const place = x();
      for (const act of [
        () => (group.speedRatio = 0.3 + round / 31),
        () => group.goToFrame(group.getCurrentFrame()),
        () => group.pause(),
        () => group.play(),
        () => bindAnimation(world, group),
      ]) {
        act();
        tick(2);
        expect(x()).toBeCloseTo(place, 1);
      }
    }
    expect(seen).toEqual({ loops: 0, events: 1 });
  });

  it('stays bound when it is started from its own end callback', () => {
    const { world, tick, clip } = setUp();
    const { group, x } = clip();
    bindAnimation(world, group);
    group.onAnimationGroupEndObservable.addOnce(() => group.start());
    group.start();
    tick(120);
    world.scale = 0;
    tick(2);
    const place = x();
    tick(10);
    expect(place).toBeCloseTo(200, -2);
    expect(x()).toBe(place);
  });

  it('slows a virtual timeline', () => {
    const { world, tick, clip } = setUp();
    const { group, x } = clip();
    world.scale = 0.5;
    bindAnimation(world, group);
    tick(5);
    group.startWithVirtualTimeline(false, 1, 0, 180);
    tick(250);
    expect(x()).toBe(250);
    expect(group.getVirtualCurrentFrame()).toBeCloseTo(75);
  });

  it('counts a frame once, however often the scene is rendered', () => {
    const { loop, scene, tick, rendering, playing } = setUp();
    const { x } = playing();
    const again = renderScene(loop, scene, { name: 'again' });
    tick(10);
    expect(x()).toBe(100);
    again.unsubscribe();
    rendering.unsubscribe();
    tick(10);
    scene.render();
    expect(x()).toBe(200);
  });

  it("waits while the scene's animations are switched off", () => {
    const { scene, tick, playing } = setUp();
    const { x } = playing();
    scene.animationsEnabled = false;
    tick(10);
    scene.animationsEnabled = true;
    tick();
    expect(x()).toBe(10);
  });

  it('takes a group in mid-play, and gives way to a later binding', () => {
    const { loop, world, tick, clip } = setUp();
    const { group, x } = clip();
    world.scale = 0.5;
    group.play();
    tick(11);
    const first = bindAnimation(world, group);
    tick(10);
    expect(x()).toBe(150);
    loop.scale = 2;
    const second = bindAnimation(loop, group);
    tick(10);
    expect([x(), first.closed, second.closed]).toEqual([350, true, false]);
  });

  it.each(['binding', 'timeline'])('goes on at normal speed once its %s ends', (what) => {
    const { world, tick, playing } = setUp();
    world.scale = 0.5;
    const { group, binding, x } = playing();
    tick(10);
    const place = x();
    if (what === 'binding') binding.unsubscribe();
    else world.dispose();
    tick(10);
    expect([x() - place, binding.closed]).toEqual([100, true]);
    expect(group.onAnimationGroupPlayObservable.hasObservers()).toBe(false);
    expect(Object.hasOwn(group.animatables[0]!, '_animate')).toBe(false);
    expect(Object.hasOwn(group.animatables[0]!, 'elapsedTime')).toBe(false);
  });

  it('keeps the place of a group that is unbound while paused', () => {
    const { world, tick, playing } = setUp();
    const { group, binding, x } = playing();
    tick(10);
    world.scale = 0;
    tick(30);
    const place = x();
    group.pause();
    tick(5);
    binding.unsubscribe();
    tick(5);
    group.play();
    tick(11);
    expect(x()).toBe(place + 100);
  });

  it.each(['group', 'scene', 'world'] as const)('ends with its %s, also beforehand', (what) => {
    const { scene, world, playing } = setUp();
    const { group, binding } = playing();
    ({ group, scene, world })[what].dispose();
    expect([binding.closed, bindAnimation(world, group).closed]).toEqual([true, true]);
    expect(group.onAnimationGroupPlayObservable.hasObservers()).toBe(false);
  });

  it('rejects bad arguments, and keeps the binding that there is', () => {
    const { scene, world, playing } = setUp();
    const { group, binding } = playing();
    expect(() => bindAnimation(animationFrames() as never, group)).toThrow(
      'bindAnimation: time must be a loop or a timeline, got an object',
    );
    for (const bad of [scene, undefined, null]) {
      expect(() => bindAnimation(world, bad as never)).toThrow(
        'bindAnimation: group must be a Babylon animation group, got',
      );
    }
    expect(binding.closed).toBe(false);
  });
});
