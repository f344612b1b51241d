type Method = (...args: never[]) => unknown;
type ArgumentsOf<F> = F extends (...args: infer Args) => unknown ? Args : never;
type MethodName<T> = { [Name in keyof T]: T[Name] extends Method ? Name : never }[keyof T];

/**
 * Replaces a method on one object, and returns the way to put it back. This is how the library
 * hears of calls that Babylon or Havok do not announce.
 */
export function intercept<T extends object, Name extends MethodName<T>>(
  target: T,
  name: Name,
  handle: (original: T[Name], ...args: ArgumentsOf<T[Name]>) => unknown,
): () => void {
  const method = target[name] as T[Name] & Method;
  // A stand-in for a Babylon object, as in a test, may lack a method that nobody calls.
  const original = method?.bind(target) as T[Name];
  let active = true;
  const wrapper = (...args: ArgumentsOf<T[Name]>): unknown =>
    active ? handle(original, ...args) : Reflect.apply(method, target, args);
  const restore = override(target, name, { value: wrapper });

  return () => {
    // If somebody has wrapped ours in turn, it stays, and must pass their calls through.
    active = false;
    restore();
  };
}

/**
 * Puts a property in front of the one that `target` has, on that one object, and returns the way
 * back. Whatever somebody else has put in front of ours since then is left in place.
 */
export function override<T extends object>(
  target: T,
  key: keyof T,
  replacement: PropertyDescriptor,
): () => void {
  const own = Object.getOwnPropertyDescriptor(target, key);
  const writable = 'value' in replacement ? { writable: true } : {};
  Object.defineProperty(target, key, { configurable: true, ...writable, ...replacement });

  return () => {
    const current = Object.getOwnPropertyDescriptor(target, key);
    if (current?.value !== replacement.value || current?.get !== replacement.get) return;
    if (own) Object.defineProperty(target, key, own);
    else Reflect.deleteProperty(target, key);
  };
}

/** Reads an accessor of the object's class, past any override. */
export function inherited<T extends object, K extends keyof T>(target: T, key: K): T[K] {
  return Reflect.get(Object.getPrototypeOf(target) as T, key, target);
}

/** Writes an accessor of the object's class, past any override. */
export function setInherited<T extends object, K extends keyof T>(
  target: T,
  key: K,
  value: T[K],
): void {
  Reflect.set(Object.getPrototypeOf(target) as T, key, value, target);
}
