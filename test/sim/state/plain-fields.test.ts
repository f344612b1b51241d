import { hashData } from 'tickstream/math';
import { createRunner, defineSimulation, syncTest } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { SimulationRunner, RunnerSnapshot } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';
import { input } from '../games';

const settingKey = (key: string | symbol, value: unknown) =>
  defineSimulation({
    id: 'flags',
    version: 1,
    hz: 60,
    seats: 1,
    input,
    create: () => ({ flags: { blue: 1 } as Record<string | symbol, unknown>, points: 0 }),
    step(state, _, { tick }) {
      if (tick === 1) state.flags[key] = value;
      state.points += Object.keys(state.flags).length;
      return state;
    },
  });

it('a peer that loads a state with an undefined field stays in step', () => {
  const game = requireSimulation('test', settingKey('red', undefined));
  const [host, guest] = [
    new SimulationRunner('test', game, 0),
    new SimulationRunner('test', game, 0),
  ];
  host.step();
  const sent = decode(encode(host.store.toData(host.save().saved)));
  guest.load(new RunnerSnapshot(guest, host.meta, guest.store.fromData(sent)));
  host.step();
  guest.step();
  expect([guest.state.points, guest.checksum()]).toEqual([4, host.checksum()]);
});

it('a symbol key is refused with its path, unless it is not enumerable', () => {
  const game = settingKey(Symbol('red'), 1);
  const problem = 'state.flags has the key Symbol(red), which is not plain data. Use a string';
  const runner = createRunner(game);
  runner.step();
  expect(() => runner.checksum()).toThrow(problem);
  expect(() => runner.step()).toThrow(problem);
  expect(() => syncTest(game)).toThrow(`syncTest: at tick 1, ${problem}`);
  expect(hashData(Object.defineProperty({}, Symbol('brand'), { value: 1 }))).toBe(hashData({}));
});
