import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { demosFolder, findDemos } from './build/demos.mjs';
import { runBuild } from './build/run-build.mjs';
import { demo } from './build/site.mjs';
import { staticFiles } from './build/static-files.mjs';
import { demoServers } from './demo-servers.mjs';
import { root } from './project.mjs';

/**
 * Builds the site, and again whenever a file changes. It never ends: build errors are printed.
 *
 * @param {string} dir
 * @param {import('node:http').Server} server - What the demos' own servers attach to.
 * @returns {AsyncGenerator<boolean>} After each round, whether everything built.
 */
export async function* watchSite(dir, server) {
  const pages = staticFiles(dir, { hasServer: true });
  const servers = demoServers(server);
  /** @type {Map<string, import('rollup').RollupBuild | undefined>} Undefined after a failure. */
  const built = new Map();

  for await (const changed of changesIn([join(root, 'src'), demosFolder])) {
    const names = findDemos();
    for (const name of built.keys()) {
      if (names.includes(name)) continue;
      built.delete(name);
      rmSync(join(dir, name), { recursive: true, force: true });
    }

    const copied = await runBuild(pages).catch(report);
    for (const name of names) {
      const last = built.get(name);
      if (last && !last.watchFiles.some((file) => changed.has(file))) continue;
      // The cache remembers where each import led, which is wrong once a file has moved.
      const cache = [...changed].every((file) => existsSync(file)) && last?.cache;
      built.set(name, await runBuild({ ...demo(name, dir), cache }).catch(report));
    }
    const served = [];
    for (const name of new Set([...servers.names(), ...names])) {
      served.push(await servers.update(name, changed).catch(report));
    }
    yield [copied, ...built.values(), ...served].every(Boolean);
  }
}

/**
 * The files that were added, changed or removed since the last look; at first, all of them.
 *
 * It polls. For a few hundred files that is cheap, and unlike file system events it misses nothing
 * in a folder that has just been made, during a build, or on a container's shared disk.
 *
 * @param {string[]} folders
 */
async function* changesIn(folders) {
  let before = new Map();
  for (;;) {
    const now = new Map(folders.flatMap(changeTimes));
    const files = [...before.keys(), ...now.keys()];
    const changed = new Set(files.filter((file) => before.get(file) !== now.get(file)));
    before = now;
    if (changed.size > 0) yield changed;
    await sleep(200);
  }
}

/**
 * @param {string} path
 * @returns {[file: string, time: number][]}
 */
function changeTimes(path) {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return [[path, stats.ctimeMs]];
    // The starter is a project of its own, whose packages may be installed in it.
    const names = readdirSync(path).filter((name) => name !== 'node_modules');
    return names.flatMap((name) => changeTimes(join(path, name)));
  } catch {
    return []; // Removed while we were looking.
  }
}

/**
 * @param {import('rollup').RollupError} error
 * @returns {undefined}
 */
function report({ message, frame }) {
  console.error([`Build error: ${message}`, frame].filter(Boolean).join('\n'));
}
