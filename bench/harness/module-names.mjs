import { readdirSync } from 'node:fs';

/**
 * The names of a folder's modules, without their extension, in order.
 *
 * @param {URL} folder
 */
export function moduleNames(folder) {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.mjs'))
    .map((file) => file.slice(0, -'.mjs'.length))
    .sort();
}
