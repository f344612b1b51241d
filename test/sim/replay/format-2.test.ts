// The files are never made again. If they stop playing, so have the files that players saved.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import {
  defineSimulation,
  formatReplay,
  parseReplay,
  playReplay,
  ReplayError,
  SaveError,
  verifyReplay,
} from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { record, startLoop } from '../../support/loops';
import { frozenShop } from '../fixtures/frozen-shop';
import play from './format-2.fixture';
import { counter, recordInputs } from './replay-rig';
import { recordShop } from './shop-match';

const read = (name: string) =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const [text, save] = [read('format-2.jsonl'), read('save-2.txt')];
const outcome = {
  verdict: { ticks: 130, checked: 4, checksum: 947151676 },
  resumed: { ticks: 45, checked: 2, checksum: 726332854 },
  shop: {
    price: 2,
    coins: [13, 13],
    names: ['Zoë! (server)', ''],
    awayTicks: [0, 0],
    log: ['0: <café 🐍>', '1 buys hat ', '0 buys boots '],
    x: [0, 0],
  },
};

it('keeps the format 2 replay and save as they were written', () => {
  expect([text, save].map((file) => createHash('sha256').update(file).digest('hex'))).toEqual([
    '121c32057b91a82b307642cdad00ed44230bb77a6022709c2de6cf890d43c305',
    'eeeb047de1be10e7e241be713f2af53968c0d3f3d3857f3f7a414b4eca2ebfd6',
  ]);
});

it('plays them in Node, and still writes that replay', () => {
  expect(play([text, save])).toEqual(outcome);
  expect(formatReplay(recordShop(130).replay)).toBe(text);
  expect(formatReplay(parseReplay(frozenShop, text))).toBe(text);
});

const sortKeys = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const eachLine = (rewrite: (value: unknown) => string) => (file: string) =>
  file.replace(/^.+$/gm, (line) => rewrite(JSON.parse(line)));

it.each<[string, (file: string) => string]>([
  ['a byte-order mark and CRLF', (file) => `\uFEFF${file.replaceAll('\n', '\r\n')}`],
  ['decomposed accents', (file) => file.normalize('NFD')],
  ['sorted keys and no escapes', eachLine((value) => JSON.stringify(value, sortKeys))],
  ['spaces', eachLine((value) => JSON.stringify(value, null, 1).replaceAll('\n', ''))],
])('plays them the same with %s', (_, rewrite) => {
  expect(play([rewrite(text), rewrite(save)])).toEqual(outcome);
});

describeInBrowser('the format 2 files in Chromium', () => {
  it('play with the recorded checksums', async () => {
    const fixture = new URL('format-2.fixture.ts', import.meta.url);
    expect(await evaluateInChromium(fixture, [text, save])).toEqual(outcome);
  });
});

it('seeks to the states that the match had', () => {
  const { states } = recordShop(130);
  const { loop } = startLoop({ hz: 60 });
  const playback = playReplay(frozenShop, parseReplay(frozenShop, text), { loop });
  const seen = record(playback.state$);
  const ticks = [130, 2, 75, 0, 1, 62, 38, 130];
  for (const tick of ticks) playback.seek(tick);
  loop.dispose();
  expect(seen.pluck('current')).toEqual(ticks.map((tick) => states[tick]));
  expect(states[130]).toMatchObject({
    awayTicks: [0, 40],
    names: ['Al! (server)', 'Zoë! (client)'],
  });
});

it("is written for an absence only if the game's rules ask about it", () => {
  const formatOf = (game: typeof counter) => {
    const replay = recordInputs(game, [[{ bytes: Uint8Array.of(1), isAway: true }, undefined]]);
    const written = formatReplay(replay);
    expect(verifyReplay(game, parseReplay(game, written)).mismatch).toBeUndefined();
    return JSON.parse(written.split('\n')[0]!).format;
  };
  const asking = defineSimulation({ ...counter, step: (_, seats) => Number(seats[0]!.connected) });
  expect([formatOf(counter), formatOf(asking)]).toEqual([1, 2]);
});

describe('a format 2 file', () => {
  const lines = text.trimEnd().split('\n');

  it('that is cut off anywhere reads up to its last whole tick', () => {
    for (let end = lines[0]!.length; end < 800; end++) {
      const start = text.slice(0, end);
      const last = [...start.matchAll(/^\{"tick":(\d+),"ticks":(\d+).*\}$/gm)].at(-1);
      const ticks = last ? Number(last[1]) + Number(last[2]) - 1 : 0;
      expect(parseReplay(frozenShop, start)).toMatchObject({ ticks, whole: false });
    }
  });

  it('is refused if any line is lost, doubled or swapped with the next', () => {
    for (let at = 0; at < lines.length - 1; at++) {
      const [line, next] = [lines[at]!, lines[at + 1]!];
      for (const middle of [[next], [line, line, next], [next, line]]) {
        const damaged = [...lines.slice(0, at), ...middle, ...lines.slice(at + 2)].join('\n');
        expect(() => parseReplay(frozenShop, damaged), `line ${at + 1}`).toThrow(ReplayError);
      }
    }
  });

  it.each([
    ['"format":2', '"format":1', 'line 3: the field "entry" does not belong here'],
    ['["price",4]', '["price"]', 'line 1: settings is damaged'],
    [
      '"profileFrom":"server"',
      '"profileFrom":"me"',
      'line 3: profileFrom must be "server" or "client"',
    ],
    [
      '"seat":0,"profileFrom"',
      '"seat":1,"profileFrom"',
      'line 4: seat 1 has an entry but no input',
    ],
    ['"seat":null', '"seat":0', 'line 5: only the server can send "grant"'],
    ['"grant"', '"steal"', 'line 5: the game has no command "steal"'],
    [',"data":1', '', 'line 5: the field "data" is missing'],
    ['"data":1', `"data":${'['.repeat(30_000)}${']'.repeat(30_000)}`, 'line 5: data is '],
    ['"ticks":1,', '"ticks":2,', 'line 4: ticks must be a whole number from 1 to 1'],
    ['"away":[1]', '"away":[2]', 'each of away must be a seat that has an input, got 2'],
    ['7.25', 'null', 'lags[0][3] must be a finite number'],
  ])('is refused with the cause if %s is damaged', (from, to, message) => {
    expect(() => parseReplay(frozenShop, text.replace(from, to))).toThrow(message);
  });

  it("shows a change in a command's data as a mismatch", () => {
    const changed = parseReplay(frozenShop, text.replace('"data":1', '"data":2'));
    expect(verifyReplay(frozenShop, changed).mismatch?.tick).toBe(60);
  });
});

it('refuses a format 2 save whose settings or format were changed', () => {
  for (const fields of [{ settings: '5' }, { settings: undefined }, { format: 1 }]) {
    const changed = JSON.stringify({ ...JSON.parse(save), ...fields });
    expect(() => play([text, changed])).toThrow(SaveError);
  }
});
