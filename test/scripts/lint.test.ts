import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { layerRules } from '../../scripts/layers.mjs';
import { Scratch, tool } from '../support/scratch';

/** What each folder of src/ may import, besides `internal`. */
const layers: Record<string, string[]> = {
  internal: [],
  time: [],
  loop: ['time'],
  events: ['time', 'loop'],
  input: ['time', 'loop'],
  math: [],
  columns: ['math'],
  jobs: ['time', 'loop', 'math', 'columns'],
  sim: ['time', 'loop', 'input', 'math', 'columns', 'recording'],
  rules: ['time', 'loop'],
  net: ['time', 'loop', 'math', 'sim'],
  server: ['time', 'loop', 'math', 'sim', 'net'],
  colyseus: ['time', 'loop', 'math', 'sim', 'net', 'server'],
  babylon: ['time', 'loop', 'input', 'math', 'columns'],
  recording: ['time', 'loop', 'input', 'math'],
  testing: ['time', 'loop', 'input', 'math', 'sim', 'net', 'recording'],
  devtools: ['time', 'loop', 'sim', 'net', 'recording', 'testing'],
};
const folders = Object.keys(layers);

/** Lints the files with the project's rules, and gives the faults. */
async function lint(files: Record<string, string>) {
  const project = Scratch.forTest().copy('.oxlintrc.json', '.oxlint-layers.json').write(files);
  const { stdout } = await project.attempt('node', [tool('oxlint/bin/oxlint'), '--format=json']);
  const report: { diagnostics: { code: string; labels: { span: { line: number } }[] }[] } =
    JSON.parse(stdout);
  return report.diagnostics.map(({ code, labels }) => ({ code, line: labels[0]!.span.line }));
}

/** Those of the imports that the linter accepts in a file. */
async function accepted(file: string, imports: string[]) {
  const code = imports.map((from, i) => `import { a${i} } from '${from}';`).join('\n');
  const faults = (await lint({ [file]: code })).filter(({ code }) => code.includes('restricted'));
  return imports.filter((_, i) => !faults.some(({ line }) => line === i + 1));
}

describe('the linter', () => {
  it('has the rules that the table of layers gives', () => {
    const saved = readFileSync(new URL('../../.oxlint-layers.json', import.meta.url), 'utf8');
    expect(JSON.parse(saved), 'Run `npm run layers`.').toEqual(layerRules);
  });

  it.each(folders)('holds src/%s to its layer, and to the doors of subsystems', async (folder) => {
    const others = folders.filter((name) => name !== folder);
    const allowed = others.filter((name) => name === 'internal' || layers[folder]!.includes(name));
    const isNode = ['server', 'colyseus'].includes(folder);
    const packages = [
      ...(isNode || folder === 'jobs' ? ['node:worker_threads'] : []),
      ...(isNode ? ['node:fs'] : []),
      ...(folder === 'server' ? ['ws'] : []),
    ];

    for (const [file, up, near] of [
      ['file.ts', '..', ['./neighbour']],
      ['part/file.ts', '../..', ['./neighbour', '../sibling']],
    ] as const) {
      const result = await accepted(`src/${folder}/${file}`, [
        ...others.flatMap((name) =>
          ['', '/part', '/part/file', '/index'].map((path) => `${up}/${name}${path}`),
        ),
        'rxjs',
        ...near,
        'node:worker_threads',
        'node:fs',
        'ws',
        '../sibling/part/file',
        './part/file',
        '..',
        '../..',
        '../index',
        './index',
        'tickstream',
        'babylonjs',
        '@babylonjs/core',
        '@babylonjs/core/scene',
        '@colyseus/core',
      ]);
      expect(result).toEqual([
        ...allowed.map((name) => `${up}/${name}/part`),
        'rxjs',
        ...near,
        ...packages,
      ]);
    }
  });

  it('keeps the other entry points out of the main one', async () => {
    const imports = folders.map((name) => `./${name}`);
    expect(await accepted('src/index.ts', imports)).toEqual(
      ['time', 'loop', 'events', 'input'].map((name) => `./${name}`),
    );
  });

  it.each(['src/time/part', 'demos/any'])(
    'forbids a cycle in %s, also of types',
    async (folder) => {
      const faults = await lint({
        [`${folder}/a.ts`]: "import type { B } from './b';\nexport interface A { b: B }",
        [`${folder}/b.ts`]: "import type { A } from './a';\nexport interface B { a: A }",
      });
      expect(faults.map(({ code }) => code)).toEqual(['import(no-cycle)', 'import(no-cycle)']);
    },
  );

  it('lets demos import the package by its public names only', async () => {
    const good = ['tickstream', 'tickstream/math', 'babylonjs', '../shared/panel'];
    const bad = ['../../src', '../../src/math', '../../dist/index.js', 'tickstream/math/vec3'];
    expect(await accepted('demos/any/main.ts', [...good, ...bad])).toEqual(good);
  });

  it('wants return types and no `any` in the source, but not in tests', async () => {
    const loose = 'export function echo(value: any) { return value; }';
    const inSource = await lint({ 'src/time/file.ts': loose });
    expect(inSource.map(({ code }) => code).join()).toMatch(/no-explicit-any/);
    expect(inSource.map(({ code }) => code).join()).toMatch(/explicit-function-return-type/);
    expect(await lint({ 'test/time/file.ts': loose })).toEqual([]);
  });
});

it("the source's type check knows no Node globals", async () => {
  const project = Scratch.forTest()
    .copy('tsconfig.json', 'tsconfig.src.json')
    .link('node_modules')
    .write({ 'src/time/file.ts': "import 'rxjs';\nexport const now = process.hrtime();" });
  const { stdout } = await project.attempt('node', [
    tool('typescript/bin/tsc'),
    '--project',
    'tsconfig.src.json',
  ]);
  expect(stdout).toContain("Cannot find name 'process'");
});

it('the type check covers tests, demos and scripts', async () => {
  const files = ['demos/lab/main.ts', 'scripts/task.mjs', 'test/time/file.test.ts'];
  const project = Scratch.forTest()
    .copy('.gitignore', 'package.json', 'tsconfig.json', 'tsconfig.src.json')
    .link('node_modules')
    .write({ 'src/index.ts': 'export {};' })
    .write(Object.fromEntries(files.map((file) => [file, 'export const a = [1][0].toFixed();'])));
  const { code, stdout } = await project.attempt('npm', ['run', 'typecheck']);
  expect(code).toBe(1);
  expect(files.filter((file) => stdout.includes(file))).toEqual(files);
});
