import { expect, it } from 'vitest';
import { describeInFirefox, evaluateInFirefox } from '../support/firefox';

const fixture = new URL('fixtures/describe-page.ts', import.meta.url);

describeInFirefox('the Firefox harness', () => {
  it('calls a fixture in an isolated page, and gives its result', async () => {
    const word = '</script> é';
    expect(await evaluateInFirefox(fixture, word)).toEqual({
      word,
      browser: 'Firefox',
      isolated: true,
    });
  });

  it('fails with what the fixture throws', async () => {
    await expect(evaluateInFirefox(fixture, 'throw')).rejects.toThrow('RangeError: as asked');
  });
});
