interface KeyOrder {
  readonly listed: readonly string[];
  readonly sorted: readonly string[];
}

// The limits keep objects that serve as dictionaries from filling the cache.
const MAX_CACHED_KEYS = 64;
const MAX_FIRST_KEYS = 256;
const MAX_ORDERS_PER_FIRST_KEY = 8;

/** Recently seen key orders, by their first key. A game has many objects of few shapes. */
const cache = new Map<string, KeyOrder[]>();

/** An object's own enumerable string keys, in order of their UTF-16 code units. */
export function sortedKeys(object: object): readonly string[] {
  const listed = Object.keys(object);
  if (listed.length < 2 || listed.length > MAX_CACHED_KEYS) return listed.sort();

  let orders = cache.get(listed[0]!);
  if (!orders) {
    if (cache.size === MAX_FIRST_KEYS) cache.clear();
    cache.set(listed[0]!, (orders = []));
  }
  for (const order of orders) if (areSame(order.listed, listed)) return order.sorted;

  const sorted = [...listed].sort();
  if (orders.unshift({ listed, sorted }) > MAX_ORDERS_PER_FIRST_KEY) orders.pop();
  return sorted;
}

/** Compares two lists of keys whose first keys are known to be equal. */
function areSame(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 1; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
