// The file is never made again. If it stops loading, so have the saves that players keep.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import playOn, { playTo } from './format-1.fixture';

const fixture = new URL('format-1.fixture.ts', import.meta.url);
const text = readFileSync(new URL('../fixtures/save-1.txt', import.meta.url), 'utf8');
const outcome = { systems: 38, heard: 520289345, ticks: 250, checked: 6, checksum: 3468282038 };

it('keeps the format 1 save as it was written', () => {
  expect(createHash('sha256').update(text).digest('hex')).toBe(
    '2fda312f493d2ad542fff75aa055c9f2d355a9bc11db7f8f7533d02f3dd5e518',
  );
});

it('plays on from it in Node as the saved match did', () => {
  expect(playOn(text)).toEqual(outcome);
  expect(playTo(250, text)).toEqual(playTo(250));
});

it('still lays out every cell as the file does', () => {
  expect(JSON.parse(playTo(75).save)).toEqual(JSON.parse(text));
});

describeInBrowser('the format 1 save in Chromium', () => {
  it('plays on as the saved match did', async () => {
    expect(await evaluateInChromium(fixture, text)).toEqual(outcome);
  });
});

describeInFirefox('the format 1 save in Firefox', () => {
  it('plays on as the saved match did', async () => {
    expect(await evaluateInFirefox(fixture, text)).toEqual(outcome);
  });
});
