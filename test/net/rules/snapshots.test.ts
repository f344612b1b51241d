import { NetError } from 'tickstream/net';
import { createRunner, defineSimulation } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { readView, Viewpoint, wholeView } from '../../../src/net/snapshots';
import { decode, encode } from '../../../src/net/wire/codec';
import type { SimulationRunner } from '../../../src/sim/runner';
import { createDash } from './dash';

const dash = createDash();
const start = (game: typeof dash) => createRunner(game) as unknown as SimulationRunner;

describe("a snapshot's rules", () => {
  it('cross the wire bit for bit, from tick 0 on', () => {
    const [runner, peer] = [start(dash), start(dash)];
    for (let tick = 0; tick < 200; tick++) {
      const snapshot = runner.save();
      const read = readView(peer, tick, decode(encode(wholeView(runner, snapshot))));
      expect(read.rules).toEqual(snapshot.rules);
      peer.load(read);
      expect(peer.checksum()).toBe(runner.checksum());
      runner.step([{ dash: tick % 50 === 3, strike: tick % 70 === 9 }]);
    }
  });

  type Rules = Record<'timelines' | 'seats' | 'forecasts', unknown[]>;

  it.each<[string, boolean, (rules: Rules) => object]>([
    ['no timelines', false, () => ({ timelines: [] })],
    ['a timeline that is text', false, () => ({ timelines: ['game'] })],
    [
      'a child before its parent',
      false,
      ({ timelines }) => ({ timelines: [...timelines].reverse() }),
    ],
    ['no cells for the match', false, () => ({ rules: null })],
    ['no cells for a player', false, () => ({ seats: [null, null, null] })],
    ['cells that are cut short', false, () => ({ shared: ['shared', null, 3] })],
    ["another seat's cells", true, ({ seats }) => ({ seats: [...seats].reverse() })],
    ['no forecasts', true, () => ({ forecasts: null })],
    ['a negative factor', true, () => ({ forecasts: [null, [1, [[-1, 3]], 1]] })],
  ])('are refused with %s', (_, hasView, damage) => {
    const runner = start(hasView ? defineSimulation({ ...dash, view: (state) => state }) : dash);
    runner.step([{ dash: true, strike: true }]);
    const { data } = new Viewpoint(runner, 0, true).snapshot();
    const { rules } = data[3] as { rules: Rules };
    const read = (change: object) => () =>
      readView(runner, 1, [...data.slice(0, 3), { rules: { ...rules, ...change } }], 0);
    expect(read({})).not.toThrow();
    expect(read(damage(rules))).toThrow(NetError);
  });
});
