import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Scratch, tooling, usersEnvironment } from '../support/scratch';
import { facts } from './demo-facts';

const patience = { timeout: 30_000 };

function createProject() {
  return Scratch.forTest()
    .copy(...tooling)
    .link('node_modules')
    .write({
      'src/index.ts': "export const word: string = 'library-1';",
      'demos/index.html': 'gallery-1',
      'tmp/.keep': '',
      'demos/shared/style.css': 'style-1',
      'demos/shared/page.html': '{{demo}} {{files}}',
      'demos/lab/demo.json': facts({ needsServer: true }),
      'demos/lab/index.html': 'page-1',
      'demos/lab/main.ts': "import { word } from 'tickstream'; console.log(word);",
    });
}

async function start(project: Scratch, { PORT = '0', throughNpm = false } = {}) {
  const env = { ...usersEnvironment(), PORT, TMPDIR: project.path('tmp') };
  const options = { cwd: project.dir, env };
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
  return { child, exited, url, read, prints, serves };
}

describe('npm start', { timeout: 120_000 }, () => {
  it('serves the site, and follows changes to it', async () => {
    const project = createProject();
    const { read, serves } = await start(project);
    expect(await read('/')).toBe('gallery-1');
    expect(await read('/lab/main.js')).toContain('library-1');
    expect(await read('/vendor/babylon.js')).toContain('BABYLON');
    expect(await read('/lab/main.ts')).toBe('Not found');

    project.write({ 'src/index.ts': "export const word = 'library-2';" });
    await serves('/lab/main.js', 'library-2');

    project.write({ 'demos/lab/index.html': 'page-2', 'demos/shared/style.css': 'style-2' });
    await serves('/lab/', 'page-2');
    await serves('/shared/style.css', 'style-2');

    // A listing follows its file, whether the page's script imports it or not.
    project.write({
      'demos/lab/notes.ts': '// notes-1',
      'demos/lab/demo.json': facts({ sources: ['notes.ts'] }),
    });
    await serves('/lab/', 'notes-1');
    project.write({ 'demos/lab/notes.ts': '// notes-2' });
    await serves('/lab/', 'notes-2');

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
    await serves('/new/main.js', 'new-1');

    rmSync(project.path('demos/new'), { recursive: true });
    await serves('/new/main.js', 'Not found');
    await serves('/lab/main.js', 'library-2');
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
      const socket = new WebSocket(url);
      const closed = once(socket, 'close').then(([, reason]) => String(reason), String);
      return { closed, word: String(await once(socket, 'message')) };
    };
    const first = await connect();
    expect(first.word).toContain('library-1');

    project.write({ 'src/index.ts': "export const word = 'library-2';" });
    expect(await first.closed).toBe('the server has been rebuilt');
    await prints('Rebuilt.');
    const second = await connect();
    expect(second.word).toContain('library-2');

    rmSync(project.path('demos/lab'), { recursive: true });
    await second.closed;
    await expect(connect()).rejects.toThrow('Unexpected server response');
  });

  it('prints build errors, serves the other demos, and recovers', async () => {
    const project = createProject().write({
      'demos/draft/demo.json': facts({ sources: ['later.ts'] }),
      'demos/draft/index.html': '',
      'demos/draft/main.ts': "import './later';",
    });
    const { read, prints, serves } = await start(project);
    await prints('Could not resolve "./later"');
    expect(await read('/lab/main.js')).toContain('library-1');
    expect(await read('/lab/')).toContain('page-1');

    project.write({ 'demos/draft/later.ts': "console.log('draft-1');" });
    await serves('/draft/main.js', 'draft-1');

    project.write({ 'demos/draft/later.ts': 'const broken = ;' });
    await prints('const broken = ;');
    await prints('later.ts');

    project.write({ 'demos/draft/later.ts': "console.log('draft-2');" });
    await serves('/draft/main.js', 'draft-2');
  });

  it.skipIf(process.platform === 'win32')('runs twice at once, and ends on a signal', async () => {
    const project = createProject();
    const [first, second] = await Promise.all([
      start(project, { PORT: '' }),
      start(project, { PORT: '' }),
    ]);
    expect(second.url).not.toBe(first.url);

    const built = () =>
      readdirSync(project.path('tmp')).filter((name) => name.startsWith('tickstream'));
    expect(built()).toHaveLength(2);

    first.child.kill('SIGINT');
    second.child.kill('SIGTERM');
    expect(await first.exited).toEqual([0, null]);
    expect(await second.exited).toEqual([0, null]);
    expect(built()).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('ends when npm alone is told to', async () => {
    const { child, exited, read } = await start(createProject(), { throughNpm: true });
    expect(await read('/')).toBe('gallery-1');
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
