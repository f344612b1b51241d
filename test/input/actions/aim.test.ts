import { map, type Observable, Subject } from 'rxjs';
import {
  type AimOptions,
  button,
  type ControlEvent,
  createActions,
  createAim,
  createLocalPlayers,
  createLoop,
  type Loop,
  look,
  withActions,
} from 'tickstream';
import { createRecorder } from 'tickstream/devtools';
import {
  checkFrameRates,
  checkOrder,
  inputScript,
  manualClock,
  playRecording,
} from 'tickstream/testing';
import { createRandom } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';

/** A power of two, so that sums of the mouse's movement are exact. */
const PIXEL_RADIANS = 1 / 512;
const controls = {
  pause: button('Escape'),
  hit: button('KeyH'),
  look: look([
    { x: 'MouseX', y: 'MouseY', scale: PIXEL_RADIANS },
    { x: 'PadRightX', y: 'PadRightY', scale: 3 },
  ]),
};

/** A game whose menu is on the loop, and in which H starts and ends a hit-stop. */
function createGame(loop: Loop, input: Observable<ControlEvent>, options?: AimOptions) {
  const world = loop.timeline('world');
  const actions = createActions(loop, controls, { input });
  const aim = createAim(world, actions, 'look', options);
  loop
    .ticks({ name: 'menu', phase: 'input' })
    .pipe(withActions(actions))
    .subscribe(([, { pause, hit }]) => {
      if (pause.pressed) world[world.paused ? 'resume' : 'pause']();
      if (hit.pressed) world.scale = 1 - world.scale;
    });
  const turn$ = world.ticks({ name: 'rules' }).pipe(
    withActions(actions),
    map(([, state]) => ({ ...state.look, ...aim.value })),
  );
  return { world, actions, aim, turn$ };
}

function rig(fps: number, options?: AimOptions) {
  const { clock, loop } = startLoop({ hz: 60 });
  const input = new Subject<ControlEvent>();
  const game = createGame(loop, input, options);
  const drawn = record(game.aim.frame$);
  const turns = record(game.turn$);
  /** Runs frames, each of which brings these values. */
  const frames = (count: number, values: Record<string, number> = {}) => {
    for (let i = 0; i < count; i++) {
      const timeStamp = clock.now + 500 / fps;
      for (const [control, value] of Object.entries(values))
        input.next({ control, value, timeStamp });
      clock.advance(1000 / fps);
    }
  };
  const total = () => turns.pluck('x').reduce((a, b) => a + b, 0);
  return { ...game, loop, drawn, frames, total };
}

const steps = (values: number[]) => values.slice(1).map((value, i) => value - values[i]!);

describe.each([30, 60, 144])('an aim at %i fps', (fps) => {
  it("shows the mouse's movement in its own frame, and gives the rules the same total", () => {
    const { aim, drawn, frames, total } = rig(fps);
    frames(100, { MouseX: 3 });
    expect(drawn.pluck('yaw')).toEqual(
      Array.from({ length: 100 }, (_, i) => (i + 1) * 3 * PIXEL_RADIANS),
    );
    frames(3);
    expect([aim.value.yaw, total(), drawn.values.at(-1)!.yaw]).toEqual(
      Array(3).fill(300 * PIXEL_RADIANS),
    );
  });

  it("turns evenly at a stick's speed, and never back as the stick is let go", () => {
    const { aim, drawn, frames } = rig(fps);
    frames(fps, { PadRightX: 1 });
    for (const step of steps(drawn.pluck('yaw').slice(3))) expect(step).toBeCloseTo(3 / fps, 9);
    frames(1);
    frames(10, { PadRightX: 0 });
    expect(Math.min(...steps(drawn.pluck('yaw')))).toBeGreaterThanOrEqual(-1e-12);
    expect(drawn.values.at(-1)).toEqual(aim.value);
  });

  it.each([{ MouseY: 40 }, { PadRightY: 1 }, { MouseY: 7, PadRightY: 1 }])(
    'rests at the limit of its pitch under %o, and leaves it at once',
    (up) => {
      const { aim, drawn, frames } = rig(fps, { maxPitch: 0.5 });
      frames(fps, up as Record<string, number>);
      expect(Math.min(...steps(drawn.pluck('pitch')))).toBeGreaterThanOrEqual(-1e-12);
      expect(drawn.pluck('pitch').slice(-10)).toEqual(Array(10).fill(0.5));
      frames(3, { PadRightY: 0 });
      expect(aim.value.pitch).toBe(0.5);
      frames(1, { MouseY: -8 });
      expect(drawn.values.at(-1)!.pitch).toBe(0.5 - 8 * PIXEL_RADIANS);
    },
  );

  it('turns through a hit-stop as at any other time', () => {
    const [stopped, plain] = [rig(fps), rig(fps)];
    stopped.world.scale = 0;
    for (const { frames } of [stopped, plain]) frames(50, { MouseX: 2, PadRightX: 0.7 });
    expect(stopped.drawn.values).toEqual(plain.drawn.values);
  });

  it("follows the mouse while the loop's own scale is 0", () => {
    const { aim, loop, drawn, frames } = rig(fps);
    loop.scale = 0;
    frames(20, { MouseX: 1 });
    expect([drawn.values.at(-1)!.yaw, aim.value.yaw]).toEqual([20 * PIXEL_RADIANS, 0]);
    loop.scale = 1;
    frames(5);
    expect([drawn.values.at(-1)!.yaw, aim.value.yaw]).toEqual(Array(2).fill(20 * PIXEL_RADIANS));
  });

  it.each([10, 11, 12, 13])('never turns back around a menu that opens in frame %i', (count) => {
    const { aim, drawn, frames, total } = rig(fps);
    const moving = { MouseX: 4, PadRightX: 1 };
    frames(count, moving);
    frames(4, { ...moving, Escape: 1 });
    frames(20, { ...moving, Escape: 0 });
    expect(new Set(drawn.pluck('yaw').slice(-20))).toEqual(new Set([aim.value.yaw]));
    frames(10, { ...moving, Escape: 1 });
    frames(10, { PadRightX: 0 });
    expect(Math.min(...steps(drawn.pluck('yaw')))).toBeGreaterThanOrEqual(-1e-12);
    expect([drawn.values.at(-1)!.yaw, total()]).toEqual([aim.value.yaw, aim.value.yaw]);
  });

  it.each(['world', 'loop'] as const)('stands still while a listener pauses the %s', (name) => {
    const game = rig(fps);
    const { aim, drawn, frames } = game;
    frames(11, { MouseX: 4 });
    game[name].pause();
    frames(20, { MouseX: 100, PadRightX: 1 });
    frames(1, { PadRightX: 0 });
    expect(new Set(drawn.pluck('yaw').slice(10))).toEqual(new Set([44 * PIXEL_RADIANS]));
    game[name].resume();
    frames(10);
    expect(drawn.values.at(-1)).toEqual(aim.value);
    expect([aim.value.yaw, game.total()]).toEqual(Array(2).fill(44 * PIXEL_RADIANS));
  });

  it('counts each movement once through pauses that are short, nested and repeated', () => {
    const { world, loop, drawn, frames, total } = rig(fps);
    const random = createRandom(fps);
    let moved = 0;
    for (let i = 0; i < 2000; i++) {
      const timeline = random.float() < 0.5 ? world : loop;
      timeline[random.float() < 0.3 ? 'pause' : 'resume']();
      if (random.float() < 0.3) continue;
      if (!world.paused && !loop.paused) moved++;
      frames(1, { MouseX: 1 });
      expect(drawn.values.at(-1)!.yaw).toBe(moved * PIXEL_RADIANS);
    }
    for (const timeline of [world, loop]) timeline.resume();
    frames(5);
    expect(total()).toBe(moved * PIXEL_RADIANS);
  });

  it.each([10, 11, 12])('keeps the movement from before a stop after frame %i', (count) => {
    const { aim, loop, drawn, frames, total } = rig(fps);
    frames(count, { MouseX: 4 });
    loop.stop();
    frames(20, { MouseX: 100 });
    loop.start();
    frames(10);
    const moved = count * 4 * PIXEL_RADIANS;
    expect(new Set(drawn.pluck('yaw').slice(count - 1))).toEqual(new Set([moved]));
    expect([aim.value.yaw, total()]).toEqual([moved, moved]);
  });

  it.each(['world', 'loop'] as const)(
    'counts each movement once through any mix of stops and pauses, with actions on the %s',
    (owner) => {
      const { clock, loop } = startLoop({ hz: 60 });
      const world = loop.timeline('world');
      const input = new Subject<ControlEvent>();
      const actions = createActions({ world, loop }[owner], controls, { input });
      const aim = createAim(world, actions, 'look');
      const drawn = record(aim.frame$);
      let total = 0;
      world.tick$.pipe(withActions(actions)).subscribe(([, state]) => (total += state.look.x));

      const random = createRandom(fps);
      let moved = 0;
      let isStopped = false;
      const isRunning = () => !isStopped && !world.paused && !loop.paused;
      for (let i = 0; i < 5000; i++) {
        const [step, isOff] = [random.float(), random.float() < 0.25];
        if (step < 0.1) world[isOff ? 'pause' : 'resume']();
        else if (step < 0.2) loop[isOff ? 'pause' : 'resume']();
        else if (step < 0.3) {
          // The clock passes every stamp so far before the loop starts again.
          if (isStopped) clock.advance(1000 / fps);
          loop[isOff ? 'stop' : 'start']();
          isStopped = isOff;
        } else if (step < 0.65) {
          // A stamp later in the coming frame may belong to that frame's second tick.
          const timeStamp = clock.now + (random.float() * 1000) / fps;
          input.next({ control: 'MouseX', value: 1, timeStamp });
          if (isRunning()) moved += PIXEL_RADIANS;
        } else {
          clock.advance(1000 / fps);
          if (isRunning()) expect(drawn.values.at(-1)!.yaw).toBe(moved);
        }
      }
      for (const timeline of [world, loop]) timeline.resume();
      clock.advance(1000 / fps);
      loop.start();
      clock.run({ fps, duration: 200 });
      expect(moved).toBeGreaterThan(300 * PIXEL_RADIANS);
      expect([aim.value.yaw, total]).toEqual([moved, moved]);
    },
  );

  it.each(['actions', 'aim'] as const)(
    'keeps the movement after the disposal of the %s',
    (name) => {
      const game = rig(fps);
      game.frames(11, { MouseX: 4 });
      game[name].dispose();
      game.frames(10);
      const moved = 44 * PIXEL_RADIANS;
      expect(new Set(game.drawn.pluck('yaw').slice(10))).toEqual(new Set([moved]));
      expect([game.aim.value.yaw, game.total()]).toEqual([moved, moved]);
      expect(game.actions.current.look).toEqual({ x: 0, y: 0 });
    },
  );

  it.each(['between ticks', 'in a tick', 'in a pause'])(
    'keeps the movement of a player who leaves %s',
    (when) => {
      const { clock, loop } = startLoop({ hz: 60 });
      const world = loop.timeline('world');
      const input = new Subject<ControlEvent>();
      const player = createLocalPlayers(loop, [controls], { input }).join();
      const aim = createAim(world, player.actions, 'look');
      const drawn = record(aim.frame$);
      const move = () => {
        input.next({ control: 'MouseX', value: 4 });
        clock.advance(1000 / fps);
      };
      for (let i = 0; i < 11; i++) move();
      if (when === 'in a pause') {
        world.pause();
        move();
      }
      if (when !== 'in a tick') player.leave();
      else loop.ticks({ phase: 'input', order: -5 }).subscribe(() => player.leave());
      world.resume();
      clock.run({ fps, duration: 200 });
      const yaws = [...drawn.pluck('yaw').slice(10), aim.value.yaw];
      expect(new Set(yaws)).toEqual(new Set([44 * PIXEL_RADIANS]));
    },
  );

  it('stops and starts by its condition without turning back', () => {
    let isFree = true;
    const { aim, drawn, frames } = rig(fps, { while: () => isFree });
    frames(11, { MouseX: 4 });
    isFree = false;
    frames(20, { MouseX: 4 });
    expect(new Set(drawn.pluck('yaw').slice(-15))).toEqual(new Set([aim.value.yaw]));
    isFree = true;
    frames(10, { MouseX: 4 });
    expect(steps(drawn.pluck('yaw')).at(-1)).toBe(4 * PIXEL_RADIANS);
    expect(Math.min(...steps(drawn.pluck('yaw')))).toBe(0);
  });
});

describe('createAim', () => {
  it('gives the frames each movement at once, and the ticks the sum', () => {
    onLoop('x-x-x-x-x-x-x', (loop, { hot, expectObservable }) => {
      const input = hot('-m-m-m-m-m-m').pipe(map(() => ({ control: 'MouseX', value: 1 })));
      const actions = createActions(loop, { look: look({ x: 'MouseX', y: 'MouseY' }) }, { input });
      const aim = createAim(loop, actions, 'look');
      expectObservable(aim.frame$.pipe(map(({ yaw }) => `${yaw}`))).toBe('0-1-2-3-4-5-6');
      expectObservable(loop.tick$.pipe(map(() => `${aim.value.yaw}`))).toBe('----2---4---6');
    });
  });

  let script = inputScript()
    .set('PadRightX', { value: 0.8, at: 103 })
    .set('PadRightY', { value: 1, at: 211 })
    .tap('KeyH', 300)
    .tap('KeyH', 420)
    .tap('Escape', 505)
    .tap('Escape', 707)
    .set('PadRightY', { value: -0.4, at: 800 });
  for (let at = 20; at < 1000; at += 3) {
    script = script
      .set('MouseX', { value: (at % 7) - 2.1, at })
      .set('MouseY', { value: (at % 11) - 3.3, at });
  }
  const game = (loop: Loop, input: Observable<ControlEvent>) => {
    const { aim, turn$ } = createGame(loop, input, { minPitch: -0.3, maxPitch: 0.3 });
    aim.frame$.subscribe();
    return turn$;
  };

  it('passes the checks with a mouse, a stick, a menu, a hit-stop and a limit', () => {
    const options = { input: script, duration: 1200 };
    expect(checkFrameRates(game, options).last.yaw).toBeGreaterThan(2);
    expect(checkOrder(game, options).count).toBe(60);
  });

  it('is recorded, and plays the same', () => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const recorder = createRecorder(loop);
    const turns = record(game(loop, script.play(clock).pipe(recorder.input)));
    loop.start();
    clock.run({ fps: 144, duration: 1200 });
    expect(playRecording(recorder.save(), game)).toEqual(turns.values);
    expect(checkFrameRates(game, { input: recorder.save() }).last).toEqual(turns.values.at(-1));
  });

  it.each([0, 1, 5])('plays the same from a recording with a stop of %i frames', (count) => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const recorder = createRecorder(loop);
    const input = new Subject<ControlEvent>();
    const turns = record(game(loop, input.pipe(recorder.input)));
    const move = () => input.next({ control: 'MouseX', value: 1, timeStamp: clock.now + 1 });
    const frames = (frameCount: number) => {
      for (let i = 0; i < frameCount; i++) {
        move();
        clock.advance(1000 / 144);
      }
    };
    loop.start();
    frames(11);
    move();
    loop.stop();
    frames(count);
    loop.start();
    move();
    clock.run({ fps: 144, duration: 100 });
    expect(turns.values.at(-1)!.yaw).toBe(13 * PIXEL_RADIANS);
    expect(playRecording(recorder.save(), game)).toEqual(turns.values);
  });

  it('shows a drag that is a chord only while its button is down', () => {
    const { clock, loop } = startLoop();
    const input = new Subject<ControlEvent>();
    const orbit = look({ x: 'MouseRight+MouseX', y: 'MouseRight+MouseY' });
    const aim = createAim(loop, createActions(loop, { orbit }, { input }), 'orbit');
    const drawn = record(aim.frame$);
    for (const isDown of [0, 1, 0, 1, 0]) {
      input.next({ control: 'MouseRight', value: isDown });
      input.next({ control: 'MouseX', value: 1 });
      clock.advance(2);
    }
    expect([drawn.pluck('yaw'), aim.value.yaw]).toEqual([[0, 1, 1, 2, 2], 2]);
  });

  it('is set at once and within its limits, also in a pause', () => {
    const { aim, world, drawn, frames } = rig(144, { yaw: 1, maxPitch: 1 });
    frames(11, { PadRightX: 1 });
    world.pause();
    aim.set({ yaw: 2, pitch: 5 });
    frames(1);
    expect([aim.value, drawn.values.at(-1)]).toEqual(Array(2).fill({ yaw: 2, pitch: 1 }));
  });

  it.each(['aim', 'world'] as const)('ends with the disposal of the %s', (name) => {
    const game = rig(60);
    game[name].dispose();
    game.frames(3, { MouseX: 1 });
    expect([game.drawn.completed, game.drawn.values, game.aim.value.yaw]).toEqual([true, [], 0]);
    expect(record(game.aim.frame$).completed).toBe(true);
  });

  it('refuses bad arguments', () => {
    const { loop, actions, aim } = rig(60);
    expect(() => createAim(loop, actions, 'hit' as never)).toThrow(
      'createAim: the kind of "hit" must be one of "look", got "button"',
    );
    expect(() => createAim(loop.real, actions, 'look')).toThrow(
      'createAim: time must be "loop" or a timeline below it, got "real"',
    );
    expect(() => createAim(loop, actions, 'look', { minPitch: -80, maxPitch: 80 })).toThrow(
      'createAim: minPitch must be in radians, from -2π to 2π, or infinite, got -80',
    );
    const free = { pitch: 9, minPitch: -Infinity, maxPitch: Infinity };
    expect(createAim(loop, actions, 'look', free).value.pitch).toBe(9);
    expect(() => createAim(loop, actions, 'look', { minPitch: 1, maxPitch: 0 })).toThrow(
      'createAim: maxPitch must be at least minPitch (1), got 0',
    );
    expect(() => aim.set({ yaw: NaN })).toThrow('aim.set: yaw must be a finite number, got NaN');
  });
});
