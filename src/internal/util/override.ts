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
