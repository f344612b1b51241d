import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { manifest, root } from '../../scripts/project.mjs';
import { describeInBrowser, openFolder } from '../support/browser';
import { type Scratch, tool } from '../support/scratch';

const starter = 'demos/starter';

/** What must hold for a copy of demos/starter, in a project that has the package installed. */
export function itBuildsTheStarter(game: Scratch): void {
  const { dependencies, devDependencies } = JSON.parse(
    readFileSync(join(root, starter, 'package.json'), 'utf8'),
  );
  const { tickstream, ...others } = { ...dependencies, ...devDependencies };

  /** The copy finds the installed package in a folder above it, and borrows the checkout's tools. */
  function copy() {
    for (const name of Object.keys(others)) {
      const path = `node_modules/${name}`;
      if (!existsSync(game.path(path))) game.link(path);
    }
    return game.copy(starter);
  }

  describe('the starter', () => {
    it('asks for the tarball, and for the versions that it is tested with', () => {
      expect(tickstream).toBe(`file:${manifest.name}-${manifest.version}.tgz`);
      expect(manifest.devDependencies).toMatchObject(others);
    });

    it('type-checks', async () => {
      const tsc = [tool('typescript/bin/tsc'), '--project', starter];
      expect(await copy().attempt('node', tsc)).toMatchObject({ code: 0, stdout: '' });
    });

    describeInBrowser('built by Vite', () => {
      it('plays: a level comes, a key knocks crates off, and Space is spent', async () => {
        const vite = [tool('vite/bin/vite.js'), 'build', starter];
        expect(await copy().attempt('node', vite)).toMatchObject({ code: 0, stderr: '' });

        const options = { viewport: { width: 320, height: 240 }, draw: false };
        const { page, errors } = await openFolder(game.path(starter, 'dist'), options);
        const patience = { timeout: 30_000 };
        const score = () => page.locator('output').innerText();
        const crates = async () => Number(/^Level 1: (\d+) to go$/.exec(await score())?.[1]);
        const charge = async () => Number(await page.locator('progress').getAttribute('value'));

        await expect.poll(crates, patience).toBeGreaterThan(0);
        const standing = await crates();
        await page.keyboard.down('ArrowUp');
        await expect.poll(crates, patience).toBeLessThan(standing);

        expect(await charge()).toBe(1);
        await page.keyboard.press('Space');
        await expect.poll(charge, patience).toBeLessThan(1);
        expect(errors).toEqual([]);
      });
    });
  });
}
