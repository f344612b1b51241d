// Playwright drives only its own build of Firefox, so here the page posts its result back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { callFixture, describeWith, getSite, timeout } from './browser-suite';
import { firefox, requireBrowser } from './find-browser';
import { Scratch } from './scratch';

/** A suite that may use Firefox. Without it the suite is skipped, or under CI it fails. */
export function describeInFirefox(name: string, define: () => void): void {
  describeWith(firefox, name, define);
}

/**
 * Calls a fixture's default export in headless Firefox, on the isolated page that `openScript`
 * would open, and gives what it returns or resolves to. Arguments and result travel as JSON.
 * Each call starts Firefox anew, which takes seconds, so ask for everything at once.
 *
 * @param entry - A file URL, or a path that is absolute or counts from the checkout's root.
 */
export async function evaluateInFirefox<T = unknown>(
  entry: string | URL,
  ...args: unknown[]
): Promise<T> {
  const site = await getSite();
  const page = await site.addScript(entry);
  const { port, posted, close } = await openInbox();
  try {
    const report = `<script type="module">
      const post = (path, body) =>
        fetch('http://127.0.0.1:${port}' + path, { method: 'POST', body });
      const fail = (error) => post('/error', error + '\\n' + (error?.stack ?? ''));
      ${callFixture(args)}.then((json) => post('/result', json), fail);
    </script>`;
    const url = new URL(site.extendPage(page, report), site.url);
    return JSON.parse(await visit(url, port, posted));
  } finally {
    close();
  }
}

/** Takes the page's report. It is also Firefox's proxy, and as that it refuses every request. */
async function openInbox() {
  const server = createServer();
  const posted = new Promise<string>((resolve, reject) => {
    server.on('request', (request, response) => {
      if (request.url === '/result') resolve(text(request));
      else if (request.url !== '/error') response.destroy();
      else text(request).then((error) => reject(new Error(`In Firefox: ${error}`)), reject);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { port: (server.address() as AddressInfo).port, posted, close };
}

/** Keeps a new Firefox at a URL until `result` settles. */
async function visit(url: URL, proxyPort: number, result: Promise<string>): Promise<string> {
  const executable = requireBrowser(firefox);
  const profile = new Scratch().write({ 'user.js': preferences(proxyPort) });
  const child = spawn(
    executable,
    ['--headless', '--no-remote', '--profile', profile.dir, url.href],
    {
      env: { ...process.env, HOME: profile.dir, MOZ_CRASHREPORTER_DISABLE: '1' },
      stdio: ['ignore', 'ignore', 'pipe'],
      // Ends a page that never answers before its test gives up.
      timeout: timeout - 20_000,
    },
  );
  const log = text(child.stderr);
  // The pipe closes once Firefox's own children have ended too.
  const ended = once(child, 'close');
  const endedEarly = ended.then(async ([code, signal]) => {
    throw new Error(`Firefox ended with ${code ?? signal} and no result\n${await log}`);
  });
  try {
    return await Promise.race([result, endedEarly]);
  } finally {
    child.kill('SIGKILL');
    await ended.finally(() => profile.remove());
  }
}

function preferences(proxyPort: number): string {
  return Object.entries({
    // All but loopback goes to a proxy that refuses it, and no name is looked up.
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': proxyPort,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': proxyPort,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,

    // No tabs or processes but the page's own.
    'browser.aboutwelcome.enabled': false,
    'browser.newtabpage.enabled': false,
    'browser.preonboarding.enabled': false,
    'browser.shell.checkDefaultBrowser': false,
    'browser.startup.homepage_override.mstone': 'ignore',
    'datareporting.policy.dataSubmissionEnabled': false,
    'dom.ipc.processPrelaunch.enabled': false,

    // A fixture may compute for as long as it likes.
    'dom.max_script_run_time': 0,
  })
    .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
    .join('');
}
