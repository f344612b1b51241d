import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

/** @import { ChildProcess } from 'node:child_process' */

export const host = '127.0.0.1';

/** In milliseconds: how long a child has to be ready, and to end before it is killed. */
const startTimeout = 30_000;
const stopTimeout = 3000;

/** Ports that are free on loopback, all different. */
export async function freePorts(/** @type {number} */ count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, host));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const addresses = servers.map((server) => server.address());
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return /** @type {import('node:net').AddressInfo[]} */ (addresses).map(({ port }) => port);
}

/**
 * Starts a Redis that saves nothing.
 *
 * @param {number} port
 * @param {string} dir
 */
export function startRedis(port, dir) {
  const settings = ['--bind', host, '--port', `${port}`, '--save', '', '--dir', dir];
  // In a group of its own, out of the reach of Ctrl+C: the others need it in order to shut down.
  const child = spawn('redis-server', settings, { detached: true, stdio: ['ignore', 'pipe', 2] });
  const ready = new Promise((resolve) => {
    const lines = createInterface(/** @type {NodeJS.ReadableStream} */ (child.stdout));
    lines.on('line', (line) => /ready to accept connections/i.test(line) && resolve(line));
  });
  return { child, ready: started('redis-server', child, ready) };
}

/**
 * Starts a Colyseus process.
 *
 * @param {string} file
 * @param {number} port
 * @param {string} redis
 */
export function startProcess(file, port, redis) {
  // With COLYSEUS_CLOUD, Colyseus would choose for itself where to listen.
  const env = { ...process.env, COLYSEUS_CLOUD: undefined, PORT: `${port}`, REDIS_URL: redis };
  const child = fork(file, { env });
  const ready = new Promise((resolve) => child.once('message', resolve));
  return { child, ready: started(`the process on port ${port}`, child, ready) };
}

/** Asks a child to end, and kills it if it does not. */
export async function stop(/** @type {ChildProcess} */ child) {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const timer = setTimeout(() => child.kill('SIGKILL'), stopTimeout);
  child.kill('SIGTERM');
  await once(child, 'exit');
  clearTimeout(timer);
}

/**
 * @param {string} name
 * @param {ChildProcess} child
 * @param {Promise<unknown>} ready
 */
function started(name, child, ready) {
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ why) => reject(new Error(`${name} ${why}`));
    setTimeout(fail, startTimeout, `was not ready in ${startTimeout / 1000} s`).unref();
    child.once('exit', () => fail('ended before it was ready'));
    child.once('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      if (error.code !== 'ENOENT') return fail(`did not start (${error.message})`);
      fail(
        'is not installed. Install it (apt install redis-server, or brew install redis), ' +
          'or name one that is running: npm run cluster -- --redis <url>',
      );
    });
    void ready.then(resolve);
  });
}
