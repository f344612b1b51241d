import { filter, NEVER, take } from 'rxjs';
import * as R from 'tickstream/rules';
import {
  defineSimulation,
  formatReplay,
  playReplay,
  SaveError,
  type Simulation,
  verifyReplay,
} from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { checksumOfSave, MAX_SAVE_CHARACTERS } from '../../../src/sim/saves/format';
import { record, startLoop } from '../../support/loops';
import { createFlock, idle, input, jumping, race } from '../games';
import { busy, duel, startMatch } from './rig';

const basics = { id: 'test', version: 1, hz: 100, seats: 1, input };

const hooked = defineSimulation({
  ...basics,
  create: () => new Map<number, number>(),
  step: (rolls, _, { tick, random }) => rolls.set(tick % 5, random.float()),
  save: (rolls) => ({ keys: Uint8Array.from(rolls.keys()), values: [...rolls.values()] }),
  load: ({ keys, values }) => new Map(values.map((value, i) => [keys[i]!, value])),
});

function saveOf(game: Simulation<unknown, typeof idle>, ticks = 25, options = {}) {
  const { match, play } = startMatch(game, options);
  play(ticks, busy);
  return match.save();
}

describe('a saved match', () => {
  it.each<[string, Simulation<unknown, typeof idle>]>([
    ['pipelines', duel],
    ['a step', race],
    ['tables', createFlock()],
    ['hooks', hooked],
  ])('goes on alike in another match, from any tick, with %s', (_, game) => {
    const first = startMatch(game, { seed: 7 });
    const saves = [first.match.save()];
    for (let i = 0; i < 60; i++) {
      first.play(1, busy);
      saves.push(first.match.save());
    }
    const second = startMatch(game, { seed: 8 });
    for (let tick = 0; tick <= 40; tick++) {
      second.match.load(saves[tick]!);
      expect(second.latest().tick).toBe(tick);
      expect(second.match.save()).toBe(saves[tick]);
      second.play(20, busy);
      expect(second.match.save()).toBe(saves[tick + 20]);
    }
  });

  it('keeps every kind of plain data, and the order of keys', () => {
    const create = () => ({
      z: [Infinity, -Infinity, 1e-320, 0.1 + 0.2, null, [[]]],
      a: undefined,
      fields: { special: 'NaN' },
      text: 'é\r\n\u2028\ud800"\0',
      odd: JSON.parse('{"__proto__":1,"7":2}') as object,
      arrays: [Float32Array.of(NaN, -0), BigInt64Array.of(-1n), new Uint8Array(20_000).fill(200)],
    });
    const step = (state: object) => state;
    const text = saveOf(defineSimulation({ ...basics, create, step }), 1);
    const { match, latest } = startMatch(defineSimulation({ ...basics, create: () => ({}), step }));
    match.load(text.normalize('NFD'));
    expect(latest().current).toStrictEqual(create());
    expect(Object.keys(latest().current)).toEqual(Object.keys(create()));
  });

  it('can be saved after the rules threw, as of the tick before', () => {
    const step = (state: { n: number }) => {
      if (++state.n === 4) throw new Error('broken');
      return state;
    };
    const game = defineSimulation({ ...basics, create: () => ({ n: 0 }), step });
    const { match, play, states } = startMatch(game);
    play(5, busy);
    expect(states.error).toBeDefined();
    expect(match.save()).toBe(saveOf(game, 3));
    expect(() => match.load(match.save())).toThrow('match.load: the match has ended');
  });

  it('names a part of what the save hook gave that is not plain data', () => {
    const { match } = startMatch({ ...hooked, save: (rolls) => ({ rolls }) });
    expect(() => match.save()).toThrow(/^match\.save: state\.rolls .*Map/);
  });

  it.each<[string, (text: string) => string]>([
    ['a byte-order mark', (text) => `\uFEFF${text}\n`],
    [
      'indents and CRLF',
      (text) => JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n'),
    ],
    ['a note', (text) => JSON.stringify({ note: 'Before the boss', ...JSON.parse(text) })],
    [
      'sorted keys',
      (text) =>
        JSON.stringify(JSON.parse(text), (_, value) =>
          value?.constructor === Object
            ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
            : value,
        ),
    ],
  ])('reads the same with %s', (_, rewrite) => {
    const text = saveOf(duel, 25, { record: true });
    const { match } = startMatch(duel, { record: true });
    match.load(rewrite(text));
    expect(match.save()).toBe(text);
  });
});

describe('a load', () => {
  it('starts a new history, and reports no event', () => {
    const { match, play, latest } = startMatch(duel);
    play(40, busy);
    const [events, loads] = [record(match.event$), record(match.load$)];
    match.load(saveOf(duel, 20));
    match.load(saveOf(duel, 25));
    expect(latest().previous).toBe(latest().current);
    play(8, busy);
    match.rewind(100);
    expect(latest().tick).toBe(25);
    expect(match.save()).toBe(saveOf(duel, 25));
    expect(events.values.map(({ status, event }) => `${status} ${event.key}`)).toEqual([
      'predicted 4',
      'confirmed 4',
      'cancelled 4',
    ]);
    expect(loads.values.map(({ tick, current }) => [tick, current.waves])).toEqual([
      [20, 2],
      [25, 3],
    ]);
  });

  it('keeps a player in mid-dash who has given no input yet', () => {
    const first = startMatch(duel);
    first.play(4, () => jumping);
    const second = startMatch(duel);
    second.match.load(first.match.save());
    first.play(20, () => idle);
    second.tick(20);
    expect(second.latest().current).toMatchObject({ x: [14, 0], leaves: 0 });
    expect(second.match.save()).toBe(first.match.save());

    record(second.match.state$);
    second.play(1, () => idle);
    second.states.stop();
    const after = record(second.match.state$);
    second.tick();
    expect(after.values[0]!.current.leaves).toBe(1);
  });

  it('replaces the next step when it is called in a tick, and refuses a bad text there too', () => {
    const text = saveOf(duel, 25);
    const { loop, match, play, states } = startMatch(duel);
    const seen: unknown[] = [];
    match.event$
      .pipe(
        filter(({ status }) => status === 'confirmed'),
        take(1),
      )
      .subscribe(() => {
        try {
          match.load(text.slice(0, -1));
        } catch (error) {
          seen.push(error);
        }
        match.rewind(2);
        match.load(text);
        seen.push(match.save());
      });
    play(12, busy);
    expect(states.pluck('tick').slice(-4)).toEqual([9, 10, 25, 26]);
    expect(seen).toEqual([expect.any(SaveError), text]);

    loop
      .ticks({ phase: 'input' })
      .pipe(take(1))
      .subscribe(() => match.load(text));
    play(2, busy);
    expect(states.pluck('tick').slice(-3)).toEqual([26, 25, 26]);
  });

  it("continues the save's recording, from tick 0 and with the save's seed", () => {
    const first = startMatch(duel, { seed: 7, record: true });
    first.play(75, busy);
    const second = startMatch(duel, { record: true });
    second.play(130, () => idle);
    second.match.load(first.match.save());
    for (const { match, play } of [first, second]) {
      play(70, busy);
      match.rewind(5);
    }
    expect(formatReplay(second.match.replay())).toBe(formatReplay(first.match.replay()));
    expect(verifyReplay(duel, second.match.replay())).toEqual({
      ticks: 140,
      checked: 4,
      checksum: expect.any(Number),
    });
  });

  it('stops the recording, and keeps it, if the save has none', () => {
    const { match, play } = startMatch(duel, { record: true });
    play(70, busy);
    match.load(saveOf(duel, 25, { seed: 3 }));
    play(60, busy);
    match.rewind(30);
    expect(match.replay()).toMatchObject({ ticks: 70, whole: false });
    expect(verifyReplay(duel, match.replay()).mismatch).toBeUndefined();
    expect(JSON.parse(match.save()).replay).toBeNull();
  });
});

describe('match.load refuses', () => {
  /** Checks the error, and that the match goes on like one that was never given the text. */
  function expectRefusal(
    game: Simulation<unknown, typeof idle>,
    text: string,
    message: string | RegExp,
  ) {
    const { match, play, states } = startMatch(game, { record: true });
    play(12, busy);
    expect(() => match.load(text)).toThrow(SaveError);
    expect(() => match.load(text)).toThrow(message);
    expect(states.values).toHaveLength(12);
    match.rewind(2);
    play(20, busy);
    expect(match.save()).toBe(saveOf(game, 30, { record: true }));
  }

  /** Edits a save and gives it the right checksum, as a faulty tool might. */
  function edited(changes: object) {
    const fields = { ...JSON.parse(saveOf(duel, 25, { record: true })), ...changes };
    return JSON.stringify({ ...fields, checksum: checksumOfSave(fields) });
  }

  it.each<[string, () => string]>([
    ['the text is empty', () => ' \n'],
    ['it is cut off, damaged or not a save', () => saveOf(duel).slice(0, 400)],
    ['the text is not a save', () => '{"volume":3}'],
    ['the text is not a save', () => 'null'],
    ['the text is a replay', () => JSON.parse(saveOf(duel, 5, { record: true })).replay],
    ['the limit is 64000000', () => ' '.repeat(MAX_SAVE_CHARACTERS + 1)],
    ['format 3 needs a newer tickstream', () => edited({ format: 3 })],
    ['do not match its checksum', () => saveOf(duel).replace('"tick":25', '"tick":26')],
    [
      'nested too deeply',
      () => saveOf(duel).replace('"rolls",', `"rolls",${'['.repeat(1e5)}${']'.repeat(1e5)},0,`),
    ],
    ['the save is of the game "race", not "duel"', () => saveOf(race)],
    ['the save is of version 2 of "duel"', () => saveOf({ ...duel, version: 2 })],
    ['the save has 3 for seats', () => saveOf({ ...duel, seats: 3 })],
    ['only the game has pipelines', () => saveOf({ ...race, id: 'duel' })],
    ['its tick is -1', () => edited({ tick: -1 })],
    ['restoreRandom', () => edited({ random: [0, 0, 0, 0] })],
    ['which seats have a player', () => edited({ seated: [true] })],
    ['a part of its rules is missing', () => edited({ seated: [true, true] })],
    ['the key "Worker" cannot be read', () => edited({ state: { Worker: '' } })],
    ['does not lead to tick 24', () => edited({ tick: 24 })],
    ['the game has changed since the save', () => edited({ state: { fields: [] } })],
  ])('a text with "%s"', (message, text) => expectRefusal(duel, text(), message));

  it('what is not a string', () => {
    expect(() => startMatch(duel).match.load(null as never)).toThrow(
      'match.load: text must be a string from match.save(), got null',
    );
  });

  it('a change of any one character, unless it reads the same', () => {
    const text = saveOf(duel, 10, { record: true });
    const { match } = startMatch(duel, { record: true });
    match.load(text);
    for (let at = 0; at < text.length; at++) {
      const damaged = text.slice(0, at) + (text[at] === '1' ? '2' : '1') + text.slice(at + 1);
      try {
        match.load(damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(SaveError);
        continue;
      }
      expect(match.save()).toBe(text);
    }
  });

  it('rules that no longer fit the code, by the name of the system', () => {
    const changed = {
      ...duel,
      rules: (game) => game.ticks({ name: 'waves' }).pipe(R.pairwise()),
    } satisfies typeof duel;
    expectRefusal(changed, saveOf(duel), /do not fit the code of "waves" of rules: .*pairwise/);
    expectRefusal({ ...duel, seatRules: () => NEVER }, saveOf(duel), /code of .*seatRules\(0\)/);
  });

  it('a state that is stored in another way', () => {
    const plain = defineSimulation({ ...basics, id: 'flock', create: () => 0, step: (n) => n + 1 });
    expectRefusal(plain, saveOf(createFlock()), 'the save has plain data with 1 table, and the');
    expectRefusal(plain, saveOf({ ...hooked, id: 'flock' }), 'a state from save and load hooks');
  });

  it("a state that the game's own hooks refuse", () => {
    const other = saveOf({ ...hooked, save: () => ({ keys: [9], values: [1] }) });
    const entities = (rolls: Map<number, number>) => {
      if (rolls.has(9)) throw new Error('no such key');
      return [];
    };
    expectRefusal({ ...hooked, entities }, other, 'no such key');
    expectRefusal(hooked, saveOf({ ...hooked, save: () => ({}) }), 'the game has changed');
  });
});

describe('a game with pipelines', () => {
  it('rewinds into a dash, and plays on as it did', () => {
    const { match, play } = startMatch(duel);
    play(50, busy);
    const text = match.save();
    match.rewind(43);
    expect(match.save()).toBe(saveOf(duel, 7));
    play(43, busy);
    expect(match.save()).toBe(text);
  });

  it('seeks both ways in its replay', () => {
    const { match, play, states } = startMatch(duel, { seed: 5, record: true });
    play(200, busy);
    const { loop, tick } = startLoop({ hz: duel.hz });
    const playback = playReplay(duel, match.replay(), { loop });
    const [played, mismatches] = [record(playback.state$), record(playback.mismatch$)];
    for (const target of [100, 37, 170, 0, 64, 190]) {
      playback.seek(target);
      tick(10);
      expect(played.values.at(-1)).toEqual(states.values[target + 9]);
    }
    expect(mismatches.values).toEqual([]);
    loop.dispose();
  });
});
