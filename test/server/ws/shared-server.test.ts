import { once } from 'node:events';
import http from 'node:http';
import { createSecureServer } from 'node:http2';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { serveDuel } from '../server-rig';

// TLS with a pre-shared key needs no certificate.
const psk = Buffer.alloc(32, 1);
const cipher = { ciphers: 'PSK+HIGH', maxVersion: 'TLSv1.2' } as const;
const serverTls = { ...cipher, pskCallback: () => psk };
const clientTls = {
  ...cipher,
  pskCallback: () => ({ psk, identity: 'test' }),
  checkServerIdentity: () => undefined,
};
const offer = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': '' };

it.each([
  ['http', http, () => http.createServer()],
  ['https', https, () => https.createServer(serverTls)],
  ["http2, as Vite's HTTPS", https, () => createSecureServer({ ...serverTls, allowHTTP1: true })],
])(
  'shares a server from %s, whose requests may offer another upgrade',
  async (_, client, create) => {
    const server = create() as http.Server;
    server.on('request', (request, response) => {
      void text(request).then((body) => response.end(`${request.url} ${body.length}`));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const agent = new client.Agent({ keepAlive: true, maxSockets: 1, ...clientTls });
    onTestFinished(() => void (agent.destroy(), server.close()));
    const { opened } = await serveDuel({ server });
    await serveDuel({ server, path: '/other' });
    const { port } = server.address() as AddressInfo;

    for (const [path, length] of [
      ['/health', 0],
      ['/rooms/a', 5],
      ['/upload', 300_000],
    ] as const) {
      const request = client.request({
        host: '127.0.0.1',
        port,
        path,
        method: 'POST',
        headers: offer,
        agent,
      });
      const [response] = await once(request.end('x'.repeat(length)), 'response');
      expect([await text(response), request.reusedSocket]).toEqual([
        `${path} ${length}`,
        length > 0,
      ]);
    }

    const scheme = client === http ? 'ws' : 'wss';
    const socket = new WebSocket(`${scheme}://127.0.0.1:${port}/rooms/lobby`, { agent });
    await once(socket, 'open');
    expect(opened.pluck('name')).toEqual(['lobby']);
  },
);

it('answers such a request on a port of its own', async () => {
  const { rooms } = await serveDuel();
  const request = http.get(`${rooms.url!.replace('ws', 'http')}/a`, {
    headers: offer,
    agent: false,
  });
  expect((await once(request, 'response'))[0].resume().statusCode).toBe(426);
});
