// The file is never made again. If it stops playing, so have the files that players saved.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import play from './format-1.fixture';

const fixture = new URL('format-1.fixture.ts', import.meta.url);
const text = readFileSync(new URL('../fixtures/format-1.jsonl', import.meta.url), 'utf8');
const verdict = { ticks: 10_000, checked: 168, checksum: 4033927674 };

it('keeps the format 1 file as it was recorded', () => {
  expect(createHash('sha256').update(text).digest('hex')).toBe(
    '52f0f675ff43e3e50428a5ad79d0e593f4d9736e477adf85001c9317fefb99e2',
  );
});

it('plays it in Node with the recorded checksums', () => {
  expect(play(text)).toEqual(verdict);
});

it('needs its lags for that', () => {
  const start = text.slice(0, 10_000);
  expect(play(start).mismatch).toBeUndefined();
  expect(play(start.replaceAll(/,"lags":.*\]/g, '')).mismatch).toBeDefined();
});

describeInBrowser('the format 1 file in Chromium', () => {
  it('plays with the recorded checksums', async () => {
    expect(await evaluateInChromium(fixture, text)).toEqual(verdict);
  });
});

describeInFirefox('the format 1 file in Firefox', () => {
  it('plays with the recorded checksums', async () => {
    expect(await evaluateInFirefox(fixture, text)).toEqual(verdict);
  });
});
