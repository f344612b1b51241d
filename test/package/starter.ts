import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { manifest, root } from '../../scripts/project.mjs';
import { copyTest, pauseInOverlay, saveRecording } from '../demos/recording-page';
import { describeInBrowser, openFolder } from '../support/browser';
import { type Scratch, tool } from '../support/scratch';

const starter = 'demos/starter';
const patience = { timeout: 30_000 };

/** A test file that plays a recording, and expects the page's last score. */
const playbackTest = (recording: string, left: number): string => `
import { playRecording } from 'tickstream/testing';
import { expect, test } from 'vitest';
import { createGame } from './headless';

test('the recording plays', { timeout: 60_000 }, async () => {
  const results = await playRecording(${JSON.stringify(recording)}, createGame);
  expect(results.at(-1)!.score).toEqual({ level: 1, left: ${left} });
});
`;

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

  /** Builds the copy, and opens it. `NODE_ENV` is what `import.meta.env.DEV` follows. */
  async function buildAndOpen(mode: 'production' | 'development') {
    const vite = [tool('vite/bin/vite.js'), 'build', starter, '--outDir', mode];
    const built = await copy().attempt('node', vite, { NODE_ENV: mode });
    expect(built).toMatchObject({ code: 0, stderr: '' });

    const assets = game.path(starter, mode, 'assets');
    const code = readdirSync(assets)
      .filter((file) => file.endsWith('.js'))
      .map((file) => readFileSync(join(assets, file), 'utf8'))
      .join();
    const options = { viewport: { width: 560, height: 400 }, draw: false };
    const { page, errors } = await openFolder(game.path(starter, mode), options);
    const score = () => page.locator('body output').first().innerText();
    const crates = async () => Number(/^Level 1: (\d+) to go$/.exec(await score())?.[1]);
    const tools = ['createRecorder', 'createOverlay'].filter((name) => code.includes(name));
    return { page, errors, crates, tools };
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
        const { page, errors, crates, tools } = await buildAndOpen('production');
        expect(tools).toEqual([]);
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

      it('records in development, and the recording and a copied test pass beside its own', async () => {
        const { page, errors, crates, tools } = await buildAndOpen('development');
        expect(tools).toEqual(['createRecorder', 'createOverlay']);
        await expect.poll(crates, patience).toBeGreaterThan(0);
        const standing = await crates();
        await page.keyboard.down('ArrowUp');
        await expect.poll(crates, patience).toBeLessThan(standing);
        await pauseInOverlay(page);
        const files = {
          [`${starter}/src/played.test.ts`]: playbackTest(
            await saveRecording(page),
            await crates(),
          ),
          [`${starter}/src/bug.test.ts`]: await copyTest(page, 100),
        };
        expect(errors).toEqual([]);
        await page.close();

        onTestFinished(() => Object.keys(files).forEach((file) => rmSync(game.path(file))));
        const vitest = [tool('vitest/vitest.mjs'), 'run', '--root', starter];
        expect(await game.write(files).run('node', vitest)).toMatch(/Test Files +4 passed/);
      }, 300_000);
    });
  });
}
