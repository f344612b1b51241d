import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { firstValueFrom, lastValueFrom, take, toArray } from 'rxjs';
import { connectWebSocket } from 'tickstream/net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { record } from '../../support/loops';
import { eventually } from '../real-time';

/** An HTTP server on loopback that leaves upgrades unanswered. */
async function listen() {
  const server = createServer().on('upgrade', (_, socket) => {
    onTestFinished(() => void socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { server, url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

/** An open transport, and the socket at its other end. */
async function connect(greet: (far: WebSocket) => void = () => {}) {
  const { server, url } = await listen();
  const accepted = once(new WebSocketServer({ server }).on('connection', greet), 'connection');
  const near = await firstValueFrom(connectWebSocket(url, { WebSocket }));
  const [far] = (await accepted) as [WebSocket];
  return { near, far, url, ended: () => lastValueFrom(near.message$.pipe(toArray())) };
}

describe('connectWebSocket', () => {
  it('carries bytes both ways, after its subscription has ended', async () => {
    const { near, far } = await connect();
    far.on('message', (data) => far.send(data));
    near.send(Uint8Array.of(1, 2, 3, 4).subarray(1, 3));
    near.send(new Uint8Array());
    const echoes = await firstValueFrom(near.message$.pipe(take(2), toArray()));
    expect(echoes).toStrictEqual([Uint8Array.of(2, 3), new Uint8Array()]);
  });

  it('keeps what came before anybody listened, and completes when the other end closes', async () => {
    const { far, ended } = await connect((socket) => socket.send(Uint8Array.of(7)));
    far.close();
    await once(far, 'close');
    expect(await ended()).toEqual([Uint8Array.of(7)]);
  });

  it('sends its last message before it closes, and nothing after', async () => {
    const { near, far, ended } = await connect();
    const heard: unknown[] = [];
    far.on('message', (data: Buffer) => heard.push(...data));
    near.send(Uint8Array.of(1));
    near.close();
    near.send(Uint8Array.of(2));
    await once(far, 'close');
    expect([heard, await ended()]).toEqual([[1], []]);
  });

  it('sends nothing on a socket that the other end has begun to close', async () => {
    const send = vi.spyOn(WebSocket.prototype, 'send');
    onTestFinished(() => send.mockRestore());
    const { near, far } = await connect();
    near.send(Uint8Array.of(1));
    const socket = send.mock.contexts[0] as WebSocket;
    far.close();
    far.pause();
    await eventually(() => socket.readyState).toBe(WebSocket.CLOSING);
    near.send(Uint8Array.of(2));
    expect(send).toHaveBeenCalledOnce();
  });

  it('counts the bytes that have not left', async () => {
    const { near, far } = await connect((socket) => socket.pause());
    expect(near.buffered).toBe(0);
    near.send(new Uint8Array(2 ** 24));
    expect(near.buffered).toBeGreaterThan(0);
    far.resume();
    await eventually(() => near.buffered).toBe(0);
  });

  it.each<[string, (far: WebSocket) => void]>([
    ['the other end sent text, not bytes: "hello"', (far) => far.send('hello')],
    ['the connection broke (code 1006)', (far) => far.terminate()],
    ['the connection broke (code 1011, "oops")', (far) => far.close(1011, 'oops')],
    [
      'the connection broke (Invalid WebSocket frame: invalid UTF-8 sequence)',
      (far) => far.send(Uint8Array.of(255), { binary: false }),
    ],
  ])('fails with "%s", and closes', async (words, act) => {
    const { far, ended } = await connect();
    const closed = once(far, 'close');
    act(far);
    await expect(ended()).rejects.toThrow(`connectWebSocket: ${words}`);
    await closed;
  });

  it('says why it cannot connect', async () => {
    const { server, url } = await listen();
    server.on('upgrade', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
    await expect(firstValueFrom(connectWebSocket(url, { WebSocket }))).rejects.toThrow(
      `connectWebSocket: cannot connect to ${url} (Unexpected server response: 403)`,
    );
  });

  it('gives up a socket that is still opening', async () => {
    const { server, url } = await listen();
    const attempt = record(connectWebSocket(url, { WebSocket }));
    const [, socket] = (await once(server, 'upgrade')) as [unknown, Socket];
    attempt.stop();
    await once(socket.resume(), 'end');
    expect(attempt).toMatchObject({ values: [], error: undefined });
  });

  it("opens a socket of the global class for each subscriber, from a page's address", async () => {
    const { server, url } = await listen();
    const paths: unknown[] = [];
    new WebSocketServer({ server }).on('connection', (_, request) => paths.push(request.url));
    vi.stubGlobal('WebSocket', WebSocket);
    vi.stubGlobal('location', new URL('game/', url.replace('ws', 'http')));

    const connector = connectWebSocket('../rooms/a?b');
    await Promise.all([lastValueFrom(connector), lastValueFrom(connector)]);
    expect(paths).toEqual(['/rooms/a?b', '/rooms/a?b']);
  });

  it('says what to do without a global class', () => {
    vi.stubGlobal('WebSocket', undefined);
    expect(() => connectWebSocket('ws://127.0.0.1/')).toThrow(
      'connectWebSocket: there is no global WebSocket here. Pass { WebSocket }, from "ws"',
    );
  });

  it.each(['/rooms/a', 'localhost:8080', 'ws://127.0.0.1/room#1', '', 8080])(
    'refuses %j',
    (url) => {
      expect(() => connectWebSocket(url as string, { WebSocket })).toThrow(
        `connectWebSocket: url must be a ws: or wss: address without #, got ${JSON.stringify(url)}`,
      );
    },
  );
});
