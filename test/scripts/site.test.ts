import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Scratch } from '../support/scratch';
import { buildDemos } from '../support/test-site';
import { facts } from './demo-facts';

const serverless = [
  'arcade',
  'arena',
  'arena-p2p',
  'bullet-time',
  'jobs',
  'platformer',
  'step-lab',
  'swarm',
];

describe('the static site', { timeout: 120_000 }, () => {
  it('holds the demos that need no server, and every link is relative and leads to a file', async () => {
    const { dir } = Scratch.forTest();
    await buildDemos(dir, { hasServer: false });
    expect(new Set(readdirSync(dir))).toEqual(
      new Set([...serverless, 'index.html', '_headers', 'assets']),
    );

    const read = (path: string) => readFileSync(join(dir, path), 'utf8');
    const links = ['.', ...serverless].flatMap((folder) =>
      [...read(`${folder}/index.html`).matchAll(/ (?:href|src)="(?!#|data:)([^"]*)"/g)].map(
        ([, link]) => ({
          link: link!,
          file: join(dir, folder, link!.replace(/\/$/, '/index.html')),
        }),
      ),
    );
    expect(links.map(({ link }) => link)).toContainEqual(
      expect.stringMatching(/\/arena-online-.+\.webp$/),
    );
    expect(links.filter(({ link }) => link.startsWith('/'))).toEqual([]);
    expect(links.filter(({ file }) => !existsSync(file))).toEqual([]);

    for (const name of serverless) expect(read(`${name}/index.html`)).toMatch(/ src="[^"]+\.js"/);

    expect(read('index.html').match(/npm start/g)).toHaveLength(1);
    expect(read('_headers')).toBe(
      '/*\n  Cross-Origin-Opener-Policy: same-origin\n  Cross-Origin-Embedder-Policy: require-corp\n',
    );
  });
});

describe("a demo's page", () => {
  function render(files: Record<string, string>) {
    const script = `import { demoPage } from './scripts/demos/html.mjs';
      console.log(demoPage('lab', true));`;
    return Scratch.forTest()
      .copy('package.json', 'scripts', 'demos/shared/page.html')
      .link('node_modules')
      .write({
        'demos/lab/demo.json': facts(),
        'demos/lab/index.html': '{{about}} {{controls}}',
        'demos/lab/main.ts': '',
        ...files,
      })
      .attempt('node', ['--input-type=module', '--eval', script]);
  }

  it('keeps facts and source as text', async () => {
    const text = '"><img> $& {{title}}';
    const { stdout } = await render({
      'demos/lab/demo.json': facts({
        title: text,
        sentence: text,
        controls: { [text]: '[<img>]' },
      }),
      'demos/lab/main.ts': `// ${text}`,
    });
    expect(stdout).not.toContain('<img>');
    expect(stdout).toContain('<h1>&#34;&#62;&#60;img&#62; $&#38; {{title}}</h1>');
    expect(stdout).toContain('<kbd>&#60;img&#62;</kbd>');
    expect(stdout).toContain('// &quot;&gt;&lt;img&gt; $&amp; {{title}}');
  });

  it.each([
    ['demo.json', facts({ sources: [] }), 'lab/demo.json: sources must be a list of files, got []'],
    ['index.html', '{{abuot}}', 'index.html: {{abuot}} is not one of its slots (about, controls)'],
  ])('says what is wrong with its %s', async (file, text, message) => {
    const { stderr } = await render({ [`demos/lab/${file}`]: text });
    expect(stderr).toContain(message);
  });
});
