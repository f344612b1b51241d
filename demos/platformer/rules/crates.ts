// Crates can be pushed, struck and rewound. One that falls into the clouds comes back.
import { PhysicsMotionType, Vector3 } from 'babylonjs';
import { filter } from 'rxjs';
import { rewindBody } from 'tickstream/babylon';
import { addBody, boxShape } from './bodies';
import { CLOUDS_Y_M, CRATES } from './layout';
import type { Level } from './state';
import { above, distance, turned, vector } from './vectors';

const STRIKE_RADIUS_M = 0.9;
const STRIKE_IMPULSE_N_S = 30;

export function addCrates(level: Level): void {
  const { time, physics, rewind, events } = level;
  for (const { home, size } of CRATES) {
    const isHeavy = size > 1;
    const crate = addBody(level, isHeavy ? 'heavy crate' : 'crate', {
      at: home,
      shape: boxShape(level, size, size, size),
      motion: PhysicsMotionType.DYNAMIC,
    });
    // The heavy crate is a step. It has no inertia, which in Havok means that it never tips over.
    crate.setMassProperties(isHeavy ? { mass: 40, inertia: Vector3.Zero() } : { mass: 6 });
    crate.setGravityFactor(2);
    rewindBody(rewind, physics, crate);

    const { position } = crate.transformNode;
    events
      .on('strike')
      .pipe(filter(({ at }) => distance(at, position) < STRIKE_RADIUS_M + size / 2))
      .subscribe(({ at, facing, power }) => {
        const impulse = vector(above(turned(0, 1, facing), 0.8)).scale(power * STRIKE_IMPULSE_N_S);
        crate.applyImpulse(impulse, vector(above(position, 0.15)));
        events.publish('hit', { at, power });
      });

    time
      .ticks({ name: 'lost crates', phase: 'post', before: 'menu' })
      .pipe(filter(() => position.y < CLOUDS_Y_M && !rewind.rewinding))
      .subscribe(() => {
        physics.teleport(crate, { position: above(home, 5) });
        crate.setLinearVelocity(Vector3.Zero());
      });
  }
}
