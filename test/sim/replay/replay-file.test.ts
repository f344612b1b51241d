import fc from 'fast-check';
import { formatReplay, parseReplay, ReplayError, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { frozenGame } from '../fixtures/frozen-game';
import { counter, counting, recordInputs, skirmish, strayingAt } from './replay-rig';

const HEADER =
  '{"replay":"tickstream","format":1,"id":"counter","version":2,"hz":100,"seats":2,"inputBytes":1,"seed":7,"checksumEvery":60}';
const LINES = [
  HEADER,
  '{"tick":0,"checksum":10}',
  '{"tick":1,"ticks":59,"inputs":["0a",null]}',
  '{"tick":60,"ticks":1,"inputs":["01","02"],"lags":[null,[55,58,0.25]]}',
  '{"tick":60,"checksum":4294967295}',
  '{"tick":61,"ticks":5,"inputs":[null,null]}',
  '{"end":65,"checksum":0}',
];
const join = (lines: string[]) => `${lines.join('\n')}\n`;
const TEXT = join(LINES);

function refusal(text: string) {
  try {
    parseReplay(counter, text);
  } catch (error) {
    if (error instanceof ReplayError) return error;
    throw error;
  }
  throw new Error(`It was not refused:\n${text}`);
}

describe('formatReplay', () => {
  it('writes a line for each stretch of like inputs, and a checksum every 60 ticks', () => {
    expect(formatReplay(counting(70)).replaceAll(/("checksum"):\d+/g, '$1:0')).toBe(
      join([
        HEADER.replace('"seed":7', '"seed":0'),
        '{"tick":0,"checksum":0}',
        '{"tick":1,"ticks":60,"inputs":["01",null]}',
        '{"tick":60,"checksum":0}',
        '{"tick":61,"ticks":10,"inputs":["01",null]}',
        '{"end":70,"checksum":0}',
      ]),
    );
  });

  it('writes what parseReplay reads back, for any match', () => {
    const lengths = fc.oneof(fc.constantFrom(0, 1, 59, 60, 61, 120), fc.nat(150));
    const check = (seed: number, ticks: number) => {
      const replay = recordInputs(frozenGame, skirmish(seed, ticks), seed);
      const read = parseReplay(frozenGame, formatReplay(replay));
      expect(read).toEqual(replay);
      expect(verifyReplay(frozenGame, read).mismatch).toBeUndefined();
    };
    fc.assert(fc.property(fc.maxSafeNat(), lengths, check), { seed: 1, numRuns: 12 });
  });

  it("keeps a game's id, whatever is in it", () => {
    const game = { ...counter, id: 'a\r\n"}\u2028\ufeff\ud800 é' };
    const bytes = new TextEncoder().encode(formatReplay(recordInputs(game, [])));
    expect(parseReplay(game, new TextDecoder().decode(bytes)).gameId).toBe(game.id);
  });

  it('refuses what only looks like a replay', () => {
    expect(() => formatReplay(structuredClone(counting(1)))).toThrow(
      "formatReplay: replay must be one from parseReplay or a match's replay(), got an object",
    );
  });
});

describe('parseReplay', () => {
  it('quotes only the start of a file that is passed in place of the game', () => {
    const parse = () => parseReplay('x'.repeat(100_000) as never, '');
    expect(parse).toThrow(`parseReplay: game must be an object, got "${'x'.repeat(200)}"…`);
  });

  it('reads a file', () => {
    const replay = parseReplay(counter, TEXT);
    expect(replay).toMatchObject({
      gameId: 'counter',
      gameVersion: 2,
      seed: 7,
      ticks: 65,
      whole: true,
    });
    expect(formatReplay(replay)).toBe(TEXT);
  });

  it.each([
    ['a byte-order mark', `\ufeff${TEXT}`],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['lone CRs', TEXT.replaceAll('\n', '\r')],
    ['blank lines', `\n \n${TEXT.replaceAll('\n', '\n\t\n\n')}`],
    ['spaces round lines', TEXT.replaceAll('\n', ' \t\n  ')],
    ['no final newline', TEXT.trimEnd()],
    ['spaces in lines', TEXT.replaceAll(/[:,]/g, '$& ')],
    ['capital hex digits', TEXT.replace('0a', '0A')],
    ['fields in another order', TEXT.replace('"end":65,"checksum":0', '"checksum":0,"end":65')],
    ['notes in the header', TEXT.replace('{', '{"players":{"0":"Ada"},')],
  ])('reads the same with %s', (_, text) => {
    expect(formatReplay(parseReplay(counter, text))).toBe(TEXT);
  });

  it('takes checksums at any interval, and an end without one', () => {
    const text = join([
      HEADER.replace(':60', ':2'),
      '{"tick":0,"checksum":1}',
      '{"tick":1,"ticks":2,"inputs":[null,null]}',
      '{"tick":2,"checksum":1}',
      '{"tick":3,"ticks":1,"inputs":[null,null]}',
      '{"end":3}',
    ]);
    expect(formatReplay(parseReplay(counter, text))).toBe(text);
  });

  it.each(['\n', '\r\n'])('reads a file of %j cut at any byte up to its last whole line', (eol) => {
    const text = TEXT.replaceAll('\n', eol);
    for (let length = HEADER.length; length < text.trimEnd().length; length++) {
      const cut = text.slice(0, length);
      const whole = cut.split('}').length - 1;
      // An editor may have ended the last line.
      for (const replay of [parseReplay(counter, cut), parseReplay(counter, cut + eol)]) {
        expect(replay).toMatchObject({ whole: false, ticks: [0, 0, 0, 59, 60, 60, 65][whole] });
        expect(formatReplay(replay)).toBe(join(LINES.slice(0, whole)));
      }
    }
  });

  it('gives, for any cut of any match, a replay that plays as the match did', () => {
    const check = (seed: number, place: number) => {
      const inputs = skirmish(seed, 70);
      const text = formatReplay(recordInputs(frozenGame, inputs));
      const start = text.indexOf('\n');
      const cut = text.slice(0, start + (place % (text.length - 1 - start)));
      const replay = parseReplay(frozenGame, cut);
      const { checksum } = recordInputs(frozenGame, inputs.slice(0, replay.ticks)).checkpoints.at(
        -1,
      )!;
      expect(replay.whole).toBe(false);
      expect(verifyReplay(frozenGame, replay).checksum).toBe(checksum);
    };
    fc.assert(fc.property(fc.nat(), fc.nat(), check), { seed: 2, numRuns: 12 });
  });

  it('refuses a file cut in its header', () => {
    for (let i = 0; i < HEADER.length; i++) expect(refusal(HEADER.slice(0, i)).line).toBe(1);
  });

  it('notices any line that is missing, doubled or moved', () => {
    LINES.forEach((line, i) => {
      const [before, after] = [LINES.slice(0, i), LINES.slice(i + 1)];
      expect(refusal(join([...before, line, line, ...after])).line).toBe(i + 2);
      if (after.length) expect(refusal(join([...before, ...after])).line).toBe(i + 1);
      for (let to = 1; to <= after.length; to++) {
        const moved = [...before, ...after.slice(0, to), line, ...after.slice(to)];
        expect(refusal(join(moved)).line).toBe(i + 1);
      }
    });
  });

  it.each([
    [TEXT, ' \n', 1, 'the file is empty'],
    [TEXT, '<!doctype html>', 1, "expected a replay's header, but this is not valid JSON"],
    ['tickstream', 'other', 1, 'of a header must be "tickstream", got "other"'],
    ['"format":1,"id"', '"format":3,"game"', 1, 'format 3 needs a newer tickstream'],
    ['"format":1', '"format":"1"', 1, 'format must be a whole number from 1 up, got "1"'],
    ['counter', 'chess', 1, 'the replay is of the game "chess", not "counter"'],
    ['"version":2', '"version":1', 1, 'of version 1 of "counter", and this is version 2'],
    ['"hz":100', '"hz":60', 1, 'the replay has 60 for hz, and the game has 100'],
    ['"seats":2', '"seats":3', 1, 'the replay has 3 for seats, and the game has 2'],
    ['"inputBytes":1', '"inputBytes":2', 1, 'the replay has 2 for inputBytes'],
    ['"seed":7', '"seed":1e16', 1, 'seed must be a whole number from 0 up'],
    ['Every":60', 'Every":0', 1, 'checksumEvery must be a whole number from 1 up, got 0'],
    [LINES[2]!, '{"tick":1,"ti', 3, 'this is not valid JSON'],
    [LINES[2]!, 'null', 3, 'this is null, not a JSON object'],
    [LINES[6]!, 'the end', 7, 'this is not valid JSON'],
    ['"ticks":59', '"ticks":61', 3, 'ticks must be a whole number from 1 to 60, got 61'],
    ['"ticks":59', '"ticks":58', 4, 'expected the inputs of tick 59, found the inputs of tick 60'],
    ['"0a",null', '"0a"', 3, 'inputs.length must be 2, got 1'],
    ['"0a"', '"0g"', 3, 'inputs[0] must be 2 hex digits in a string, or null, got "0g"'],
    ['"0a"', '10', 3, 'inputs[0] must be 2 hex digits in a string, or null, got 10'],
    ['"0a"', '"0d"', 3, 'the input of seat 0 has 13 for by, which ends at 12'],
    ['"0a"', '"1a"', 3, 'the input of seat 0 has bits past its end'],
    ['"lags"', '"lagz"', 4, 'the field "lagz" does not belong here'],
    ['0.25', '1e999', 4, 'lags[1][2] must be a finite number, got Infinity'],
    ['55,', '5.5,', 4, 'lags[1][0] must be a whole number, got 5.5'],
    ['58,', 'null,', 4, 'lags[1][1] must be a whole number, got null'],
    ['58,', '', 4, 'lags[1].length must be 3, got 2'],
    ['"02"', 'null', 4, 'seat 1 has a lag but no input'],
    ['4294967295', '4294967296', 5, 'checksum must be a whole number from 0 to 4294967295'],
    [`${LINES[4]}\n`, '', 5, 'expected the checksum of tick 60, found the inputs of tick 61'],
    [LINES[6]!, `${LINES[6]}\n{"ti`, 8, 'there is more after the end line'],
  ])('refuses damage %#, with the line and the cause', (from, to, line, cause) => {
    const error = refusal(TEXT.replace(from, to));
    expect(error).toMatchObject({ name: 'ReplayError', line });
    expect(error.message).toContain(`parseReplay: line ${line}: `);
    expect(error.message).toContain(cause);
  });

  it.each(['\n', '\r\n', '\r'])('counts lines of %j as an editor does', (eol) => {
    expect(refusal(['\ufeff', HEADER, '', ' ', '[]'].join(eol)).line).toBe(5);
  });

  it('keeps a long value out of its message', () => {
    expect(refusal(TEXT.replace('0a', 'x'.repeat(9999))).message.length).toBeLessThan(300);
  });

  it('gives a ReplayError or a replay that plays, for any mutation', () => {
    const scrap = fc.oneof(
      fc.constantFrom(
        '',
        '\n',
        '-',
        '0',
        '9',
        '1e99',
        '.5',
        'null',
        '[]',
        '{}',
        '"',
        '"__proto__"',
      ),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    // Whole tokens are replaced, so that many mutants are still JSON.
    const tokens = TEXT.match(/"\w+"|\w+|[^]/g)!;
    const place = fc.noBias(fc.nat(tokens.length - 1));
    const edit = fc.tuple(place, fc.oneof(scrap, fc.constantFrom(...tokens)));
    let accepted = 0;
    const check = (edits: [number, string][]) => {
      const text = Object.assign([...tokens], Object.fromEntries(edits)).join('');
      let replay;
      try {
        replay = parseReplay(counter, text);
      } catch (error) {
        return error instanceof ReplayError;
      }
      accepted++;
      expect(parseReplay(counter, formatReplay(replay))).toEqual(replay);
      return verifyReplay(counter, replay).ticks === replay.ticks;
    };
    const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
    fc.assert(fc.property(edits, check), { seed: 3, numRuns: 2000 });
    expect(accepted).toBeGreaterThan(20);
  });

  it('takes a million ticks and no more', () => {
    const file = (ticks: number) =>
      join([HEADER.replace(':60', ':9e15'), LINES[1]!, LINES[2]!.replace('59', `${ticks}`)]);
    expect(parseReplay(counter, file(1e6)).ticks).toBe(1e6);
    expect(refusal(file(1e6 + 1)).message).toContain(
      'line 3: the replay passes the limit of 1000000',
    );
  });

  it('takes 32 million characters and no more', () => {
    expect(parseReplay(counter, TEXT.padEnd(32e6, '\n')).whole).toBe(true);
    expect(refusal(TEXT.padEnd(32e6 + 1)).message).toContain('the limit is 32000000');
  });

  it('takes lines of 65,536 characters and no more', () => {
    const file = (length: number) =>
      TEXT.replace(HEADER, `${HEADER.slice(0, -1).padEnd(length - 1)}} `);
    expect(parseReplay(counter, file(65_536)).whole).toBe(true);
    expect(refusal(file(65_537)).message).toContain('line 1: the line has 65537 characters');
  });

  it('asks for text', () => {
    expect(() => parseReplay(counter, new Uint8Array(1) as never)).toThrow(
      "parseReplay: text must be a file's text, as a string, got an object",
    );
  });
});

describe('verifyReplay', () => {
  const replay = counting(130);
  const [, , at120, at130] = replay.checkpoints.map(({ checksum }) => checksum);

  it('compares every checksum', () => {
    expect(verifyReplay(counter, replay)).toStrictEqual({
      ticks: 130,
      checked: 4,
      checksum: at130,
    });
  });

  it('reports the first that differs, and plays on', () => {
    const found = verifyReplay(strayingAt(61), counting(120)).checksum;
    const verdict = verifyReplay(strayingAt(61), replay);
    expect(verdict).toMatchObject({ ticks: 130, checked: 3 });
    expect(verdict.mismatch).toEqual({ tick: 120, recorded: at120, found });
    expect(verdict.checksum).not.toBe(at130);
  });

  it('checks the first state and the last', () => {
    expect(verifyReplay({ ...counter, create: () => 1 }, replay).mismatch?.tick).toBe(0);
    expect(verifyReplay(strayingAt(130), replay).mismatch?.tick).toBe(130);
  });

  it('frees the state, also when the rules throw', () => {
    const freed: number[] = [];
    const game = { ...counter, dispose: (sum: number) => freed.push(sum) };
    verifyReplay(game, replay);
    expect(() => verifyReplay({ ...game, step: () => expect.fail('broken') }, replay)).toThrow(
      'broken',
    );
    expect(freed).toEqual([130, 0]);
  });

  it('refuses a replay of another version', () => {
    expect(() => verifyReplay({ ...counter, version: 3 }, replay)).toThrow(
      'verifyReplay: the replay is of version 2 of "counter", and this is version 3',
    );
  });
});
