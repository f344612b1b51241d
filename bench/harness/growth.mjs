import { race } from './race.mjs';

/**
 * A benchmark for `--large`: the cost of one item at ten times the size, over its cost at the usual
 * size. Linear growth gives 1 and quadratic growth 10; the target leaves room for the larger working
 * set's cache misses.
 *
 * @param {object} options
 * @param {string} options.id
 * @param {number} options.size
 * @param {string} options.items - What `size` counts, in the plural.
 * @param {string} options.unit
 * @param {number} [options.repeats] - How often a round handles each item.
 * @param {(size: number) => import('./race.mjs').Contender} options.ours
 * @param {(size: number) => unknown} options.expected - The right result, worked out without us.
 * @returns {import('./suites.mjs').Benchmark}
 */
export function growth({ id, size, items, unit, repeats = 1, ours, expected }) {
  const sizes = [size, size * 10];
  const label = (count) => `${count.toLocaleString('en')} ${items}`;
  const bySize = (make) => Object.fromEntries(sizes.map((count) => [label(count), make(count)]));
  return {
    id,
    target: { atMost: 2 },
    large: true,
    async measure() {
      const totals = await race(bySize(ours), { rounds: 11, expected: bySize(expected) });
      const costs = bySize((count) => totals[label(count)] / (count * repeats));
      const [usual, large] = Object.values(costs);
      return { figure: large / usual, costs, unit };
    },
  };
}
