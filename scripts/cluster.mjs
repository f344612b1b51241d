// `npm run cluster`: the arena on two Colyseus processes and a Redis, all on loopback.
// With `--join <url>`, a player for it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { bundle } from './cluster/bundle.mjs';
import { freePorts, host, startProcess, startRedis, stop } from './cluster/children.mjs';

const dir = mkdtempSync(join(tmpdir(), 'tickstream-cluster-'));
/** @type {import('node:child_process').ChildProcess[]} */
const processes = [];
/** @type {import('node:child_process').ChildProcess | undefined} */
let ownRedis;
let isEnding = false;

process.on('exit', () => {
  // Only a crash of this script leaves any of them running.
  for (const child of [...processes, ownRedis]) child?.kill('SIGKILL');
  rmSync(dir, { recursive: true, force: true });
});

// npm passes a signal on to the shell that it runs us in, and some shells die without telling us.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && void end(0), 200).unref();

try {
  const { values } = parseArgs({
    options: { redis: { type: 'string' }, join: { type: 'string' } },
  });
  if (values.join === undefined) await serve(values.redis);
  else await play(values.join);
} catch (error) {
  if (!isEnding) console.error(`npm run cluster: ${/** @type {Error} */ (error).message}`);
  await end(1);
}

/** @param {string | undefined} givenRedis */
async function serve(givenRedis) {
  if (givenRedis !== undefined) requireUrl('--redis', givenRedis, 'redis');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end(0));
  const [redisPort = 0, ...ports] = await freePorts(3);
  const redis = givenRedis ?? `redis://${host}:${redisPort}`;
  if (givenRedis === undefined) {
    const { child, ready } = startRedis(redisPort, dir);
    ownRedis = child;
    await ready;
    console.log(`Redis is at ${redis} (pid ${child.pid})`);
  }

  const file = await bundle('process', dir);
  await Promise.all(ports.map((port) => run(file, port, redis)));
  console.log('\nJoin from other terminals, through either process:');
  for (const port of ports) console.log(`  npm run cluster -- --join http://${host}:${port}`);
  console.log('Kill a process to see what its players do. Ctrl+C stops everything.\n');
}

/**
 * @param {string} file
 * @param {number} port
 * @param {string} redis
 */
async function run(file, port, redis) {
  const { child, ready } = startProcess(file, port, redis);
  processes.push(child);
  await ready;
  console.log(`A process is at http://${host}:${port} (pid ${child.pid})`);
  child.once('exit', () => {
    if (!isEnding) console.log(`The process on port ${port} has ended.`);
    if (processes.every((each) => each.exitCode !== null || each.signalCode)) void end(1);
  });
}

/** @param {string} url */
async function play(url) {
  requireUrl('--join', url, 'http');
  // The player takes its address from the last argument.
  process.argv.push(url);
  await import(pathToFileURL(await bundle('player', dir)).href);
}

/**
 * @param {string} option
 * @param {string} url
 * @param {string} scheme
 */
function requireUrl(option, url, scheme) {
  if (URL.canParse(url) && new RegExp(`^${scheme}s?://`).test(url)) return;
  throw new Error(`${option} must be an address that starts with ${scheme}://, got "${url}"`);
}

/** Redis goes last, since the processes sign off there. */
async function end(/** @type {number} */ code) {
  if (isEnding) return;
  isEnding = true;
  await Promise.all(processes.map(stop));
  if (ownRedis) await stop(ownRedis);
  process.exit(code);
}
