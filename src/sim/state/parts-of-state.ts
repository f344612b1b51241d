import { isPlainObject } from '../../internal/data';

/**
 * A state and every object in it, breadth first. Only arrays and plain objects are searched. Never
 * throws, so that the tables of an invalid state can still be found and freed.
 *
 * @param valuesOf - Lists what an array or an object holds, for a caller to whom the order matters.
 */
export function partsOfState(state: unknown, valuesOf = valuesInAnyOrder): Set<unknown> {
  const parts = new Set([state]);
  for (const part of parts) {
    if (!Array.isArray(part) && !isPlainObject(part)) continue;
    const values = valuesOf(part);
    for (let i = 0; i < values.length; i++)
      if (typeof values[i] === 'object' && values[i]) parts.add(values[i]);
  }
  return parts;
}

function valuesInAnyOrder(part: object): readonly unknown[] {
  return Array.isArray(part) ? part : Object.values(part);
}
