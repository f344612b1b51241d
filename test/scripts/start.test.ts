import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Scratch, tooling, usersEnvironment } from '../support/scratch';
import { facts } from './demo-facts';

const patience = { timeout: 30_000 };

function createProject() {
  return (
    Scratch.forTest()
      .copy(...tooling)
      // Not all of node_modules, where Vite would overwrite the checkout's cache.
      .link('node_modules/highlight.js')
      .link('node_modules/vite')
      .link('node_modules/ws')
      .write({
        'src/index.ts': "export const word: string = 'library-1';",
        'demos/index.html': 'gallery-1',
        'demos/shared/style.css': '.style-1 { top: 0 }',
        'demos/shared/page.html': `<style>@import '../shared/style.css';</style> {{demo}} {{files}}`,
        'demos/lab/demo.json': facts({ needsServer: true }),
        'demos/lab/index.html': 'page-1',
        'demos/lab/main.ts': "import { word } from 'tickstream'; console.log(word);",
      })
  );
}

async function start(project: Scratch, { PORT = '0', throughNpm = false } = {}) {
  const env = { ...usersEnvironment(), PORT };
  const options = { cwd: project.dir, env };
  // `npm start` would install the packages that are not linked here.
  project.write({ 'scripts/install.mjs': '' });
  const child = throughNpm
    ? spawn('npm', ['start'], options)
    : spawn(process.execPath, ['scripts/start.mjs'], options);
  // The output closes once the child and all its own children have ended.
  const exited = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });

  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const prints = (text: string) => expect.poll(() => output, patience).toContain(text);

  await prints('http://');
  const url = /http:\S+/.exec(output)![0];
  const read = async (path: string) => (await fetch(new URL(path, url))).text();
  const serves = (path: string, text: string) =>
    expect.poll(() => read(path), patience).toContain(text);
  /** The watcher takes a moment to attach to a new file, so an edit is saved until it is served. */
  const servesEdit = (files: Record<string, string>, path: string, text: string) =>
    expect
      .poll(() => (project.write(files), read(path)), { ...patience, interval: 250 })
      .toContain(text);
  /** The library's module, which a demo's script imports. */
  const library = `/@fs/${project.path('src/index.ts').replace(/^\//, '')}`;
  return { child, exited, url, library, read, prints, serves, servesEdit };
}

describe('npm start', { timeout: 120_000 }, () => {
  it('serves the site, and follows changes to it', async () => {
    const project = createProject();
    const { url, library, read, serves, servesEdit } = await start(project);
    expect(await read('/')).toContain('gallery-1');
    expect(await read('/lab/')).toContain('style-1');
    expect(await read('/lab/main.ts')).toContain(library);
    expect(await read(library)).toContain('library-1');

    project.write({ 'src/index.ts': "export const word = 'library-2';" });
    await serves(library, 'library-2');

    project.write({
      'demos/lab/index.html': 'page-2',
      'demos/shared/style.css': '.style-2 { top: 0 }',
    });
    await serves('/lab/', 'page-2');
    await serves('/lab/', 'style-2');

    // A listing follows its file, whether the page's script imports it or not.
    project.write({
      'demos/lab/notes.ts': '// notes-1',
      'demos/lab/demo.json': facts({ sources: ['notes.ts'] }),
    });
    await serves('/lab/', 'notes-1');
    await servesEdit({ 'demos/lab/notes.ts': '// notes-2' }, '/lab/', 'notes-2');

    // Many editors save by renaming a new file over the old one.
    for (const text of ['gallery-2', 'gallery-3']) {
      renameSync(project.write({ saved: text }).path('saved'), project.path('demos/index.html'));
      await serves('/', text);
    }

    project.write({
      'demos/new/demo.json': facts(),
      'demos/new/index.html': '',
      'demos/new/main.ts': "console.log('new-1');",
    });
    await serves('/new/', 'new-1');
    await serves('/new/main.ts', 'new-1');

    rmSync(project.path('demos/new'), { recursive: true });
    await expect.poll(async () => (await fetch(`${url}new/`)).status, patience).toBe(404);
    await serves(library, 'library-2');
    expect(existsSync(project.path('site')), 'the static site is left alone').toBe(false);
  });

  it("runs a demo's server.ts on the same port, and restarts it on change", async () => {
    const project = createProject().write({
      'demos/lab/server.ts': `
        import { word } from 'tickstream';
        import { WebSocketServer } from 'ws';
        export default function (server) {
          const sockets = new WebSocketServer({ server }).on('connection', (each) => each.send(word));
          return {
            close(reason: string) {
              sockets.close();
              for (const each of sockets.clients) each.close(1000, reason);
            },
          };
        }`,
    });
    const { url, prints } = await start(project);
    const connect = async () => {
      const socket = new WebSocket(url, { handshakeTimeout: 5000 });
      const closed = once(socket, 'close').then(([, reason]) => String(reason), String);
      return { closed, word: String(await once(socket, 'message')) };
    };
    const first = await connect();
    expect(first.word).toContain('library-1');

    // Source that does not compile leaves the server running.
    project.write({ 'src/index.ts': 'const broken = ;' });
    await prints('demos/lab/server.ts: ');
    expect((await connect()).word).toContain('library-1');

    project.write({ 'src/index.ts': "export const word = 'library-2';" });
    expect(await first.closed).toBe('the server has been rebuilt');
    await prints('Started demos/lab/server.ts.');
    const second = await connect();
    expect(second.word).toContain('library-2');

    rmSync(project.path('demos/lab'), { recursive: true });
    await second.closed;
    await expect(connect()).rejects.toThrow('Opening handshake has timed out');
  });

  it('prints build errors, serves the other demos, and recovers', async () => {
    const project = createProject().write({
      'demos/draft/demo.json': facts({ sources: ['later.ts'] }),
      'demos/draft/index.html': '',
      'demos/draft/main.ts': "import './later';",
    });
    const { library, read, prints, serves, servesEdit } = await start(project);
    await read('/draft/main.ts');
    await prints('Failed to resolve import "./later"');
    expect(await read(library)).toContain('library-1');
    expect(await read('/lab/')).toContain('page-1');

    project.write({ 'demos/draft/later.ts': "console.log('draft-1');" });
    await serves('/draft/main.ts', '/draft/later.ts');
    await serves('/draft/later.ts', 'draft-1');

    await servesEdit({ 'demos/draft/later.ts': 'const broken = ;' }, '/draft/later.ts', 'Error');
    await prints('const broken = ;');
    await prints('later.ts');

    await servesEdit(
      { 'demos/draft/later.ts': "console.log('draft-2');" },
      '/draft/later.ts',
      'draft-2',
    );
  });

  it('tells an open page to reload when anything that it is made of changes', async () => {
    const project = createProject();
    const { url, library, read } = await start(project);
    for (const path of ['/lab/', '/lab/main.ts', library]) await read(path);
    const socket = new WebSocket(url, 'vite-hmr');
    onTestFinished(() => socket.terminate());
    const messages: unknown[] = [];
    socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString())));
    await once(socket, 'open');

    for (const [file, content] of Object.entries({
      'src/index.ts': "export const word = 'library-2';",
      'demos/shared/page.html': '{{demo}}',
      'demos/lab/demo.json': facts({ title: 'Workshop' }),
    })) {
      messages.length = 0;
      project.write({ [file]: content });
      await expect
        .poll(() => messages, { ...patience, message: file })
        .toContainEqual(
          expect.toBeOneOf([
            { type: 'full-reload' },
            expect.objectContaining({ type: 'full-reload', path: '*' }),
          ]),
        );
    }
  });

  it('serves isolated pages on the loopback address, and no private file', async () => {
    const project = createProject().write({
      'note.txt': 'private',
      'demos-notes/note.txt': 'private',
      'demos/.env': 'private',
      'demos/.git/config': 'private',
    });
    const { url } = await start(project);
    /** Unlike `fetch`, sends the path as it is written. */
    async function request(path: string) {
      const [response] = (await once(get(url, { path }), 'response')) as [IncomingMessage];
      return { status: response.statusCode, headers: response.headers, body: await text(response) };
    }

    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const isolated = {
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    };
    expect(await request('/lab/')).toMatchObject({ status: 200, headers: isolated });
    expect(await request('/lab/main.ts')).toMatchObject({
      headers: { ...isolated, 'content-type': 'text/javascript' },
    });
    expect(await request('/lab?hz=5')).toMatchObject({
      status: 302,
      headers: { location: '/lab/?hz=5' },
    });

    for (const path of [
      '/absent',
      '/../note.txt',
      '/%2e%2e/note.txt',
      '/..%2fnote.txt',
      '/../demos-notes/note.txt',
      '/lab/../../note.txt',
      `/@fs${project.path('note.txt')}`,
      '/.env',
      '/%2eenv',
      '/.git/config',
      '/lab/../.env',
    ]) {
      const { status, body } = await request(path);
      expect(status, path).toBeOneOf([403, 404]);
      expect(body.trim(), path).not.toBe('private');
    }
  });

  it.skipIf(process.platform === 'win32')('runs twice at once, and ends on a signal', async () => {
    const project = createProject();
    const [first, second] = await Promise.all([
      start(project, { PORT: '' }),
      start(project, { PORT: '' }),
    ]);
    expect(second.url).not.toBe(first.url);

    first.child.kill('SIGINT');
    second.child.kill('SIGTERM');
    expect(await first.exited).toEqual([0, null]);
    expect(await second.exited).toEqual([0, null]);
  });

  it.skipIf(process.platform === 'win32')('ends when npm alone is told to', async () => {
    const { child, exited, read } = await start(createProject(), { throughNpm: true });
    expect(await read('/')).toContain('gallery-1');
    child.kill('SIGTERM');
    await exited;
    await expect(read('/')).rejects.toThrow('fetch failed');
  });

  it.each(['http', '-1', '65536'])('refuses PORT=%s', async (PORT) => {
    expect(await createProject().attempt('node', ['scripts/start.mjs'], { PORT })).toEqual({
      code: 1,
      stdout: '',
      stderr: `npm start: PORT must be a whole number from 0 to 65535, got "${PORT}"\n`,
    });
  });

  it('refuses a PORT that is busy', async () => {
    const other = createServer();
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void other.close());
    const PORT = String((other.address() as AddressInfo).port);

    const { code, stderr } = await createProject().attempt('node', ['scripts/start.mjs'], { PORT });
    expect(code).toBe(1);
    expect(stderr).toContain(`PORT ${PORT} cannot be used`);
  });
});
