import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../project.mjs';

/** Its files are named by their inputs alone, so several checkouts can share it. */
export const cacheFolder =
  process.env.TICKSTREAM_CACHE || join(root, 'node_modules', '.cache', 'tickstream');

/**
 * What `make` gives, kept on disk so that it runs once for the same inputs.
 *
 * @param {string[]} inputs - All that the result depends on.
 * @param {() => Promise<string>} make
 */
export async function cached(inputs, make) {
  const file = join(cacheFolder, createHash('sha256').update(JSON.stringify(inputs)).digest('hex'));
  if (existsSync(file)) return readFileSync(file, 'utf8');

  const result = await make();
  // Builds run side by side, and none may read half a file.
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(cacheFolder, { recursive: true });
  writeFileSync(draft, result);
  renameSync(draft, file);
  return result;
}
