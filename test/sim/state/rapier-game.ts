import RAPIER, { type World } from '@dimforge/rapier3d-deterministic-compat';
import type { Pose } from 'tickstream/math';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';

await RAPIER.init();

export interface Yard {
  readonly world: World;
  /** Each body's handle: the players' balls by seat, then the crates. */
  readonly bodies: readonly number[];
  /** A copy for each tick, since the world changes in place and blending needs the tick before. */
  readonly poses: readonly Pose[];
}

const HZ = 60;
const CRATES = 3;
const input = inputLayout({ push: field.direction(), hop: field.pressed() });

/** Each seat rolls a ball round a walled yard, into the others and a stack of crates. */
export function rapierGame(seats = 2) {
  return defineSimulation({
    id: 'yard',
    version: 1,
    hz: HZ,
    seats,
    input,

    create(): Yard {
      const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
      world.timestep = 1 / HZ;
      return withPoses(world, build(world, seats));
    },
    step({ world, bodies }, players, { tick, random, emit }): Yard {
      players.forEach(({ input: { push, hop } }, seat) => {
        const ball = world.getRigidBody(bodies[seat]!);
        const hops = hop && ball.translation().y < 0.6;
        if (hops) emit({ type: 'hop', key: `${seat}@${tick}` });
        const lift = hops ? 1 + random.float() : 0;
        if (lift || push.x || push.y) {
          ball.applyImpulse({ x: push.x * 0.2, y: lift, z: push.y * 0.2 }, true);
        }
      });
      world.step();
      return withPoses(world, bodies);
    },

    save: ({ world, bodies }) => ({ bytes: world.takeSnapshot(), bodies: [...bodies] }),
    load({ bytes, bodies }): Yard {
      return withPoses(RAPIER.World.restoreSnapshot(bytes), [...bodies]);
    },
    dispose: ({ world }) => world.free(),
    entities: ({ poses }) =>
      poses.map((pose, id) =>
        id < seats
          ? { id, pose, owner: id, shape: { radius: 0.5 } }
          : { id, pose, shape: { size: { x: 1, y: 1, z: 1 } } },
      ),
  });
}

/** The same game, with a count of how often each world that it makes has been freed. */
export function countingFrees(game: ReturnType<typeof rapierGame>) {
  const frees = new Map<World, number>();
  const note = (state: Yard) => {
    const { world } = state;
    const free = world.free.bind(world);
    frees.set(world, 0);
    world.free = () => {
      frees.set(world, frees.get(world)! + 1);
      free();
    };
    return state;
  };
  return {
    game: defineSimulation({
      ...game,
      create: (seed) => note(game.create(seed)),
      load: (saved) => note(game.load!(saved)),
    }),
    frees: () => [...frees.values()],
  };
}

function build(world: World, seats: number): number[] {
  const { ColliderDesc, RigidBodyDesc } = RAPIER;
  const add = (shape: RAPIER.ColliderDesc, x: number, y: number, z: number) => {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, z));
    world.createCollider(shape, body);
    return body.handle;
  };

  world.createCollider(ColliderDesc.cuboid(5, 0.5, 5).setTranslation(0, -0.5, 0));
  for (const side of [-4.5, 4.5]) {
    world.createCollider(ColliderDesc.cuboid(0.5, 5, 5).setTranslation(side, 5, 0));
    world.createCollider(ColliderDesc.cuboid(5, 5, 0.5).setTranslation(0, 5, side));
  }
  const balls = Array.from({ length: seats }, (_, seat) => {
    const along = seat % 2 ? 2 : -2;
    return add(ColliderDesc.ball(0.5), seat < 2 ? along : 0, 0.5, seat < 2 ? 0 : along);
  });
  const crates = Array.from({ length: CRATES }, (_, level) =>
    add(ColliderDesc.cuboid(0.5, 0.5, 0.5).setDensity(0.3), 0, 0.5 + level, 0),
  );
  return [...balls, ...crates];
}

function withPoses(world: World, bodies: readonly number[]): Yard {
  const poses = bodies.map((handle) => {
    const body = world.getRigidBody(handle);
    return { position: body.translation(), rotation: body.rotation() };
  });
  return { world, bodies, poses };
}
