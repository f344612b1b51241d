import { of, Subject } from 'rxjs';
import { crossFade, type CrossFadeOptions, renderScene } from 'tickstream/babylon';
import { marbles } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { createStage, describeWithBabylon } from '../packages';

type Move = 'idle' | 'run' | 'swing';

describeWithBabylon('crossFade', (babylon) => {
  /** Three clips that move one node: idle holds it at 100, run at 200, and a swing goes from 300 to 400 in 100 ms. */
  function createClips() {
    const { scene } = createStage(babylon);
    const node = new babylon.TransformNode('node', scene);
    const clip = (from: number, to: number) => {
      const group = new babylon.AnimationGroup('clip', scene);
      for (const path of ['position.x', 'position.y']) {
        const animation = new babylon.Animation(path, path, 100, 0, 1);
        animation.setKeys([
          { frame: 0, value: from },
          { frame: 10, value: to },
        ]);
        group.addTargetedAnimation(animation, node);
      }
      return group;
    };
    const groups = { idle: clip(100, 100), run: clip(200, 200), swing: clip(300, 400) };
    return { scene, groups, x: () => Math.round(node.position.x * 100) / 100 };
  }

  function setUp(options: CrossFadeOptions<Move> = { duration: 100, once: ['swing'] }) {
    const clips = createClips();
    const started = startLoop();
    const { loop, tick } = started;
    renderScene(loop, clips.scene);
    const world = loop.timeline('world');
    tick(3);
    const move$ = new Subject<Move>();
    const seen = record(move$.pipe(crossFade(world, clips.groups, options)));
    const play = (move: Move, ticks: number) => (move$.next(move), tick(ticks), clips.x());
    play('idle', 2);
    return { ...clips, ...started, world, move$, seen, play };
  }

  it('passes each new name on, and moves the weight to its group', () => {
    const { groups } = createClips();
    const weights: number[] = [];
    marbles(
      `
      source move    -i-i-r-r---|--
      output names   -i---r--------
      `,
      ({ loop, inTicks, output }) => {
        const fade = crossFade(loop, groups, { duration: 3 * loop.step });
        output('names', inTicks('move', { i: 'idle', r: 'run' } as const).pipe(fade), (name) =>
          name.charAt(0),
        );
        loop.frames({ phase: 'draw' }).subscribe(() => weights.push(groups.run.weight));
      },
    );
    expect(weights.map((weight) => Math.round(weight * 3)).slice(4, 10)).toEqual([
      -3, 1, 2, 3, 3, 3,
    ]);
  });

  it.each([30, 60, 144])('fades in the time of its timeline, at %i fps', (fps) => {
    const { world, clock, tick, move$, x } = setUp();
    world.scale = 0.25;
    tick(2);
    move$.next('run');
    clock.run({ fps, duration: 200 });
    expect(x()).toBe(150);

    world.pause();
    clock.run({ fps, duration: 100 });
    const paused = x();
    clock.run({ fps, duration: 500 });
    expect(x()).toBe(paused);
    world.resume();
    clock.run({ fps, duration: 300 });
    expect(x()).toBe(200);
  });

  it('interrupts a fade without a jump, and stops the groups that have faded out', () => {
    const { play, groups, scene } = setUp();
    expect(play('run', 5)).toBe(150);
    expect(play('idle', 1)).toBe(145);
    expect(play('idle', 10)).toBe(100);
    expect([groups.run.isStarted, groups.run.weight, scene.animatables.length]).toEqual([
      false,
      -1,
      2,
    ]);
  });

  it('holds the last pose of a group that plays once, and fades out of that pose', () => {
    const { play, groups, scene } = setUp();
    let ends = 0;
    groups.swing.onAnimationGroupEndObservable.add(() => ends++);
    expect([play('swing', 30), ends]).toEqual([400, 1]);
    expect([play('idle', 1), play('idle', 4), play('idle', 10)]).toEqual([370, 250, 100]);
    expect([ends, scene.animatables.length]).toEqual([1, 2]);
  });

  it('plays such a group from its start each time, and tells only of an end that it reaches', () => {
    const { play, groups } = setUp({
      duration: (to) => (to === 'swing' ? 0 : 100),
      once: ['swing'],
    });
    let ends = 0;
    groups.swing.onAnimationGroupEndObservable.add(() => ends++);
    expect(play('swing', 4)).toBe(330);
    play('idle', 2);
    expect([play('swing', 2), ends]).toEqual([310, 0]);
    play('swing', 20);
    play('idle', 2);
    expect([play('swing', 6), ends]).toEqual([350, 1]);
  });

  it("takes the next name from a group's end callback", () => {
    const { play, groups, move$, scene, tick, x } = setUp({ duration: 0, once: ['swing'] });
    groups.swing.onAnimationGroupEndObservable.add(() => move$.next('run'));
    play('swing', 1);
    tick(20);
    expect([x(), scene.animatables.length]).toEqual([200, 2]);
  });

  it("keeps a group's speedRatio", () => {
    const { play, groups } = setUp({ duration: 0, once: ['swing'] });
    groups.swing.speedRatio = 0.5;
    expect([play('swing', 5), groups.swing.speedRatio]).toEqual([320, 0.5]);
  });

  it.each(['unsubscribing', 'the timeline', 'the scene'])('leaves nothing after %s', (end) => {
    const { play, seen, world, scene, groups, move$ } = setUp();
    play('swing', 20);
    play('run', 2);
    if (end === 'unsubscribing') seen.stop();
    else (end === 'the scene' ? scene : world).dispose();
    expect([seen.completed, seen.error]).toEqual([end !== 'unsubscribing', undefined]);
    expect([scene.animatables.length, move$.observed]).toEqual([0, false]);
    expect(Object.values(groups).map(({ weight }) => weight)).toEqual([-1, -1, -1]);
  });

  it('plays on after its source has completed', () => {
    const { groups, scene, x } = createClips();
    const { loop, tick } = startLoop();
    renderScene(loop, scene);
    const seen = record(of<Move[]>('swing').pipe(crossFade(loop, groups)));
    tick(14);
    expect([x(), seen.completed]).toEqual([330, false]);
  });

  it('refuses what it cannot play', () => {
    const { loop, groups, move$, seen, scene } = setUp();
    const { idle } = groups;
    expect(() => crossFade(loop, { idle, run: undefined! })).toThrow(
      'crossFade: groups.run must be a Babylon animation group, got undefined',
    );
    expect(() => crossFade(loop, { idle, rest: idle })).toThrow(
      '"idle" and "rest" are the same group',
    );
    expect(() => crossFade(loop, { idle }, { duration: -1 })).toThrow('duration must be');
    expect(() => crossFade(loop, { idle }, { once: ['jump' as never] })).toThrow('got "jump"');
    move$.next('fly' as never);
    expect(String(seen.error)).toContain(
      'each value must be one of "idle", "run", "swing", got "fly"',
    );
    expect(scene.animatables).toEqual([]);
  });
});
