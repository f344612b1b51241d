// Runs before anything is installed, so it imports nothing from node_modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * @typedef {object} Locked A package, as the lockfile describes it.
 * @property {string} [version]
 * @property {boolean} [optional]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 */

/**
 * Installs a project's dependencies, unless node_modules already matches its lockfile.
 *
 * @param {string} project
 * @returns {boolean} Whether they are now in place.
 */
export function ensureInstalled(project) {
  const reason = whyInstall(project);
  if (reason === undefined) return true;
  console.error(`Installing dependencies, since ${reason}.`);
  // The flags overrule NODE_ENV=production and npm's `omit`. Windows needs a shell to find npm.
  const { status } = spawnSync('npm ci --include=dev --include=optional --no-audit --no-fund', {
    cwd: project,
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  return status === 0;
}

/**
 * The first way in which node_modules falls short of the lockfile, if any.
 *
 * @param {string} project
 * @returns {string | undefined}
 */
export function whyInstall(project) {
  // npm writes this file last, so an interrupted install lacks it.
  if (!existsSync(join(project, 'node_modules/.package-lock.json'))) {
    return 'node_modules is missing or incomplete';
  }

  /** @type {Record<string, Locked>} */
  const locked = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8')).packages;
  /** @param {string} path */
  const isInstalled = (path) => installedVersion(join(project, path)) === locked[path]?.version;
  /** @param {string} path */
  const isForThisMachine = (path) =>
    locked[path]?.os?.includes(process.platform) && locked[path].cpu?.includes(process.arch);

  for (const [path, { version, optional, optionalDependencies = {} }] of Object.entries(locked)) {
    if (path === '' || optional) continue;
    if (!isInstalled(path)) return `${path} is not at version ${version}`;

    // Native tools list a binary for each platform as optional, and cannot run without one.
    const binaries = Object.keys(optionalDependencies)
      .map((name) => `node_modules/${name}`)
      .filter(isForThisMachine);
    if (binaries.length > 0 && !binaries.some(isInstalled)) {
      return `${path} has no binary for this machine`;
    }
  }
  return undefined;
}

/**
 * @param {string} folder
 * @returns {string | null}
 */
function installedVersion(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version;
  } catch {
    return null;
  }
}
