// `npm start`: builds the demos, serves them and their servers, and rebuilds them on change.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from './serve.mjs';
import { watchSite } from './watch.mjs';

const defaultPort = 8080;

// Not in site/, which is for publishing, and must not gain the demos that need a server.
const siteFolder = mkdtempSync(join(tmpdir(), 'tickstream-demos-'));
process.on('exit', () => rmSync(siteFolder, { recursive: true, force: true, maxRetries: 3 }));

// Nothing outlives the process: the server and the watcher are both inside it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));

// npm passes a signal on to the shell that it runs us in, and some shells die without telling us.
if (process.env.npm_lifecycle_event === 'start') {
  const shell = process.ppid;
  setInterval(() => {
    if (process.ppid !== shell) process.exit(0);
  }, 200);
}

const { url, server } = await listen(process.env.PORT).catch((/** @type {Error} */ error) => {
  console.error(`npm start: ${error.message}`);
  process.exit(1);
});

console.log('Building the demos...');
let announced = false;
for await (const succeeded of watchSite(siteFolder, server)) {
  if (!announced) console.log(`The demos are at ${url} (Ctrl+C stops the server)`);
  else if (succeeded) console.log('Rebuilt. Reload the page to see the change.');
  announced = true;
}

/**
 * Serves on the port that was asked for, and no other. The default port gives way to a free one.
 *
 * @param {string | undefined} setting
 */
async function listen(setting) {
  if (!setting) return serve(siteFolder, defaultPort).catch(() => serve(siteFolder));

  if (!/^\d+$/.test(setting) || Number(setting) > 65535) {
    throw new Error(`PORT must be a whole number from 0 to 65535, got "${setting}"`);
  }
  return serve(siteFolder, Number(setting)).catch((/** @type {Error} */ error) => {
    throw new Error(
      `PORT ${setting} cannot be used; choose another or unset it (${error.message})`,
    );
  });
}
