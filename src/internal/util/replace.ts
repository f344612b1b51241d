/** Returns a function that puts the property back, or uncovers the inherited one. */
export function replace<T extends object, K extends keyof T>(
  owner: T,
  key: K,
  value: T[K],
): () => void {
  const original = Object.getOwnPropertyDescriptor(owner, key);
  Object.defineProperty(owner, key, { value, configurable: true, writable: true });
  return () => {
    if (original) Object.defineProperty(owner, key, original);
    else Reflect.deleteProperty(owner, key);
  };
}
