import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { get, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve } from '../../scripts/serve.mjs';
import { Scratch } from '../support/scratch';

describe('serve', async () => {
  const disk = new Scratch().write({
    'site/index.html': 'gallery',
    'site/lab/index.html': 'lab',
    'site/lab/main.js': '',
    'site/lab/physics.wasm': '',
    'site-notes/note.txt': 'outside',
    'note.txt': 'outside',
    'site-notes/index.html': 'outside',
    'site/.env': 'hidden',
    'site/.git/config': 'hidden',
  });
  symlinkSync(disk.path('site-notes'), disk.path('site/door'), 'junction');
  symlinkSync(disk.path('site-notes'), disk.path('site/lab/door'), 'junction');
  symlinkSync(disk.path('note.txt'), disk.path('site/page.html'));
  const server = await serve(disk.path('site'));

  afterAll(async () => {
    await server.close();
    disk.remove();
  });

  /** Unlike `fetch`, sends the path as it is written. */
  async function request(path: string, headers = {}) {
    const [response] = (await once(get(server.url, { path, headers }), 'response')) as [
      IncomingMessage,
    ];
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  it('serves isolated pages on the loopback address', async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await request('/lab/')).toMatchObject({
      body: 'lab',
      headers: {
        'cross-origin-opener-policy': 'same-origin',
        'cross-origin-embedder-policy': 'require-corp',
      },
    });
  });

  it.each([
    ['/lab/main.js', 'text/javascript'],
    ['/lab/physics.wasm', 'application/wasm'],
  ])('gives %s the type that browsers insist on', async (path, type) => {
    expect((await request(path)).headers['content-type']).toBe(type);
  });

  it.each(['bytes=5-2', 'bytes=-3'])('sends the whole file for the range %s', async (range) => {
    expect(await request('/', { range })).toMatchObject({ status: 200, body: 'gallery' });
  });

  it.each([
    ['serving throws', () => expect.unreachable()],
    ['a file goes before it is read', () => rmSync(disk.path('site/brief.txt'))],
  ])('loses only that request when %s', async (_, mishap) => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    disk.write({ 'site/brief.txt': 'brief' });
    server.server.prependOnceListener('request', (_, response: ServerResponse) => {
      vi.spyOn(response, 'writeHead').mockImplementation(() => (mishap(), response));
    });
    await expect(request('/brief.txt')).rejects.toThrow('socket hang up');
    expect(log).toHaveBeenCalledOnce();
    expect((await request('/')).body).toBe('gallery');
  });

  it("adds the slash after a demo's name, and keeps the query", async () => {
    expect(await request('/lab?hz=5')).toMatchObject({
      status: 302,
      headers: { location: '/lab/?hz=5' },
    });
  });

  it.each([
    '/absent',
    '/../note.txt',
    '/%2e%2e/note.txt',
    '/..%2fnote.txt',
    '/../site-notes/note.txt',
    '/..%5cnote.txt',
    '/%252e%252e/note.txt',
    '/lab/../../note.txt',
    '/door',
    '/door/',
    '/door/note.txt',
    '/lab/door',
    '/lab/%64oor/note.txt',
    '/page',
    '/page.html',
    '/.env',
    '/%2eenv',
    '/.git/config',
    '/lab/../.env',
    '/%',
    '/%00',
    '/lab/main.js/more',
  ])('has nothing at %s', async (path) => {
    expect(await request(path)).toMatchObject({ status: 404, body: 'Not found' });
  });
});
