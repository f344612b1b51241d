// The files are never made again. If this recording stops playing, so have those that users keep.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import play from './format-1.fixture';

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

describeInBrowser('the format 1 recording in Chromium', () => {
  it('plays', async () => expect(await evaluateInChromium(fixture, text)).toEqual(results));
});

describeInFirefox('the format 1 recording in Firefox', () => {
  it('plays', async () => expect(await evaluateInFirefox(fixture, text)).toEqual(results));
});
