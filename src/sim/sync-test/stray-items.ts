// The rules of `replicate` hold under a collection's own key. An item that a view or the state also
// holds somewhere else is sent from there as it is, with the fields that should never be sent.
import { isPlainObject } from '../../internal/data';
import type { FieldRule } from '../definition';
import type { CheckedRules } from '../replication';
import type { SyncWarning } from './sync-error';

/** Warns if a view holds a declared list, or an item with a 'never' field, under another key. */
export function findStrayItems(
  rules: readonly CheckedRules[],
  state: unknown,
  view: unknown,
  tick: number,
): SyncWarning | undefined {
  if (!isPlainObject(state) || !isPlainObject(view)) return undefined;
  /** The objects in the rest of the view, each with the top-level key that it is under. */
  const keys = new Map<unknown, string>();
  const visit = (value: unknown, key: string): void => {
    if (keys.has(value) || !(Array.isArray(value) || isPlainObject(value))) return;
    keys.set(value, key);
    for (const inner of Object.values(value)) visit(inner, key);
  };
  for (const [key, value] of Object.entries(view))
    if (!rules.some(({ name }) => name === key)) visit(value, key);
  if (!keys.size) return undefined;

  for (const { name, fields } of rules) {
    const list = state[name];
    if (!Array.isArray(list)) continue;
    const stray: unknown = keys.has(list)
      ? list
      : list.find((item) => keys.has(item) && hasUnsentField(item, fields));
    if (!stray) continue;
    const [what, advice] =
      stray === list
        ? [`state.${name}`, 'Keep the list under its own key alone']
        : [`An item of state.${name}`, "Put the item's id there instead"];
    const message = `${what} is sent within "${keys.get(stray)}" at tick ${tick}, where replicate hides nothing of it. ${advice}`;
    return { name: 'stray items', tick, message };
  }
  return undefined;
}

function hasUnsentField(value: unknown, rule: FieldRule | undefined): boolean {
  if (typeof rule !== 'object') return rule === 'never';
  if (Array.isArray(value)) return value.some((element) => hasUnsentField(element, rule));
  return (
    isPlainObject(value) &&
    Object.entries(rule).some(
      ([key, inner]) => Object.hasOwn(value, key) && hasUnsentField(value[key], inner),
    )
  );
}
