import { Observable, type PhysicsEngineV2 } from 'babylonjs';
import { Subject } from 'rxjs';
import { type ControlEvent, createLoop } from 'tickstream';
import { listSlots } from 'tickstream/devtools';
import { renderScene } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';
import { manualClock } from 'tickstream/testing';
import { expect, it, onTestFinished } from 'vitest';
import { startGame } from './game';
import { createScene } from './headless';
import { ARENA, CHECKPOINTS } from './rules/layout';
import { above } from './rules/vectors';
import { drawGame } from './view/draw';

async function setUp() {
  const clock = manualClock();
  const loop = createLoop({ clock });
  onTestFinished(() => loop.dispose());
  const input$ = new Subject<ControlEvent>();
  const scene = await createScene(loop);
  const game = startGame(loop, input$, { scene });
  const run = (duration: number) => clock.run({ fps: 10, duration });
  const set = (control: string, value: number) => input$.next({ control, value });
  const hero = (seat = 0) => game.course$.value.heroes[seat]!;
  const tap = (...controls: string[]) => {
    for (const control of controls) for (const value of [1, 0]) set(control, value);
    run(100);
  };
  const put = (floor: Vec3) =>
    game.course$.value.physics.teleport(hero().character, { position: above(floor, 0.8) });
  loop.start();
  run(100);
  return { loop, scene, game, run, set, tap, hero, put };
}

it('takes a heart for a fall, and goes back to the last checkpoint', async () => {
  const { run, hero, put } = await setUp();
  put(CHECKPOINTS[2]!);
  run(100);
  put({ x: 20, y: 0, z: 50 });
  run(1200);
  expect(hero().hearts).toBe(2);
  expect(hero().character.position.z).toBeCloseTo(CHECKPOINTS[2]!.z);
});

it('brings along a second player who is left behind', async () => {
  const { run, tap, hero, put } = await setUp();
  tap('Enter');
  put(CHECKPOINTS[3]!);
  run(500);
  expect(hero(1).character.position.z).toBeCloseTo(CHECKPOINTS[3]!.z);
});

it.each([
  ['the terrace without the crate', { x: 4, y: 0, z: 12.5 }, 14],
  ['the wide gap without a dash', { x: 1, y: 3.6, z: 35.4 }, 42.5],
])('does not let a jump take %s', async (_, from, goalZ) => {
  const { run, set, hero, put } = await setUp();
  put(from);
  run(200);
  set('KeyW', 1);
  run(100);
  set('Space', 1);
  run(2200);
  expect(hero().character.position.z).toBeLessThan(goalZ);
});

it('leaves nothing behind in thirty restarts', async () => {
  const { loop, scene, game, run, tap, put } = await setUp();
  drawGame(loop, game, scene);
  renderScene(loop, scene);
  tap('Enter');

  const count = () => ({
    slots: listSlots(loop)
      .map(({ timeline, name }) => `${timeline} ${name}`)
      .sort(),
    bodies: (scene.getPhysicsEngine() as PhysicsEngineV2).getBodies().length,
    nodes: scene.transformNodes.length,
    meshes: scene.meshes.length,
    geometries: scene.geometries.length,
    materials: scene.materials.length,
    textures: scene.textures.length,
    particles: scene.particleSystems.length,
    animations: [scene.animationGroups.length, scene.animatables.length],
    observers: Object.values(scene).flatMap((member) =>
      member instanceof Observable ? [member.observers.length] : [],
    ),
  });

  // Each restart cuts a swing and a dash short. Every tenth does so in the middle of the boss's attack.
  const restart = async (round: number) => {
    const { time, heroes } = game.course$.value;
    if (round % 10 === 0) {
      put({ ...ARENA.center, x: 5 });
      run(1500);
      expect(scene.getMeshByName('chime')).not.toBeNull();
    }
    tap('KeyF', 'ShiftLeft');
    const timelines = new Set([time, ...heroes.map((hero) => hero.time)]);
    for (const each of timelines) each.disposed$.subscribe(() => timelines.delete(each));
    tap('ScreenRestart');
    expect(timelines.size).toBe(0);
    await new Promise((resolve) => setTimeout(resolve)); // Babylon removes its observers in a timeout.
    return count();
  };

  const first = await restart(0);
  for (let round = 1; round < 30; round++) await restart(round);
  expect(await restart(30)).toEqual(first);
});
