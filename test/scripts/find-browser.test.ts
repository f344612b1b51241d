import { chmodSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { chromium, findBrowser, isBrowserRequired } from '../support/find-browser';
import { Scratch } from '../support/scratch';

describe('findBrowser', () => {
  it('prefers CHROME_PATH, then PATH, then the usual places', () => {
    const name = process.platform === 'win32' ? 'chromium.exe' : 'chromium';
    const disk = Scratch.forTest();
    const [chosen, onPath, usual] = ['chosen', 'bin', 'usual'].map((folder) => {
      chmodSync(disk.write({ [`${folder}/${name}`]: '' }).path(folder, name), 0o755);
      return disk.path(folder, name);
    });
    const PATH = disk.path('bin');

    expect(findBrowser(chromium, { CHROME_PATH: chosen, PATH }, [usual!])).toBe(chosen);
    expect(findBrowser(chromium, { PATH }, [usual!])).toBe(onPath);
    expect(findBrowser(chromium, {}, [usual!])).toBe(usual);
    expect(findBrowser(chromium, {}, [disk.path('absent')])).toBeUndefined();
  });

  it.each(['absent', '.'])('refuses a CHROME_PATH that is not a program: %s', (name) => {
    const CHROME_PATH = Scratch.forTest().path(name);
    expect(() => findBrowser(chromium, { CHROME_PATH })).toThrow(
      `CHROME_PATH must name an executable file, got "${CHROME_PATH}"`,
    );
  });
});

it('a browser is required under CI alone', () => {
  const required = [undefined, '', '0', 'false', '1', 'true'].filter((CI) =>
    isBrowserRequired({ CI }),
  );
  expect(required).toEqual(['1', 'true']);
});
