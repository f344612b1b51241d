import RAPIER from '@dimforge/rapier3d-deterministic-compat';
import type { Pose } from 'tickstream/math';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';

await RAPIER.init();

/** A player's ball has an owner, and a crate has none. */
interface Body {
  readonly id: string;
  readonly owner: number | undefined;
  readonly handle: number;
}

interface Yard {
  readonly world: RAPIER.World;
  readonly bodies: readonly (Body & { readonly pose: Pose })[];
}

const SIGHT_METRES = 20;

function createWorld(): RAPIER.World {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / 60;
  world.createCollider(RAPIER.ColliderDesc.cuboid(30, 0.5, 30).setTranslation(0, -0.5, 0));
  return world;
}

function addBody(world: RAPIER.World, id: string, owner?: number, x = 0, y = 0, z = 0): Body {
  const { ColliderDesc, RigidBodyDesc } = RAPIER;
  const description = RigidBodyDesc.dynamic().setTranslation(x, y, z).setAngularDamping(2);
  const body = world.createRigidBody(description);
  const shape = owner === undefined ? ColliderDesc.cuboid(0.4, 0.4, 0.4) : ColliderDesc.ball(0.5);
  world.createCollider(shape, body);
  return { id, owner, handle: body.handle };
}

function keepBodies(world: RAPIER.World, bodies: Yard['bodies'], keep: (body: Body) => boolean) {
  for (const body of bodies) {
    if (!keep(body)) world.removeRigidBody(world.getRigidBody(body.handle));
  }
  return new Map<string, Body>(bodies.filter(keep).map((body) => [body.id, body]));
}

function withPoses(world: RAPIER.World, bodies: Iterable<Body>): Yard {
  const withPose = ({ id, owner, handle }: Body) => {
    const body = world.getRigidBody(handle);
    return { id, owner, handle, pose: { position: body.translation(), rotation: body.rotation() } };
  };
  return { world, bodies: Array.from(bodies, withPose) };
}

export const yard = defineSimulation({
  id: 'yard',
  version: 1,
  hz: 60,
  seats: 4,
  input: inputLayout({ push: field.direction(), drop: field.pressed() }),

  create: () => withPoses(createWorld(), []),
  step({ world, bodies: before }, seats, { tick }) {
    const bodies = keepBodies(world, before, ({ owner, handle }) =>
      owner === undefined
        ? world.getRigidBody(handle).translation().y > -10
        : seats[owner]!.status !== 'left',
    );
    seats.forEach(({ status, input: { push, drop } }, seat) => {
      const id = `ball ${seat}`;
      if (status === 'joined') bodies.set(id, addBody(world, id, seat, 3 * seat, 0.5, 0));
      // A client's view may lack another player's ball.
      if (!bodies.has(id)) return;
      const ball = world.getRigidBody(bodies.get(id)!.handle);
      if (push.x || push.y) ball.applyImpulse({ x: push.x / 15, y: 0, z: push.y / 15 }, true);
      if (!drop) return;
      const { x, z } = ball.translation();
      const crate = `crate ${seat} ${tick}`;
      bodies.set(crate, addBody(world, crate, undefined, x, 3, z + 2));
    });
    world.step();
    return withPoses(world, bodies.values());
  },

  save: ({ world, bodies }) => ({
    bytes: world.takeSnapshot(),
    bodies: bodies.map(({ id, owner, handle }) => ({ id, owner, handle })),
  }),
  load: ({ bytes, bodies }) => withPoses(RAPIER.World.restoreSnapshot(bytes), bodies),
  dispose: ({ world }) => world.free(),

  view({ world, bodies }, seat) {
    const eye = bodies.find(({ owner }) => owner === seat)?.pose.position ?? { x: 0, z: 0 };
    const isInSight = ({ position: { x, z } }: Pose) =>
      (x - eye.x) * (x - eye.x) + (z - eye.z) * (z - eye.z) < SIGHT_METRES * SIGHT_METRES;
    return { world, bodies: bodies.filter(({ pose }) => isInSight(pose)) };
  },
  sync: {
    write: ({ world, bodies }) =>
      bodies.map(({ id, owner, handle }) => {
        const body = world.getRigidBody(handle);
        const vectors = [body.translation(), body.linvel(), body.angvel(), body.rotation()];
        const numbers = [...vectors.flatMap(({ x, y, z }) => [x, y, z]), body.rotation().w];
        return { id, owner, isAsleep: body.isSleeping(), motion: Float32Array.from(numbers) };
      }),
    read(sent, reuse) {
      const world = reuse?.world ?? createWorld();
      const ids = new Set(sent.map(({ id }) => id));
      const bodies = keepBodies(world, reuse?.bodies ?? [], ({ id }) => ids.has(id));
      for (const { id, owner, isAsleep, motion } of sent) {
        if (!bodies.has(id)) bodies.set(id, addBody(world, id, owner));
        const body = world.getRigidBody(bodies.get(id)!.handle);
        const vector = (at: number) => ({ x: motion[at]!, y: motion[at + 1]!, z: motion[at + 2]! });
        body.setTranslation(vector(0), !isAsleep);
        body.setLinvel(vector(3), !isAsleep);
        body.setAngvel(vector(6), !isAsleep);
        body.setRotation({ ...vector(9), w: motion[12]! }, !isAsleep);
        if (isAsleep) body.sleep();
      }
      return withPoses(world, bodies.values());
    },
  },

  revealInput: ({ push }) => ({ push }),
  entities: ({ bodies }) =>
    bodies.map(({ id, owner, pose }) => ({ id, owner, pose, predicted: true })),
});
