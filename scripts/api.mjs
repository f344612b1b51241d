// Writes the report of the exported API into api/, from the declarations in dist/.
// With `--check`, it writes nothing, and fails if the report is out of date.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { reportApi } from './api/report.mjs';
import { entryPoints, root } from './project.mjs';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const folder = join(root, 'api');

const entries = entryPoints.map(({ specifier, name }) => ({
  specifier,
  name,
  file: join(root, 'dist', `${name}.d.ts`),
}));
const unbuilt = entries.find(({ file }) => !existsSync(file));
if (unbuilt) stop(`dist/${unbuilt.name}.d.ts is missing. Run \`npm run build:library\` first.`);

const reports = new Map(reportApi(entries).map(({ name, text }) => [`${name}.md`, text]));
const strays = existsSync(folder) ? readdirSync(folder).filter(isStray) : [];

if (check) {
  const changed = [...reports].filter(([file, text]) => read(file) !== text);
  for (const [file, text] of changed) console.log(difference(file, text));
  for (const file of strays) console.log(`api/${file} belongs to no entry point.`);
  if (changed.length + strays.length > 0) {
    stop('The exported API has changed. If that is meant, run `npm run api` and commit api/.');
  }
} else {
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of reports) writeFileSync(join(folder, file), text);
  for (const file of strays) rmSync(join(folder, file));
}

/** @param {string} file */
function isStray(file) {
  return file.endsWith('.md') && !reports.has(file);
}

/** @param {string} file */
function read(file) {
  const path = join(folder, file);
  return existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : undefined;
}

/**
 * @param {string} file
 * @param {string} text - What it should hold.
 */
function difference(file, text) {
  if (read(file) === undefined) return `api/${file} is missing.`;
  const args = ['diff', '--no-index', '--ignore-cr-at-eol', '--', `api/${file}`, '-'];
  const { stdout } = spawnSync('git', args, { cwd: root, input: text, encoding: 'utf8' });
  return stdout || `api/${file} differs, and Git could not show how.`;
}

/**
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  console.error(message);
  process.exit(1);
}
