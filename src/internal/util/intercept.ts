import { override } from './override';

type Method = (...args: never[]) => unknown;
type ArgumentsOf<F> = F extends (...args: infer Args) => unknown ? Args : never;
type MethodName<T> = { [Name in keyof T]: T[Name] extends Method ? Name : never }[keyof T];

/**
 * Replaces a method on one object, and returns the way to put it back. Bodies do everything through
 * their plugin, and the plugin through Havok, so this is how we hear of what Babylon does not announce.
 */
export function intercept<T extends object, Name extends MethodName<T>>(
  target: T,
  name: Name,
  handle: (original: T[Name], ...args: ArgumentsOf<T[Name]>) => unknown,
): () => void {
  const method = target[name] as T[Name] & Method;
  const original = method.bind(target) as T[Name];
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
