// Finds the triggers that a character's move has met. Havok cannot: a character moves after the step,
// and in one jump, so Havok would report a trigger a tick late and miss a thin one.
import { addScaled, lerpVec3, type Vec3 } from '../../math/geometry';
import type { BodyPart } from '../havok';
import type { SecondsOf } from './motor';
import type { Probe } from './probe';
import { lengthOf, subtract } from './vectors';

/** A move is checked at intervals of this share of `footOffset`, which is less than a shape's width. */
const INTERVAL_SHARE = 0.25;
/** A longer move is checked at wider intervals. */
const MAX_CHECKS = 256;

/**
 * The triggers that the character is in at `to`, and those that it has passed through since `from`.
 *
 * @param arrivals - The triggers that Havok has seen reach the character in this tick's step.
 */
export function triggersMet(
  probe: Probe,
  from: Vec3,
  to: Vec3,
  arrivals: readonly BodyPart[],
  secondsOf: SecondsOf,
): BodyPart[] {
  const met = probe.triggersAt(to);
  for (const trigger of [...triggersBetween(probe, from, to), ...arrivals]) {
    const { body, index } = trigger;
    if (body.isDisposed || includes(met, trigger)) continue;
    // The trigger has moved too, so the character's path is taken as the trigger has seen it.
    const start = addScaled(from, body.getLinearVelocity(index), secondsOf(body, index));
    const wasInside = includes(probe.triggersAt(start), trigger);
    if (!wasInside && includes(triggersBetween(probe, start, to), trigger)) met.unshift(trigger);
  }
  return met;
}

/** The triggers along a line without its ends, each once, the last one first. */
function triggersBetween(probe: Probe, from: Vec3, to: Vec3): BodyPart[] {
  const interval = INTERVAL_SHARE * probe.controller.footOffset;
  const count = Math.min(Math.ceil(lengthOf(subtract(to, from)) / interval), MAX_CHECKS);
  const found: BodyPart[] = [];
  for (let i = count - 1; i > 0; i--) {
    for (const trigger of probe.triggersAt(lerpVec3(from, to, i / count))) {
      if (!includes(found, trigger)) found.push(trigger);
    }
  }
  return found;
}

function includes(parts: readonly BodyPart[], { body, index }: BodyPart): boolean {
  return parts.some((part) => part.body === body && part.index === index);
}
