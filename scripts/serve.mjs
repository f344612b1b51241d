import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { isAbsolute, join, relative, sep } from 'node:path';
import sirv from 'sirv';

const host = '127.0.0.1';

/** Cross-origin isolation, which gives a page `SharedArrayBuffer` and precise timers. */
export const isolation = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
]);

/**
 * Whether all that sirv may take a URL to mean is inside the folder, and no dotfile. It follows
 * links, and in its `dev` mode serves dotfiles too.
 *
 * @param {string} folder
 * @param {string} url
 */
function isPublic(folder, url) {
  try {
    const path = decodeURI(url.replace(/\?.*/, '')).replace(/\/$/, '');
    if (!url.startsWith('/') || url.includes('#') || /[/\\]\./.test(path)) return false;
    return ['', '.html', '/index', '/index.html']
      .map((ending) => join(folder, path + ending))
      .filter((file) => existsSync(file))
      .map((file) => relative(realpathSync(folder), realpathSync(file)))
      .every((way) => !isAbsolute(way) && !way.split(sep).some((part) => part.startsWith('.')));
  } catch {
    return false;
  }
}

/**
 * Serves a folder to this machine alone.
 *
 * @param {string} folder
 * @param {number} [port] - Any free one by default.
 * @param {{ isolated?: boolean }} [options] - `isolated: false` serves it as most hosts do.
 */
export async function serve(folder, port = 0, { isolated = true } = {}) {
  const sendFile = sirv(folder, { dev: true, extensions: ['html'] });

  /** @type {import('node:http').RequestListener} */
  const respond = (request, response) => {
    if (isolated) response.setHeaders(isolation);

    const sendNothing = () => {
      // Browsers ask for an icon unbidden, and would log its absence as an error.
      if (request.url === '/favicon.ico') response.writeHead(204).end();
      else response.writeHead(404, { 'Content-Type': 'text/plain' }).end('Not found');
    };
    if (!isPublic(folder, request.url ?? '')) return sendNothing();

    // A page's relative URLs need the slash after its folder's name.
    const [, name, query = ''] = /^\/([^/\\?.][^/\\?]*)(\?.*)?$/.exec(request.url ?? '') ?? [];
    if (name !== undefined && existsSync(join(folder, name, 'index.html'))) {
      response.writeHead(302, { Location: `/${name}/${query}` }).end();
      return;
    }

    // sirv misreads some ranges, and a server is free to send the whole file instead.
    delete request.headers.range;
    sendFile(request, response, sendNothing);
  };

  const server = createServer((request, response) => {
    const giveUp = (/** @type {unknown} */ error) => {
      console.error('Cannot serve %j:', request.url, error);
      response.destroy();
    };
    // sirv does not listen for the errors of the file that it pipes.
    response.on('pipe', (file) => file.on('error', giveUp));
    try {
      respond(request, response);
    } catch (error) {
      giveUp(error);
    }
  });

  await once(server.listen(port, host), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());

  return {
    server,
    /** It ends with a slash. */
    url: `http://${host}:${address.port}/`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
