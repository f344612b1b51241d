// Horns blow balls across the causeway. In the bubble, the balls and the heroes all slow down.
import { PhysicsMotionType, PhysicsShapeSphere, Vector3 } from 'babylonjs';
import { filter, takeUntil, timer } from 'rxjs';
import { disposed } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';
import { addBody } from './bodies';
import { BALL_RADIUS_M, CLOUDS_Y_M, HORNS, SLOW_ZONE } from './layout';
import type { Level } from './state';

const BLOW_INTERVAL_MS = 2000;
const BALL_M_PER_S = { across: 10, up: 6.2 };

export function startSlowZone(level: Level): void {
  // This is all that the zone needs. The physics looks up each body's place in every tick.
  level.zones.add(SLOW_ZONE);

  HORNS.forEach((horn, index) =>
    timer((index * BLOW_INTERVAL_MS) / HORNS.length, BLOW_INTERVAL_MS, level.time.scheduler)
      .pipe(takeUntil(level.time.disposed$))
      .subscribe(() => blowBall(level, horn)),
  );
}

function blowBall(level: Level, horn: Vec3): void {
  const shape = new PhysicsShapeSphere(Vector3.Zero(), BALL_RADIUS_M, level.scene);
  shape.material = { restitution: 0.6 };
  const ball = addBody(level, 'ball', { at: horn, shape, motion: PhysicsMotionType.DYNAMIC });
  const { across, up } = BALL_M_PER_S;
  ball.setLinearVelocity(new Vector3(-Math.sign(horn.x) * across, up, 0));
  ball.setAngularVelocity(new Vector3(2, 0, Math.sign(horn.x) * 6));

  // A character's body is in the collisions like any other.
  const node = ball.transformNode;
  level.physics.collision$
    .pipe(
      filter(({ type, a, b }) => type === 'start' && [a, b].includes(ball)),
      takeUntil(disposed(node)),
    )
    .subscribe(({ a, b }) => {
      const hero = level.heroes.find(({ character }) => [a, b].includes(character.body));
      if (!hero) return;
      level.events.publish('blow', { to: hero, from: node.position });
      node.dispose();
    });

  level.time
    .ticks({ name: 'lost balls', phase: 'post', before: 'menu' })
    .pipe(
      filter(() => node.position.y < CLOUDS_Y_M),
      takeUntil(disposed(node)),
    )
    .subscribe(() => node.dispose());
}
