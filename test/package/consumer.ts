import { expect, it } from 'vitest';
import { cacheFolder } from '../../scripts/build/cache.mjs';
import { entryPoints, manifest } from '../../scripts/project.mjs';
import { Scratch, tooling } from '../support/scratch';
import { promisedOutput, readmeExample } from './readme';

/** An install may have to fetch packages, and one from Git also builds the library. */
export const installTimeout = 600_000;

/** What the package is built from. Tests build a copy, and leave the checkout's dist/ alone. */
export const sources = [...tooling, 'README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'docs', 'src'];

/** Makes a folder into a user's project, with the package installed from a path or URL. */
export async function install(game: Scratch, from: string): Promise<void> {
  game.write({ 'package.json': '{ "name": "game", "private": true, "type": "module" }' });
  const rxjs = `rxjs@${manifest.devDependencies.rxjs}`;
  // A build from Git finds the same source already compiled, if the checkout has been built.
  const env = { TICKSTREAM_CACHE: cacheFolder };
  await game.run(
    'npm',
    ['install', '--prefer-offline', '--no-audit', '--no-fund', from, rxjs],
    env,
  );
}

/** What must hold in plain Node, however the package was installed. */
export function itWorksInNode(game: Scratch): void {
  it("runs the README's headless example", async () => {
    const code = readmeExample('js');
    const output = await game.write({ 'headless.js': code }).run('node', ['headless.js']);
    expect(output.trimEnd().split('\n')).toEqual(promisedOutput(code));
  });

  it.each(entryPoints)('imports $specifier, with all its exports', async (entry) => {
    const list = `console.log(Object.keys(await import('${entry.specifier}')).join());`;
    const output = await game.write({ 'list.js': list }).run('node', ['list.js']);
    expect(output.trim().split(',')).toEqual(Object.keys(await import(entry.source)).sort());
  });
}
