/** A part of a job's arguments that a structured clone would drop. */
interface Loss {
  readonly path: string[];
  readonly what: string;
}

const gettersByClass = new WeakMap<object, string | undefined>();

/**
 * Refuses arguments that would lose something in a structured clone. This thread runs a row job on
 * the original arguments and the workers on copies, so the result would depend on who claimed which
 * batch. The check applies to any number of rows.
 */
export function requireSameOnWorkers(call: string, name: string, args: unknown): void {
  const loss = findLoss(args);
  if (!loss) return;
  throw new TypeError(
    `${call}: ${['args', ...loss.path].join('.')} of "${name}" ${loss.what}, ` +
      'which a worker would not get. Pass plain data, such as { x, y, z } for a vector',
  );
}

function findLoss(value: unknown, seen?: Set<object>): Loss | undefined {
  const type = typeof value;
  if (type === 'function' || type === 'symbol') return { path: [], what: `is a ${type}` };
  if (typeof value !== 'object' || !value || seen?.has(value)) return undefined;

  let parts: object = value;
  if (value instanceof Map || value instanceof Set) parts = [...value];
  else if (!Array.isArray(value)) {
    // Typed arrays and the other built-in kinds are copied whole, or refused when they are posted.
    if (Object.prototype.toString.call(value) !== '[object Object]') return undefined;
    const getter = getterOf(Object.getPrototypeOf(value) as object | null);
    if (getter) return { path: [], what: `has the getter "${getter}" in its class` };
  }

  const values: unknown[] = Array.isArray(parts) ? parts : Object.values(parts);
  for (let index = 0; index < values.length; index++) {
    const part = values[index];
    if (typeof part === 'number') continue;
    const loss = findLoss(part, (seen ??= new Set()).add(value));
    if (!loss) continue;
    loss.path.unshift(Array.isArray(parts) ? String(index) : Object.keys(parts)[index]!);
    return loss;
  }
  return undefined;
}

/** The name of a getter that instances inherit, if there is one. */
function getterOf(prototype: object | null): string | undefined {
  const parent = prototype && (Object.getPrototypeOf(prototype) as object | null);
  // The chain ends in `Object.prototype`, which a copy has too.
  if (!parent) return undefined;
  if (!gettersByClass.has(prototype)) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
    const own = members.find(([, member]) => 'get' in member)?.[0];
    gettersByClass.set(prototype, own ?? getterOf(parent));
  }
  return gettersByClass.get(prototype);
}
