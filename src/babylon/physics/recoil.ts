// A bounce sets the speed at which two bodies part, however much of their approach was left. In
// the first tick of a slowdown, contacts' pushes are scaled down, and with them the part that ends
// the approach. This file gives that part back, shared between the two so that momentum is kept.
// A bystander, which has not slowed down, has taken its push in full, and is corrected as well.
import type { Vector } from '../havok';

/** Partners' impulses may differ by this fraction, because the ground pushes them too. */
const IMPULSE_TOLERANCE = 0.25;

/** A body or thin instance in the first tick of a slowdown. Velocities are in its own time. */
export interface Recoil {
  readonly mass: number;
  readonly centre: Vector;
  readonly scale: number;
  /** The new scale divided by the old one: 1 for a bystander. */
  readonly share: number;
  /** Whether the push was taken for a stack that springs back, and the body was left at rest. */
  readonly isAbsorbed?: boolean;
  /** The velocity that contacts added, before it is scaled down. */
  readonly push: Vector;
  /** The velocity that Havok gave the body. */
  readonly actual: Vector;
  /** Adds to the velocity that the body is left with. */
  readonly add: (velocity: Vector) => void;
}

/** Ends the approach of each body that bounced, against its partner or else a still obstacle. */
export function finishBounces(recoils: readonly Recoil[]): void {
  // The lighter body of a pair goes first, because its push shows the direction more clearly.
  const pushed = recoils.filter(({ push }) => push.length() > 0);
  const slowed = pushed.filter(({ share }) => share < 1).sort((a, b) => a.mass - b.mass);
  const waiting = new Set(slowed.filter(({ isAbsorbed }) => !isAbsorbed));
  const bystanders = new Set(pushed.filter(({ share }) => share === 1));
  for (const body of slowed) {
    if (!waiting.delete(body) && !body.isAbsorbed) continue;
    const direction = body.push.clone().normalize();
    const partner = body.isAbsorbed ? undefined : partnerOf(body, direction, waiting);
    if (partner) waiting.delete(partner);
    const bystander = partner ? undefined : partnerOf(body, direction, bystanders);
    if (bystander) {
      bystanders.delete(bystander);
      bounceAtOldScale(body, bystander, direction);
    }
    if (bystander || body.isAbsorbed) continue;

    const parting = body.actual.dot(direction) - (partner?.actual.dot(direction) ?? 0);
    const approach = body.push.dot(direction) - (partner?.push.dot(direction) ?? 0) - parting;
    if (parting <= 0 || approach <= 0) continue;

    const shortfall = approach * (1 - body.share);
    const portion = partner ? partner.mass / (body.mass + partner.mass) : 1;
    body.add(direction.scale(shortfall * portion));
    partner?.add(direction.scale(shortfall * (portion - 1)));
  }
}

/** Leaves a slowed body and a bystander with the opposite impulses that the old scale would give. */
function bounceAtOldScale(body: Recoil, bystander: Recoil, direction: Vector): void {
  const oldScale = body.scale / body.share;
  const speedAfter = ({ actual }: Recoil): number => actual.dot(direction);
  const speedBefore = (each: Recoil): number => speedAfter(each) - each.push.dot(direction);
  // Both speeds are in the world's time, in which the contact held its rebound.
  const parting = speedAfter(body) * body.scale - speedAfter(bystander) * bystander.scale;
  const approach = speedBefore(bystander) * bystander.scale - speedBefore(body) * oldScale;
  const impulse =
    Math.max(0, approach + parting) / (oldScale / body.mass + bystander.scale / bystander.mass);

  const push = body.push.length();
  const kept = body.isAbsorbed ? -speedBefore(body) : push * body.share;
  body.add(direction.scale(impulse / body.mass - kept));
  bystander.add(direction.scale((push * body.mass - impulse) / bystander.mass));
}

/** The nearest body that took the opposite impulse, on the side that the push came from. */
function partnerOf(body: Recoil, direction: Vector, others: Iterable<Recoil>): Recoil | undefined {
  const impulse = body.mass * body.push.length();
  let partner: Recoil | undefined;
  let nearest = Infinity;
  for (const other of others) {
    const mismatch = Math.abs(impulse + other.mass * other.push.dot(direction));
    if (mismatch > IMPULSE_TOLERANCE * impulse) continue;
    const offset = body.centre.subtract(other.centre);
    if (offset.dot(direction) <= 0 || offset.length() >= nearest) continue;
    partner = other;
    nearest = offset.length();
  }
  return partner;
}
