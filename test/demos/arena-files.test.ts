import { lastValueFrom, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { loadReplay } from '../../demos/arena/replay-files';

async function refusalOf(text: string) {
  const told: string[] = [];
  const replay$ = loadReplay(new File([text], 'file'), (problem) => told.push(problem));
  expect(await lastValueFrom(replay$.pipe(toArray()))).toEqual([]);
  return told.join();
}

describe('arena: a file that is no replay', () => {
  it.each(['\0\x01\x1b[2J', '<!doctype html>', '{"replay":\x07}'])(
    "is refused without the JSON parser's words or the bytes of %j",
    async (text) => {
      expect(await refusalOf(text)).toMatch(/header, but this is not valid JSON\)\.$/);
    },
  );

  it.each([
    ['"a\x7f\x9b"', String.raw`"a\u007f\u009b"`],
    ['{"replay":"\u202eb\u2028"}', String.raw`"\u202eb\u2028"`],
    ['{"replay":"tickstream","format":"\\u0000\\u0085"}', String.raw`"\u0000\u0085"`],
  ])('has the control characters of a quoted value spelled out: %#', async (text, quoted) => {
    expect(await refusalOf(text)).toContain(quoted);
  });
});
