import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { columns, createMoves, memcpy, thinInstances } from '../workloads/crowds.mjs';

const POSES = 100_000;
const SAMPLES = 61;
const unit = 'ns a pose';

/**
 * A contender that is held to Babylon's matrices: all of them once, and a sample in every round.
 * The sample is then spoilt, so that a round that wrote nothing would show.
 */
function checked(draw, reference) {
  const check = (stride) => {
    const matrices = draw();
    for (let at = 0; at < reference.length; at += stride) {
      if (!(Math.abs(matrices[at] - reference[at]) <= 1e-3)) {
        throw new Error(`element ${at} is ${matrices[at]}, but Babylon gave ${reference[at]}`);
      }
      matrices[at] = NaN;
    }
    return matrices.length;
  };
  check(1);
  return () => check(Math.floor(reference.length / SAMPLES) | 1);
}

/** @param sides - By name, what makes a side from the moves and their right matrices. */
function contenders(count, sides) {
  const moves = createMoves(count);
  const reference = thinInstances(moves)();
  return Object.fromEntries(
    Object.entries(sides).map(([name, make]) => [name, checked(make(moves, reference), reference)]),
  );
}

const measure = (sides) => race(contenders(POSES, sides), { rounds: 101, operations: POSES });
const simd = (moves) => columns(moves, { simd: true });
const scalar = (moves) => columns(moves, { simd: false });

const versusBabylon = (id, atLeast, tickstream) => ({
  id,
  target: { atLeast },
  async measure() {
    const costs = await measure({ tickstream, Babylon: thinInstances });
    return { figure: costs.Babylon / costs.tickstream, costs, unit };
  },
});

const growthOf = (id, side) =>
  growth({
    id,
    size: POSES,
    items: 'poses',
    unit,
    ours: (count) => contenders(count, { side }).side,
    expected: (count) => count * 16,
  });

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  versusBabylon('crowd.vsThinInstances', 10, simd),
  versusBabylon('crowd.scalarVsThinInstances', 2.8, scalar),
  {
    id: 'crowd.overMemcpy',
    target: { atMost: 1.8 },
    async measure() {
      const costs = await measure({ tickstream: simd, copy: (_, matrices) => memcpy(matrices) });
      return { figure: costs.tickstream / costs.copy, costs, unit };
    },
  },
  growthOf('crowd.growth', simd),
  growthOf('crowd.scalarGrowth', scalar),
];
