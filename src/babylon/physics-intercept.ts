import { override } from './override';
import type { HavokPlugin } from './physics-havok';

type Methods = {
  [
    Name in keyof HavokPlugin as HavokPlugin[Name] extends Function ? Name : never
  ]: HavokPlugin[Name];
};

/**
 * Replaces a method on this one plugin, and returns the way to put it back. Bodies do everything
 * through their plugin, so this is how we hear of what Babylon does not announce.
 */
export function intercept<Name extends keyof Methods>(
  plugin: Methods,
  name: Name,
  handle: (original: Methods[Name], ...args: Parameters<Methods[Name]>) => unknown,
): () => void {
  const method = plugin[name];
  const original = method.bind(plugin) as Methods[Name];
  let active = true;
  const wrapper = (...args: Parameters<Methods[Name]>): unknown =>
    active ? handle(original, ...args) : Reflect.apply(method, plugin, args);
  const restore = override(plugin, name, { value: wrapper });

  return () => {
    // If somebody has wrapped ours in turn, it stays, and must pass their calls through.
    active = false;
    restore();
  };
}
