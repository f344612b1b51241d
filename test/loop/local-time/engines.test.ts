import { expect, it } from 'vitest';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import fly from './engines.fixture';

describeInFirefox('zones in Firefox', () => {
  it('gives the same bits as in Node', async () => {
    const places = fly();
    expect(new Set(places).size).toBeGreaterThan(15);
    expect(await evaluateInFirefox(new URL('engines.fixture.ts', import.meta.url))).toEqual(places);
  });
});
