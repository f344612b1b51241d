import { readdirSync, readFileSync } from 'node:fs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { rollup } from 'rollup';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { entryPoints } from '../../scripts/project.mjs';
import { describeInBrowser, openFolder } from '../support/browser';
import { Scratch, tool } from '../support/scratch';
import { blankPage } from '../support/test-site';
import { install, installTimeout, itWorksInNode, sources } from './consumer';
import { itRunsJobs } from './jobs-consumer';
import { readmeExample } from './readme';
import { itBuildsTheStarter } from './starter';
import { itTestsWithNode } from './testing-consumer';

describe('installed from the tarball', { timeout: 120_000 }, () => {
  const clone = new Scratch();
  const game = new Scratch();

  beforeAll(async () => {
    clone.copy(...sources).link('node_modules');
    const [{ filename }] = JSON.parse(await clone.run('npm', ['pack', '--json']));
    await install(game, clone.path(filename));
    game.link('node_modules/@babylonjs/core').write({ 'main.ts': readmeExample('ts') });
  }, installTimeout);

  afterAll(() => {
    clone.remove();
    game.remove();
  });

  /** What a bundler keeps of the package for a program, without comments. */
  async function bundled(program: string) {
    const input = game.write({ 'program.js': program }).path('program.js');
    const bundle = await rollup({ input, external: ['rxjs'], plugins: [nodeResolve()] });
    const { output } = await bundle.generate({});
    return output[0].code.replace(/\/\*.*?\*\//gs, '');
  }

  it('holds the library, its manual and nothing else', () => {
    const files = readdirSync(game.path('node_modules/tickstream')).sort();
    expect(files).toEqual([
      'CHANGELOG.md',
      'CONTRIBUTING.md',
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'package.json',
    ]);
  });

  itWorksInNode(game);
  itRunsJobs(game);
  itTestsWithNode(game);
  itBuildsTheStarter(game);

  it.each(['.js', '.d.ts'])('keeps doc comments in its %s files', (extension) => {
    const dist = game.path('node_modules/tickstream/dist');
    const code = readdirSync(dist, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(extension))
      .map((file) => readFileSync(`${dist}/${file}`, 'utf8'));
    expect(code.join()).toMatch(/\*\/\s+(declare )?function clampDelta\(/);
  });

  it('costs a bundle only what it uses', async () => {
    const code = await bundled("export { clampDelta } from 'tickstream';");
    expect(code).toContain('function clampDelta');
    expect(code).not.toMatch(/createLoop|createBus|fixedStep/);
  });

  it("has declarations that stand alone, without Node's or Babylon's", async () => {
    const lines = entryPoints.map(({ specifier }, i) => `export * as e${i} from '${specifier}';`);
    game.write({ 'all.ts': lines.join('\n') });
    const flags = '--noEmit --strict --skipDefaultLibCheck --target es2022 --module nodenext';
    const tsc = [tool('typescript/bin/tsc'), ...flags.split(' '), 'all.ts'];
    expect(await game.attempt('node', tsc)).toMatchObject({ code: 0, stdout: '' });
  });

  describeInBrowser('bundled by Vite', () => {
    it("the README's browser example draws something that moves", async () => {
      game.write({ 'index.html': blankPage('<script type="module" src="./main.ts"></script>') });
      await game.run('node', [tool('vite/bin/vite.js'), 'build', '--base=./', '--minify=false']);
      const viewport = { width: 320, height: 240 };
      const { page, errors } = await openFolder(game.path('dist'), { viewport });

      // A blank page, an empty scene and a still box would make three pictures.
      const pictures = new Set<string>();
      const countPictures = async () =>
        pictures.add((await page.screenshot()).toString('hex')).size;
      await expect.poll(countPictures, { timeout: 60_000 }).toBeGreaterThan(5);
      expect(errors).toEqual([]);
    });
  });
});
