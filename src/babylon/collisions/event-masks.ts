import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { type HavokBody, instancesOf, type World } from '../havok';

/** Havok's event bits for a collision that has started, continued or finished. */
const COLLISION_EVENTS = 1 | 2 | 4;

/** The plugin methods that read or change a body's event mask on the user's behalf. */
const MASK_METHODS = [
  'setEventMask',
  'setCollisionCallbackEnabled',
  'setCollisionEndedCallbackEnabled',
  'updateBodyInstances',
  'removeBody',
] as const;

/**
 * Havok reports the collisions only of bodies that ask for it. The returned switch turns reports on
 * for all bodies, and must be set before each step. Switching off leaves each body as its user last
 * set it.
 *
 * @param onSwitchedOn - Called when a body's mask is changed to ask for collisions.
 */
export function createCollisionSwitch(
  { plugin, bodies }: World,
  lifetime: Subscription,
  onSwitchedOn: (body: HavokBody) => void,
): (on: boolean) => void {
  const setMask = plugin.setEventMask.bind(plugin);
  const userMasks = new Map<HavokBody, number[]>();

  const switchOn = (body: HavokBody): void => {
    const masks = instancesOf(body).map((_, index) => plugin.getEventMask(body, index));
    masks.forEach((mask, index) => setMask(body, mask | COLLISION_EVENTS, index));
    userMasks.set(body, masks);
    onSwitchedOn(body);
  };
  const switchOff = (body: HavokBody): void => {
    userMasks.get(body)?.forEach((mask, index) => setMask(body, mask, index));
    userMasks.delete(body);
  };
  const set = (on: boolean): void => {
    if (!on) for (const body of userMasks.keys()) switchOff(body);
    else for (const body of bodies) if (!userMasks.has(body)) switchOn(body);
  };

  for (const name of MASK_METHODS) {
    lifetime.add(
      intercept(plugin, name, (original, ...args) => {
        switchOff(args[0]);
        Reflect.apply(original, plugin, args);
      }),
    );
  }
  lifetime.add(() => set(false));
  return set;
}
