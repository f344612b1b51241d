// The files are never made again. If this recording stops playing, so have those that users keep.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { map, withLatestFrom } from 'rxjs';
import { traced } from 'tickstream/devtools';
import { simulate } from 'tickstream/sim';
import { playRecording } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { frozenShop } from '../../sim/fixtures/frozen-shop';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import play from './format-1.fixture';
import { startCounter } from './match-commands.fixture';
import { createJobs } from './page-words.fixture';

const fixture = new URL('format-1.fixture.ts', import.meta.url);
const read = (name: string) =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const text = read('recording-1.txt');
/** What the game emitted while it was being recorded. */
const results = read('recording-1-results.txt').trimEnd().split('\n');

it('keeps the format 1 recording as it was written, with every kind of word', () => {
  expect(createHash('sha256').update(text).digest('hex')).toBe(
    '3e92845a6978cba2206268195d1f929b3ed52ab4f6aee212687534ab23253859',
  );
  const kinds = new Set(text.split(/\s/).map(([kind]) => kind));
  expect(Array.from('dfFtsh@^iIexcvwprzk').filter((kind) => !kinds.has(kind))).toEqual([]);
});

it('plays it in Node', () => {
  expect(play(text)).toEqual(results);
});

it("plays a match's stored looks, rewinds and load", () => {
  const commands = read('match-commands-1.txt');
  expect(createHash('sha256').update(commands).digest('hex')).toBe(
    '4d95533eb17911ddc3f7bc806438ebdc47e31fe67d9ad8f557a147a0cd240a83',
  );
  expect(playRecording(commands, (loop) => startCounter(loop).count$)).toEqual([
    1, 2, 3, 4, 5, 6, 2, 6, 7, 4, 5, 2, 3, 4, 5, 6, 7, 3, 4,
  ]);
});

it("plays a match's stored commands", () => {
  const sends = read('match-sends-1.txt');
  expect(createHash('sha256').update(sends).digest('hex')).toBe(
    '2e372a4a70fdc0450669afd218e181c876d3135929fc386eb0dd3471dbaf5dbd',
  );
  const states = playRecording(sends, (loop) => {
    const match = simulate(frozenShop, {
      loop,
      seed: 3,
      settings: { price: 1 },
      profiles: ['Zoë'],
    });
    const log$ = match.state$.pipe(
      map(({ current }) => current.log.join()),
      traced(loop, 'log'),
    );
    return log$.pipe(withLatestFrom(match.state$, (_, { current }) => current));
  });
  expect(states.at(-1)).toMatchObject({ coins: [15, 13], log: ['0: <café 🐍>', '1 buys hat '] });
});

it("plays a page's subscriptions, held steps, stops and pauses inside the loop", () => {
  const page = read('page-words-1.txt');
  expect(createHash('sha256').update(page).digest('hex')).toBe(
    '4d5f835a25202abcc547d7943fd278290347b7a8e68541093543bbb44f4f7afd',
  );
  const kinds = new Set(page.split(/\s/).map(([kind]) => kind));
  expect(Array.from('uHoOPRZ').filter((kind) => !kinds.has(kind))).toEqual([]);
  expect(playRecording(page, (loop) => createJobs(loop).result$, { viewPauses: true })).toEqual(
    read('page-words-1-results.txt').trimEnd().split('\n'),
  );
});

describeInBrowser('the format 1 recording in Chromium', () => {
  it('plays', async () => expect(await evaluateInChromium(fixture, text)).toEqual(results));
});

describeInFirefox('the format 1 recording in Firefox', () => {
  it('plays', async () => expect(await evaluateInFirefox(fixture, text)).toEqual(results));
});
