import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';

/** Serves a folder as most hosts do: without cross-origin isolation. */
export async function servePlainly(folder: string) {
  const sendFile = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    // Browsers ask for an icon unbidden, and would log its absence as an error.
    if (request.url === '/favicon.ico') response.writeHead(204).end();
    else sendFile(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
