import { Vector3, type PhysicsBody } from 'babylonjs';
import { timer } from 'rxjs';
import type { TimeSource } from 'tickstream';
import type { Physics } from 'tickstream/babylon';
import { BAY } from './view/bay';

/** Seconds in the air. */
const FLIGHT = 1.9;

/** Throws the crates across their bay, one after another. */
export function tossCrates(
  time: TimeSource,
  physics: Physics,
  crates: readonly PhysicsBody[],
): void {
  timer(0, 450, time.scheduler).subscribe((count) => {
    const crate = crates[count % crates.length]!;
    const { x, y, z } = crate.transformNode.position;
    if (y < 0) {
      physics.teleport(crate, { position: { x: 0, y: 12, z: BAY.z } }); // It fell off the stage.
      crate.setLinearVelocity(Vector3.Zero());
      return;
    }
    const landing = (x > 0 ? -1 : 1) * (0.1 + 0.3 * Math.random()) * BAY.width;
    crate.setLinearVelocity(
      new Vector3((landing - x) / FLIGHT, (9.81 * FLIGHT) / 2, (BAY.z - z) / FLIGHT),
    );
    crate.setAngularVelocity(Vector3.Random(-5, 5));
  });
}
