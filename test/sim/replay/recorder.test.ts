import { field, formatReplay, inputLayout, parseReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { Recorder } from '../../../src/sim/replay/recorder';
import { requireSimulation } from '../../../src/sim/definition';
import { counter } from './replay-rig';

const checksum = () => 2 ** 32 - 1;

// The limits are the real ones, and take seconds to reach on a busy machine.
describe('the recorder', () => {
  it('stops at a million ticks, until the match is rewound to there', () => {
    const recorder = new Recorder(requireSimulation('test', counter), 0, 0);
    const input = [undefined, undefined];
    const add = (count: number) => {
      for (let i = 0; i < count; i++) recorder.add(input, checksum);
    };
    const expectReplay = (ticks: number, whole: boolean) => {
      const replay = recorder.replay(checksum);
      expect([replay.ticks, replay.whole]).toEqual([ticks, whole]);
      // The state of a later tick is no checksum for the last one kept.
      expect(replay.checkpoints.at(-1)!.tick).toBe(whole ? ticks : 999_960);
    };

    add(1e6);
    expectReplay(1e6, true);
    add(100);
    expectReplay(1e6, false);
    expect(parseReplay(counter, formatReplay(recorder.replay(checksum))).ticks).toBe(1e6);
    recorder.truncate(1e6 + 1);
    expectReplay(1e6, false);
    recorder.truncate(1e6 - 5);
    add(2);
    expectReplay(1e6 - 3, true);
  });

  it('stops before its file is too long, and gets back the room of what is rewound', () => {
    const fields = Array.from({ length: 32 }, (_, i) => [`f${i}`, field.angle()] as const);
    const input = inputLayout(Object.fromEntries(fields));
    const game = requireSimulation('test', { ...counter, seats: 64, input, step: () => 0 });
    const seat = { bytes: new Uint8Array(64), lag: { from: 1e6, to: 1e6, alpha: 1e-6 / 0.3 } };
    const [full, empty] = [Array(64).fill(seat), Array(64).fill(undefined)];
    const recorder = new Recorder(game, 0, 0);
    const play = (from: number) => {
      // The short lines would still fit after the first long one that does not.
      for (let i = from; i < 6000; i++) recorder.add(i % 2 ? full : empty, checksum);
      return recorder.replay(checksum);
    };

    const { ticks, whole } = play(0);
    expect(whole).toBe(false);
    const text = `\ufeff${formatReplay(recorder.replay()).replaceAll('\n', '\r\n')}`;
    expect(text.length).toBeGreaterThan(31e6);
    expect(parseReplay(game, text).ticks).toBe(ticks);

    recorder.truncate(ticks + 1);
    expect(recorder.replay().whole).toBe(false);
    recorder.truncate(ticks - 10);
    expect(recorder.replay().whole).toBe(true);
    expect(play(ticks - 10).ticks).toBe(ticks);
  });

  it('refuses a game whose id no file can hold', () => {
    const game = requireSimulation('test', { ...counter, id: 'x'.repeat(65_536) });
    expect(() => new Recorder(game, 0, 0)).toThrow('with game.id, must be at most 65536');
  });
});
