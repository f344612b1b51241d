// One small game that uses the features together, as a real one does. A hero stands on a moving
// platform, walks, jumps and pushes a crate. A job plans a guard's route, and a menu pauses it all.
import * as babylon from '@babylonjs/core';
import { concat, concatMap, from, ignoreElements, map, type Observable, Subject } from 'rxjs';
import { firstValueFrom, switchMap, takeUntil, tap, timer } from 'rxjs';
import { button, type ControlEvent, createActions, createLoop } from 'tickstream';
import { createStateMachine, damp, interpolate, type Loop, tween, withActions } from 'tickstream';
import { bindAnimation, createPhysics, renderScene } from 'tickstream/babylon';
import { createProfiler } from 'tickstream/devtools';
import { afterTicks, createPool, type Pool } from 'tickstream/jobs';
import { lerp } from 'tickstream/math';
import { checkFrameRates, inputScript, manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { listSlots } from '../src/devtools/order/list-slots';
import { createStage } from './babylon/packages';
import { loadHavok } from './babylon/physics/physics-world';
import * as jobs from './jobs/jobs.fixture';
import { usePools } from './jobs/rig';
import { record } from './support/loops';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;
const { ready } = usePools();
const vec = (x = 0, y = 0, z = 0) => new babylon.Vector3(x, y, z);
const GRAVITY = vec(0, -10);
const DURATION = 4000;

// The pad's A both jumps and closes the menu, which is open from 1.5 s to 2 s.
const script = inputScript()
  .hold('KeyD', { from: 505, to: 1305 })
  .tap('Escape', 1505)
  .hold('PadA', { from: 2005, to: 2090 })
  .tap('PadA', 2505);

async function createLevel() {
  const { scene } = createStage(babylon);
  scene.enablePhysics(GRAVITY, new babylon.HavokPlugin(true, await loadHavok()));
  const addBox = (name: string, at: babylon.Vector3, width: number, mass: number) => {
    const mesh = babylon.CreateBox(name, { width, height: 1, depth: width }, scene);
    mesh.position = at;
    return new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, { mass }, scene).body;
  };
  const platform = addBox('platform', vec(0, -0.5), 40, 0);
  platform.setMotionType(babylon.PhysicsMotionType.ANIMATED);
  platform.disableSync = false;
  platform.setLinearVelocity(vec(0, 0, 1));
  const crate = addBox('crate', vec(2, 1), 1, 1);
  const capsule = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
  const hero = new babylon.PhysicsCharacterController(vec(0, 0.95), capsule, scene);

  // A door that rises by one unit a second.
  const door = new babylon.TransformNode('door', scene);
  const rise = new babylon.Animation('rise', 'position.y', 60, 0, 0);
  rise.setKeys([0, 10].map((seconds) => ({ frame: 60 * seconds, value: seconds })));
  const opening = new babylon.AnimationGroup('opening', scene);
  opening.addTargetedAnimation(rise, door);
  return { scene, platform, crate, hero, door, opening };
}

function moveHero(
  hero: babylon.PhysicsCharacterController,
  seconds: number,
  x: number,
  up: number,
) {
  const support = hero.checkSupport(seconds, vec(0, -1));
  const stands = support.supportedState === babylon.CharacterSupportedState.SUPPORTED;
  const isRising = hero.getVelocity().y > 1;
  hero.setVelocity(
    stands && !isRising
      ? support.averageSurfaceVelocity.add(vec(x, up))
      : hero.getVelocity().add(GRAVITY.scale(seconds)),
  );
  hero.integrate(seconds, support, GRAVITY);
}

async function createGame(loop: Loop, input$: Observable<ControlEvent>, pool: Pool<typeof jobs>) {
  const { scene, platform, crate, hero, door, opening } = await createLevel();
  const world = loop.timeline('world');
  const profiler = createProfiler(loop);
  const physics = createPhysics(world, scene);
  const controls = {
    pause: button('Escape'),
    confirm: button('PadA'),
    jump: button('PadA'),
    walk: button('KeyD'),
  };
  const actions = createActions(loop, controls, { input: input$ });
  const game = { jumps: 0, bumps: 0, guard: 0, isPlanning: false };

  const menu = createStateMachine(loop, {
    initial: 'playing',
    transitions: { playing: ['paused'], paused: ['playing'] },
  });
  menu.subscribe((state) => (state === 'paused' ? world.pause('menu') : world.resume('menu')));
  loop
    .ticks({ name: 'menu', phase: 'input' })
    .pipe(withActions(actions))
    .subscribe(([, { pause, confirm }]) => {
      if (pause.pressed) menu.go('paused');
      else if (confirm.pressed) menu.go('playing');
    });

  world
    .ticks({ name: 'hero' })
    .pipe(withActions(actions))
    .subscribe(([{ deltaSeconds }, { walk, jump }]) => {
      game.jumps += Number(jump.pressed);
      moveHero(hero, deltaSeconds, walk.held ? 3 : 0, jump.pressed ? 4 : 0);
    });
  physics.collision$.subscribe(({ type }) => (game.bumps += Number(type === 'start')));

  const grid = { width: 6, height: 1, walls: new Uint8Array(6) };
  const request = { grid, start: { x: 0, y: 0 }, goal: { x: 5, y: 0 } };
  const walkTo = (to: number) => tween(world, { from: to - 1, to, duration: 310, on: 'ticks' });
  const rest = timer(95, world.scheduler).pipe(ignoreElements());
  const planned = new Subject<void>();
  timer(300, world.scheduler)
    .pipe(
      tap(() => (game.isPlanning = true)),
      switchMap(() =>
        pool
          .run('findPath', request)
          .pipe(
            tap({ finalize: () => ((game.isPlanning = false), planned.next()) }),
            afterTicks(world, 3),
          ),
      ),
      switchMap((route) => from(route.found ? route.path.slice(1) : [])),
      concatMap(({ x }) => concat(walkTo(x), rest)),
      takeUntil(world.disposed$),
    )
    .subscribe((x) => (game.guard = x));

  bindAnimation(world, opening);
  opening.play();
  const camera = record(
    world.ticks({ name: 'target', phase: 'post' }).pipe(
      map(() => hero.getPosition().x),
      interpolate(world, lerp),
      damp(world, lerp, { halfLife: 50 }),
    ),
  );
  renderScene(loop, scene);

  const state$ = world.ticks({ name: 'results', phase: 'post' }).pipe(
    map(({ time }) => ({
      time,
      hero: hero.getPosition().asArray(),
      platform: platform.transformNode.position.z,
      crate: crate.transformNode.position.asArray(),
      jumps: game.jumps,
      bumps: game.bumps,
      guard: game.guard,
    })),
  );
  return { state$, game, planned, door, camera, profiler };
}

async function play(fps: number, pool: Pool<typeof jobs>) {
  const clock = manualClock();
  const loop = createLoop({ clock, hz: 60 });
  const running = await createGame(loop, script.play(clock), pool);
  const states = record(running.state$);
  loop.start();
  for (let frame = 0; frame < (DURATION * fps) / 1000; frame++) {
    clock.advance(1000 / fps);
    // Virtual time would outrun the worker, and the wait for it would count as a stall.
    if (running.game.isPlanning) await firstValueFrom(running.planned);
  }
  const slots = listSlots(loop);
  loop.dispose();
  const { door, camera, profiler } = running;
  return {
    states: states.values,
    door: door.position.y,
    camera: camera.values.at(-1)!,
    slots,
    rows: profiler.rows(),
  };
}

describe('a game with actions, a menu, Havok, animation, a job and the profiler', () => {
  it('plays the same at 30, 60 and 144 fps, on a worker or inline', async () => {
    const [{ pool }, inline] = [await ready(), createPool(jobs, { inline: true })];
    const runs = [await play(60, inline)];
    for (const fps of [30, 60, 144]) runs.push(await play(fps, pool));
    inline.dispose();

    const { states } = runs[0]!;
    const end = states.at(-1)!;
    // The menu took half a second, and the press that closed it was no jump.
    expect([states.length, end.jumps, end.guard]).toEqual([210, 1, 5]);
    expect(Math.max(...states.map(({ hero }) => hero[1]))).toBeGreaterThan(1.5);
    expect([end.platform, end.hero[2]]).toEqual([expect.closeTo(3.5), expect.closeTo(3.5, 0)]);
    expect([end.crate[0] > 2.5, end.bumps > 0]).toEqual([true, true]);

    for (const run of runs) {
      expect(run.states).toEqual(states);
      // What is drawn runs one tick behind the rules.
      expect(run.door).toBeCloseTo(3.5 - 1 / 60, 3);
      expect(run.camera).toBeCloseTo(end.hero[0], 2);
      expect(run.rows.find(({ name }) => name === 'hero')).toMatchObject({ count: 210 });
      expect(run.rows.map(({ name }) => name)).toEqual(
        expect.arrayContaining([
          'actions',
          'havok',
          'afterTicks',
          'tween',
          'interpolate',
          'damp',
          'render',
        ]),
      );
      expect(run.slots.filter(({ name }) => !name)).toEqual([]);
    }
  });

  it('passes checkFrameRates', async () => {
    const pool = createPool(jobs, { inline: true });
    const { count, last } = await checkFrameRates(
      async (loop, input$) => (await createGame(loop, input$, pool)).state$,
      { input: script, duration: DURATION },
    );
    pool.dispose();
    expect([count, last.jumps, last.guard]).toEqual([210, 1, 5]);
  });
});
