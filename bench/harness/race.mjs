import { inspect, isDeepStrictEqual } from 'node:util';

/**
 * One round of work, the same at every call. It returns a digest of what it computed.
 *
 * @typedef {() => unknown} Contender
 */

const WARM_UP_MS = 500;

/**
 * Warms the contenders up, then runs them in turn, round after round, each going first in its turn.
 * Every round's result must be the same on every side.
 *
 * @param {Record<string, Contender>} contenders
 * @param {object} options
 * @param {number} options.rounds
 * @param {number} [options.operations] - How many a round holds. Costs are for one.
 * @param {Record<string, unknown>} [options.expected] - Results by name, where the work differs.
 * @param {(run: Contender) => Promise<{ cost: number, result: unknown }>} [options.meter]
 * @returns {Promise<Record<string, number>>} Median costs by name; nanoseconds by default.
 */
export async function race(contenders, { rounds, operations = 1, expected, meter = stopwatch }) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, costs: [] }));
  let first;
  const check = (name, result) => {
    if (result === undefined) throw new Error(`${name} returned no result to compare`);
    first ??= { name, result };
    const other = expected ? { name: 'the reference', result: expected[name] } : first;
    if (isDeepStrictEqual(result, other.result)) return;
    throw new Error(
      `results differ: ${name} gave ${inspect(result)}, ${other.name} gave ${inspect(other.result)}`,
    );
  };

  for (const { name, run } of entries) {
    const end = performance.now() + WARM_UP_MS;
    do check(name, await run());
    while (performance.now() < end);
  }
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const { name, run, costs } = entries[(round + turn) % entries.length];
      const { cost, result } = await meter(run);
      check(name, result);
      costs.push(cost / operations);
    }
  }
  return Object.fromEntries(entries.map(({ name, costs }) => [name, median(costs)]));
}

async function stopwatch(run) {
  const start = process.hrtime.bigint();
  const result = await run();
  return { cost: Number(process.hrtime.bigint() - start), result };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
