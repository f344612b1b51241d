import { median, race } from '../harness/race.mjs';
import { colyseusMatch } from '../workloads/room-colyseus.mjs';
import { tickstreamMatch } from '../workloads/room-tickstream.mjs';
import { CYCLE_TICKS, PLAYERS, USUAL_LENGTH } from '../workloads/room-world.mjs';

const UNITS = 2000;
const CYCLES = USUAL_LENGTH.timed / CYCLE_TICKS;
/** The clients of a large room are slow to check, so both sizes play a short match. */
const SHORT_LENGTH = { joining: 30, timed: 18 };
const RIVAL = '@colyseus/schema';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** Awaits the promises in an object. */
async function allOf(promises) {
  const values = await Promise.all(Object.values(promises));
  return Object.fromEntries(Object.keys(promises).map((name, index) => [name, values[index]]));
}

const rivalMatches = () => ({
  tickstream: tickstreamMatch(UNITS, 'declared'),
  [RIVAL]: colyseusMatch(UNITS),
});
/** A `view` has no target, and is shown for comparison. */
const viewMatches = () => ({ 'tickstream with a view': tickstreamMatch(UNITS, 'view') });

/** Plays the matches in turn. Each must send the very bytes that its checked match sent. */
async function raceMatches(pending, rounds, costOf) {
  const matches = await allOf(pending);
  let ticks;
  const contenders = mapValues(matches, (match) => () => {
    const tally = match.playAgain();
    ({ ticks } = tally);
    return tally.digest;
  });
  return race(contenders, {
    rounds,
    expected: mapValues(matches, ({ checked }) => checked.digest),
    meter: async (run) => ({ result: run(), cost: costOf(ticks) }),
  });
}

/** In the median cycle, the dearest tick over the mean one. */
function worstOverMean(ticks) {
  const ratios = Array.from({ length: CYCLES }, (_, index) => {
    const cycle = ticks.slice(index * CYCLE_TICKS, (index + 1) * CYCLE_TICKS);
    return Math.max(...cycle) / (sum(cycle) / CYCLE_TICKS);
  });
  return median(ratios);
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'room.syncVsColyseusSchema',
    target: { atLeast: 1.5 },
    async measure() {
      const costOf = (ticks) => sum(ticks) / CYCLES / 1000;
      const costs = await raceMatches(rivalMatches(), 11, costOf);
      // A view runs afterwards, so that its garbage is collected in nobody else's time.
      Object.assign(costs, await raceMatches(viewMatches(), 3, costOf));
      const unit = 'µs a cycle of three ticks';
      return { figure: costs[RIVAL] / costs.tickstream, costs, unit };
    },
  },
  {
    id: 'room.bytesOverColyseusSchema',
    target: { atMost: 0.7 },
    async measure() {
      const matches = await allOf({ ...rivalMatches(), ...viewMatches() });
      const costs = mapValues(matches, ({ checked }) => checked.bytes / CYCLES / PLAYERS);
      return { figure: costs.tickstream / costs[RIVAL], costs, unit: 'bytes a snapshot' };
    },
  },
  {
    id: 'room.worstTickOverMean',
    target: { atMost: 1.4 },
    async measure() {
      const costs = await raceMatches(rivalMatches(), 7, worstOverMean);
      return { figure: costs.tickstream, costs, unit: 'times the mean' };
    },
  },
  {
    // The world keeps its size, so each view holds ten times as many units too.
    id: 'room.syncGrowth',
    target: { atMost: 2 },
    large: true,
    async measure() {
      const sizes = { '2,000 entities': UNITS, '20,000 entities': 10 * UNITS };
      const matches = mapValues(sizes, (count) => tickstreamMatch(count, 'declared', SHORT_LENGTH));
      const totals = await raceMatches(matches, 5, sum);
      const cycles = SHORT_LENGTH.timed / CYCLE_TICKS;
      const costs = mapValues(totals, (total, name) => total / cycles / sizes[name]);
      const [usual, large] = Object.values(costs);
      return { figure: large / usual, costs, unit: 'ns an entity in a cycle' };
    },
  },
];
