import { fail, requireFunction, requireKnownOptions, requireObject } from '../../internal/validate';

/**
 * Makes a lerp for lists, which blends each entity with the earlier entity of the same key, in
 * linear time. The result lists the entities of `to`, in their order. A new entity is drawn where
 * it is, and a removed entity is not drawn.
 *
 *     from   a: 0   b: 10
 *     to            b: 20   c: 5
 *     half          b: 15   c: 5
 *
 * @param lerp - Returns the blended fields. Other fields come from `to`, so `lerpPose` will do.
 *
 * @example
 * enemies$.pipe(interpolate(world, lerpByKey((enemy) => enemy.id, lerpPose)));
 */
export function lerpByKey<T extends object>(
  key: (entity: T) => unknown,
  lerp: (from: NoInfer<T>, to: NoInfer<T>, alpha: number) => Partial<NoInfer<T>>,
  options: {
    /** Whether one entity's change is a jump, which is never drawn half-way. */
    teleport?: (from: T, to: T) => boolean;
  } = {},
): (from: readonly T[], to: readonly T[], alpha: number) => readonly T[] {
  requireFunction('lerpByKey', 'key', key);
  requireFunction('lerpByKey', 'lerp', lerp);
  requireKnownOptions('lerpByKey', options, ['teleport']);
  const { teleport = () => false } = options;
  requireFunction('lerpByKey', 'teleport', teleport);

  return (from, to, alpha) => {
    let byKey: Map<unknown, T> | undefined;
    const findEarlier = (id: unknown, index: number): T | undefined => {
      // In most ticks no entity is added or removed, so the map is built only on demand.
      if (index < from.length && key(from[index]!) === id) return from[index];
      return (byKey ??= new Map(from.map((entity) => [key(entity), entity]))).get(id);
    };
    return to.map((entity, index) => {
      const id = key(entity);
      if (id === undefined) fail('lerpByKey', "an entity's key", 'defined', id);
      const earlier = findEarlier(id, index);
      if (earlier === undefined || teleport(earlier, entity)) return entity;
      const blended = lerp(earlier, entity, alpha);
      requireObject('lerpByKey', 'what lerp returns', blended);
      return { ...entity, ...blended };
    });
  };
}
