// The state that a user writes first: a list of nested objects, all of which move.
import rfdc from 'rfdc';
import { createLoop } from 'tickstream';
import { createRunner, field, inputLayout, simulate } from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { distinct } from './distinct.mjs';
import { randomIntegers } from './random.mjs';

/** Ticks in a round. The entities go out for half of them and come back, so all rounds end alike. */
export const TICKS = 120;
/** How many saves are kept unless a contender says otherwise: enough to roll back 8 ticks. */
const KEPT_SAVES = 9;

function createState(count) {
  const numbers = randomIntegers(6 * count, 4096);
  // Sums of these halves and eighths are exact.
  const vector = (scale) => ({
    x: (numbers.pop() + 0.5) * scale,
    y: (numbers.pop() + 0.5) * scale,
    z: (numbers.pop() + 0.5) * scale,
  });
  const entities = Array.from({ length: count }, (_, id) => ({
    id,
    kind: id % 3 ? 'orc' : 'troll',
    position: vector(1),
    velocity: vector(1 / 1024),
    health: 100,
    weapon: { name: 'axe', ammo: id % 30, cooldown: 0 },
  }));
  return { tick: 0, entities };
}

/** Each contender has its own copy of the rules, so that the JIT tunes it to that one's objects. */
const createStep = () =>
  distinct(
    `(state) => {
      const way = state.tick++ % TICKS < TICKS / 2 ? 1 : -1;
      for (const { position, velocity } of state.entities) {
        position.x += way * velocity.x;
        position.y += way * velocity.y;
        position.z += way * velocity.z;
      }
      return state;
    }`,
    { TICKS },
  );

const createGame = (count, step = createStep()) => ({
  id: 'plain',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ fire: field.held() }),
  create: () => createState(count),
  step,
});

const digest = ({ entities }) =>
  entities.reduce((sum, { position: { x, y, z } }) => sum + x + 2 * y + 3 * z, 0);

/** What a round gives: the oldest kept save, worked out with no saving. */
export function oldestSave(count) {
  const [state, step] = [createState(count), createStep()];
  for (let tick = 0; tick <= TICKS - KEPT_SAVES; tick++) step(state);
  return digest(state);
}

/** With `isRead` every state is also read, as by a game that draws each tick. */
export function ourSaves(count, { kept = KEPT_SAVES, isRead = false } = {}) {
  const runner = createRunner(createGame(count));
  const saves = [];
  return () => {
    for (let tick = 0; tick < TICKS; tick++) {
      runner.step();
      saves[tick % kept] = runner.save(saves[tick % kept]);
      if (isRead && !runner.state.entities.length) throw new Error('the entities are gone');
    }
    runner.load(saves[TICKS % kept]);
    const result = digest(runner.state);
    runner.load(saves[(TICKS - 1) % kept]);
    return result;
  };
}

export function rfdcSaves(count, { kept = KEPT_SAVES } = {}) {
  const [state, step, clone] = [createState(count), createStep(), rfdc()];
  const saves = [];
  return () => {
    for (let tick = 0; tick < TICKS; tick++) saves[tick % kept] = clone(step(state));
    return digest(saves[TICKS % kept]);
  };
}

/**
 * The bytes that `simulate` holds once its history is full, on the heap and in buffers. Every state is
 * read. Needs `--expose-gc`.
 *
 * @param hasChurn - Whether an entity also goes and another comes in each tick.
 */
export async function bytesHeld(count, hasChurn = false) {
  const move = createStep();
  const step = (state) => {
    if (hasChurn) state.entities.push({ ...state.entities.shift(), id: count + state.tick });
    return move(state);
  };
  const before = await memoryInUse();
  const clock = manualClock();
  const loop = createLoop({ hz: 60, clock });
  const match = simulate(createGame(count, step), { loop });
  const digests = [];
  match.state$.subscribe(({ tick, current }) => (digests[tick] = digest(current)));
  loop.start();
  while (digests.length <= 3 * TICKS) clock.advance(loop.step);
  const bytes = (await memoryInUse()) - before;

  const [tick, expected] = [digests.length - 101, digests.at(-101)];
  digests.length = tick;
  match.rewind(100);
  if (digests[tick] !== expected) throw new Error('the history does not hold the states');
  loop.dispose();
  return bytes;
}

async function memoryInUse() {
  // Buffers are freed some time after the collection that finds them dead.
  for (let i = 0; i < 3; i++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
