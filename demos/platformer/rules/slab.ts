// The rewind puzzle. A slab only ever sinks, so the way up is to stand on it and turn its time back.
import { type PhysicsBody, PhysicsMotionType, Vector3 } from 'babylonjs';
import { concat, defer, repeat } from 'rxjs';
import { script } from 'tickstream';
import { rewindBody } from 'tickstream/babylon';
import { addBody, boxShape } from './bodies';
import { SLAB } from './layout';
import type { Level } from './state';

export function startSlab(level: Level): void {
  // Each slab is a new body, so its past begins at the top, and a long rewind holds it there.
  script(level.time, { name: 'slab' }, ({ until, act }) =>
    defer(() => {
      const node = addSlab(level).transformNode;
      return concat(
        until(() => node.position.y < SLAB.bottom),
        act(() => node.dispose()),
      );
    }).pipe(repeat()),
  ).subscribe();
}

function addSlab(level: Level): PhysicsBody {
  const { top, size, height } = SLAB;
  const shape = boxShape(level, size, height, size);
  const slab = addBody(level, 'slab', { at: top, shape, motion: PhysicsMotionType.DYNAMIC });
  // It sinks like a leaf, stays level, and is too heavy for a hero to push aside.
  slab.setMassProperties({ mass: 5000, inertia: Vector3.Zero() });
  slab.setLinearDamping(5);
  rewindBody(level.rewind, level.physics, slab);
  return slab;
}
