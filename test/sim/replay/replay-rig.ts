import { createRandom } from 'tickstream/math';
import { defineSimulation, field, inputLayout, type Simulation } from 'tickstream/sim';
import type { GameEvent } from '../../../src/sim/definition/game-event';
import { requireSimulation } from '../../../src/sim/definition';
import type { SeatInput, TickInput } from '../../../src/sim/input/tick-input';
import { Recorder } from '../../../src/sim/replay/recorder';
import { SimulationRunner } from '../../../src/sim/runner';
import { frozenGame } from '../fixtures/frozen-game';

/** Its state is the sum of its inputs, and it tells of every step but one of 0. */
export const counter = defineSimulation<number, { by: number }, { type: 'add'; key: number }>({
  id: 'counter',
  version: 2,
  hz: 100,
  seats: 2,
  input: inputLayout({ by: field.int(0, 12) }),
  create: () => 0,
  step(sum, seats, { tick, emit }) {
    const by = seats[0]!.input.by + seats[1]!.input.by;
    if (by) emit({ type: 'add', key: tick });
    return sum + by;
  },
});

/** `counter`, with a fault in one tick. */
export const strayingAt = (at: number): typeof counter => ({
  ...counter,
  step: (sum, seats, context) => counter.step(sum, seats, context) + Number(context.tick === at),
});

/** Records as a server does, lags and all. */
export function recordInputs<State, Input, Event extends GameEvent>(
  simulation: Simulation<State, Input, Event>,
  inputs: readonly TickInput[],
  seed = 0,
) {
  const game = requireSimulation('test', simulation);
  const runner = new SimulationRunner('test', game, seed);
  runner.keepsPastHitboxes = true;
  const recorder = new Recorder(game, seed, runner.checksum());
  for (const input of inputs) {
    runner.advance(input);
    recorder.add(runner.withoutUnusedFields(input), () => runner.checksum());
  }
  const replay = recorder.replay(() => runner.checksum());
  runner.dispose();
  return replay;
}

/** A replay of `counter` whose state is its tick. */
export function counting(ticks: number) {
  const input = [{ bytes: Uint8Array.of(1) }, undefined];
  return recordInputs(counter, Array<TickInput>(ticks).fill(input));
}

/** Players of the frozen game who come, go and fire with lag, each about once in `calm` ticks. */
export function skirmish(seed: number, ticks: number, calm = 6): TickInput[] {
  const random = createRandom(seed, 9);
  const oneIn = (count: number) => random.int(1, count) === 1;
  const act = (tick: number): SeatInput => {
    const fire = !oneIn(3);
    const bytes = frozenGame.input.pack({
      move: { x: random.int(-1, 1), y: random.int(-1, 1) },
      aim: random.float() * 7,
      throttle: random.float() * 2 - 1,
      gear: random.int(-1, 3),
      stance: (['stand', 'crouch', 'prône 🐍'] as const)[random.int(0, 2)]!,
      brake: oneIn(4),
      fire,
    });
    // Some reach past the hitboxes that are kept, and some extrapolate.
    const from = Math.max(tick - random.int(4, 60), 0);
    const lag = { from, to: from + random.int(1, 3), alpha: random.int(0, 120) / 100 };
    return fire && !oneIn(4) ? { bytes, lag } : { bytes };
  };
  const hold = ({ bytes }: SeatInput): SeatInput => {
    return { bytes: frozenGame.input.pack({ ...frozenGame.input.unpack(bytes), fire: false }) };
  };

  let last: TickInput = [undefined, undefined, undefined];
  return Array.from({ length: ticks }, (_, i) => {
    last = last.map((seat) => {
      if (!oneIn(calm)) return seat && hold(seat);
      return oneIn(8) ? undefined : act(i + 1);
    });
    return last;
  });
}
