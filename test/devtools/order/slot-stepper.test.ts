import { filter, map, merge, take, timer } from 'rxjs';
import { button, createActions, type Loop, withActions } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createSlotStepper } from '../../../src/devtools/order';
import { createGame, outside, startRecording } from '../../recording/rig';
import { record, startLoop } from '../../support/loops';

/** A paused loop with the slots a, b and c, which log their names and ticks. */
function startStepping() {
  const rig = startLoop();
  const log: string[] = [];
  const world = rig.loop.timeline('world');
  const subscriptions = ['a', 'b', 'c'].map((name) =>
    world.ticks({ name }).subscribe(({ index }) => log.push(name + index)),
  );
  rig.loop.pause();
  return { ...rig, world, log, subscriptions, stepper: createSlotStepper(rig.loop) };
}

describe('createSlotStepper', () => {
  it('runs one slot at a time, after the timers, while frames go on', () => {
    const { loop, world, log, stepper, tick } = startStepping();
    timer(5, world.scheduler).subscribe(() => log.push('timer'));
    const frames = record(loop.frame$.pipe(map(() => loop.ticking)));
    expect(stepper.next).toBeUndefined();

    stepper.step();
    tick(2);
    expect(log).toEqual(['timer', 'a0']);
    expect(frames.values).toEqual([false, false]);
    expect(stepper.next).toMatchObject({ name: 'b', timeline: 'world', index: 1 });
    stepper.step();
    stepper.step();
    expect(stepper.next).toBeUndefined();
    stepper.step();
    stepper.finish();
    stepper.finish();
    expect(log.join(' ')).toBe('timer a0 b0 c0 a1 b1 c1');
  });

  it.each<[string, (loop: Loop) => void, string]>([
    ['resume', (loop) => loop.resume(), 'a0 b0 c0 a1 b1 c1'],
    ['advance', (loop) => loop.advance(), 'a0 b0 c0 a1 b1 c1'],
    ['dispose', (loop) => loop.dispose(), 'a0 b0 c0'],
    ["a timeline's disposal", (loop) => loop.timeline('world').dispose(), 'a0 b0 c0'],
    ["a timeline's pause", (loop) => loop.timeline('world').pause(), 'a0 b0 c0'],
    ['a change of scale', (loop) => (loop.scale = 2), 'a0 b0 c0'],
    ['a second reason to pause', (loop) => (loop.pause('blur'), loop.resume('blur')), 'a0'],
  ])('keeps ticks whole and in order through %s, from outside or from a frame', (_, act, ran) => {
    for (const isInFrame of [false, true]) {
      const { loop, log, stepper, tick } = startStepping();
      stepper.step();
      if (isInFrame) {
        loop.frame$.pipe(take(1)).subscribe(() => act(loop));
        tick();
      } else act(loop);
      tick();
      expect(log.join(' ')).toBe(ran);
    }
  });

  it('finishes the tick before an advance that a stepped slot asks for', () => {
    const { loop, log, stepper } = startStepping();
    loop
      .ticks({ order: -1 })
      .pipe(take(1))
      .subscribe(() => loop.advance());
    stepper.step();
    expect(log.join(' ')).toBe('a0 b0 c0 a1 b1 c1');
  });

  it('passes over slots that have ended or are paused, and leaves new ones to the next tick', () => {
    const { loop, log, stepper, subscriptions } = startStepping();
    loop.timeline('menu').pause();
    loop.timeline('menu').tick$.subscribe(() => log.push('menu'));
    stepper.step();
    subscriptions[1]!.unsubscribe();
    loop.tick$.subscribe(() => log.push('new'));
    stepper.step();
    expect([log, stepper.next]).toEqual([['a0', 'c0'], undefined]);
  });

  it('runs a whole tick of a loop that is not paused', () => {
    const { loop, log, stepper } = startStepping();
    loop.resume();
    stepper.step();
    expect(log).toEqual(['a0', 'b0', 'c0']);
  });

  it('keeps a release for the later slots of its tick, whatever frames come between', () => {
    const { loop, input$, start, send, frames } = startRecording();
    const actions = createActions(loop, { jump: button(['Space']) }, { input: input$ });
    const release$ = loop.tick$.pipe(
      withActions(actions),
      filter(([, { jump }]) => jump.released),
    );
    const releases = record(merge(release$, release$));
    start();
    send('Space', 1);
    frames(2);
    send('Space', 0);
    loop.pause();
    const stepper = createSlotStepper(loop);
    for (let i = 0; i < 3; i++) {
      stepper.step();
      frames(2);
    }
    expect(releases.values).toHaveLength(2);
  });

  it.each([1, 2, 3, 4, 5, 6])('is recorded so that it plays the same (seed %i)', (seed) => {
    const random = createRandom(seed);
    outside.seed = seed;
    const rig = startRecording();
    const { loop } = rig;
    const { values } = record(createGame(loop, rig.input$));
    const stepper = createSlotStepper(loop);
    let interruptions = 0;
    const disturbances = [
      () => rig.send('Space', random.int(0, 1)),
      () => rig.send('PadLeftX', random.int(-9, 9) / 9),
      () => outside.mail$.next({ gift: random.int(0, 9) }),
      () => rig.frames(2),
      () => random.int(0, 3) || (loop.timeline('world').scale = random.int(1, 8) / 4),
      () => random.int(0, 3) || loop.advance(),
    ];
    const disturb = (): unknown => disturbances[random.int(0, disturbances.length - 1)]!();
    rig.start();
    for (let round = 0; round < 40; round++) {
      rig.frames(3);
      disturb();
      loop.pause('overlay 1');
      for (let steps = random.int(1, 12); steps--; disturb()) {
        stepper.step();
        if (stepper.next) interruptions++;
      }
      loop.resume('overlay 1');
    }
    rig.frames(3);

    expect(interruptions).toBeGreaterThan(100);
    expect(playRecording(rig.recorder.save(), createGame)).toEqual(values);
  });
});
