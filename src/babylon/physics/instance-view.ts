import type { HavokBody } from '../havok';

const GETTERS = [
  'getMotionType',
  'getObjectCenterWorld',
  'getLinearVelocity',
  'getAngularVelocity',
  'getGravityFactor',
  'getLinearDamping',
  'getAngularDamping',
  'getMassProperties',
] as const;

const SETTERS = [
  'setLinearVelocity',
  'setAngularVelocity',
  'setGravityFactor',
  'setLinearDamping',
  'setAngularDamping',
  'setMassProperties',
] as const;

/**
 * Presents one thin instance as a body of its own, for the code that converts a body's time. In zones
 * each instance has its own scale. The view counts as disposed once its instance has been removed.
 */
export function viewOfInstance(body: HavokBody, index: number): HavokBody {
  const instance = body._pluginDataInstances[index];
  const view: Record<string, unknown> = {
    transformNode: body.transformNode,
    numInstances: 0,
    _pluginData: instance,
    get isDisposed(): boolean {
      return body.isDisposed || body._pluginDataInstances[index] !== instance;
    },
  };
  for (const name of GETTERS) view[name] = () => body[name](index);
  for (const name of SETTERS) view[name] = (value: never) => body[name](value, index);
  return view as object as HavokBody;
}
