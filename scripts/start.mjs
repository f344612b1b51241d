// `npm start`: Vite's server for the demos, on the port in PORT.
import { createServer } from 'vite';
import { demosConfig } from '../vite.config.mjs';

const PARENT_CHECK_MS = 200;

// Nothing outlives the process: the demos' servers and the watcher are all inside it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));

// npm passes a signal on to the shell that it runs us in, and some shells die without telling us.
if (process.env.npm_lifecycle_event === 'start') {
  const shell = process.ppid;
  setInterval(() => {
    if (process.ppid !== shell) process.exit(0);
  }, PARENT_CHECK_MS);
}

const { PORT } = process.env;
if (PORT && (!/^\d+$/.test(PORT) || Number(PORT) > 65535)) {
  fail(`PORT must be a whole number from 0 to 65535, got "${PORT}"`);
}

const config = demosConfig({ hasServer: true });
// The default port gives way to a free one, but a port that was asked for does not.
const port = PORT ? { port: Number(PORT), strictPort: true } : {};
const vite = await createServer({
  ...config,
  configFile: false,
  server: { ...config.server, ...port },
});
await vite.listen().catch((/** @type {Error} */ { message }) => {
  fail(PORT ? `PORT ${PORT} cannot be used; choose another or unset it (${message})` : message);
});
console.log(`The demos are at ${vite.resolvedUrls?.local[0]} (Ctrl+C stops the server)`);

/** @param {string} message */
function fail(message) {
  console.error(`npm start: ${message}`);
  process.exit(1);
}
