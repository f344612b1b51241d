import { existsSync, readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeInBrowser, openPage } from '../support/browser';

const folder = new URL('../../demos/', import.meta.url);
const demos = readdirSync(folder).filter((name) => existsSync(new URL(`${name}/main.ts`, folder)));

describeInBrowser('the gallery', () => {
  it('links to every demo, and to nothing else', async () => {
    const { page, errors } = await openPage('/');
    const links = await page.$$eval('.cards a', (all) => all.map((a) => a.getAttribute('href')));
    expect(links).toContain('step-lab/');
    expect(new Set(links)).toEqual(new Set(demos.map((name) => `${name}/`)));
    expect(errors).toEqual([]);
  });
});
