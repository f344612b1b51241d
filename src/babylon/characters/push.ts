// What a character does to the dynamic bodies that it walks into and stands on.
import { dot, type Vec3 } from '../../math/geometry';
import type { Vector } from '../havok';
import type { Controller, PushEvent } from './controller';
import { gravityOn, type Impact, type SecondsOf } from './motor';
import type { Hit } from './probe';
import { scaled } from './vectors';

/**
 * Brings a dynamic body up to the speed of the character that has walked into it, as far as
 * `characterStrength` allows. The push goes through the centre of mass, so a crate slides straight.
 */
export function pushAside(
  controller: Controller,
  { hit, push, speed }: Impact,
  secondsOf: SecondsOf,
): PushEvent | undefined {
  const { body, index } = hit;
  const seconds = secondsOf(controller._body);
  const bodySeconds = secondsOf(body, index);
  if (!push || !hit.isDynamic || bodySeconds === 0) return undefined;

  // The body's velocity is in its own time. A slowed body is not launched when its time goes on.
  const target = speed * Math.min(1, seconds / bodySeconds);
  const velocity = body.getLinearVelocity(index);
  const { mass } = body.getMassProperties(index);
  const impulse = Math.min(
    mass * (target - dot(velocity, push)),
    controller.characterStrength * Math.min(seconds, bodySeconds),
  );
  if (!(impulse > 0)) return undefined;
  const event = eventOf(controller, hit, scaled(push, impulse));
  body.setLinearVelocity(velocity.add(event.impulse.scale(1 / mass)), index);
  return event;
}

/** Puts the weight of `characterMass` on a dynamic floor, such as a seesaw. */
export function weighDown(
  controller: Controller,
  floor: Hit,
  gravityFactor: number,
  secondsOf: SecondsOf,
): PushEvent | undefined {
  const weight = controller.characterMass * gravityOn(controller) * gravityFactor;
  const impulse = weight * secondsOf(floor.body, floor.index);
  if (!floor.isDynamic || !(impulse > 0)) return undefined;
  const event = eventOf(controller, floor, scaled(controller.up, -impulse));
  floor.body.applyImpulse(event.impulse, event.impulsePosition, floor.index);
  return event;
}

function eventOf(controller: Controller, { body, index, point }: Hit, impulse: Vec3): PushEvent {
  const vector = ({ x, y, z }: Vec3): Vector => controller.getPosition().clone().set(x, y, z);
  return {
    collider: body,
    colliderIndex: index,
    impulse: vector(impulse),
    impulsePosition: vector(point),
  };
}
