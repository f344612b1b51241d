import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { reportApi } from '../../scripts/api/report.mjs';
import { Scratch } from '../support/scratch';

/** A small package, as the bundler declares it. */
const dist = {
  'dist/index.d.ts': `
    import { Observable } from 'rxjs';
    import { Options as Options$1 } from './types/chunk.js';
    /** Falls. */
    declare class Ball { #private; private spin; private constructor(); y$: Observable<number>; }
    declare function drop(options: Options$1): Ball;
    export { drop, Ball };`,
  'dist/math.d.ts': `
    import { Ball } from './index.js';
    declare function add$1(a: Ball): number;
    declare const ONE = 1;
    declare const fixed_d_ONE: typeof ONE;
    declare namespace fixed_d { export { fixed_d_ONE as ONE, add$1 as add }; }
    export { fixed_d as fixed };`,
  'dist/types/chunk.d.ts': `
    type Metres = number;
    type Unused = string;
    interface Options { height: Metres }
    export type { Options, Unused };`,
};

function edited(edit: (text: string) => string) {
  return Object.fromEntries(Object.entries(dist).map(([file, text]) => [edit(file), edit(text)]));
}

/** The code of each entry point's report, on one line. */
function report(files: Record<string, string>) {
  const project = Scratch.forTest().write(files);
  const entries = ['index', 'math'].map((name) => ({
    name,
    specifier: `game/${name}`,
    file: project.path(`dist/${name}.d.ts`),
  }));
  return reportApi(entries).map(({ text }) =>
    text
      .split(/```\w*/)[1]!
      .replace(/\s+/g, ' ')
      .trim(),
  );
}

describe('the API report', () => {
  it('has full signatures, and the unexported types that they reach', () => {
    expect(report(dist)).toEqual([
      [
        "import { Observable } from 'rxjs';",
        'export class Ball { private constructor(); y$: Observable<number>; }',
        'export function drop(options: Options): Ball;',
        '// Not exported',
        'interface Options { height: Metres; }',
        'type Metres = number;',
      ].join(' '),
      [
        "import { Ball } from 'game/index';",
        'export namespace fixed { export const ONE = 1; export function add(a: Ball): number; }',
      ].join(' '),
    ]);
  });

  it.each([
    ['a comment', 'Falls', 'Drops'],
    ['a private member', 'private spin;', 'private turn; private static count;'],
    ["a chunk's name", 'chunk', 'types2'],
    ["the bundler's suffixes", '$1', '$2'],
    ['the order of exports', 'drop, Ball', 'Ball, drop'],
  ])('does not change with %s', (_, from, to) => {
    const changed = edited((text) => text.split(from).join(to));
    expect(changed).not.toEqual(dist);
    expect(report(changed)).toEqual(report(dist));
  });

  it('fails its check when a signature changes, and shows how', async () => {
    const manifest = { name: 'game', exports: { '.': '', './math': '' } };
    const project = Scratch.forTest()
      .copy('scripts/api', 'scripts/api.mjs', 'scripts/project.mjs')
      .link('node_modules/typescript')
      .write({ ...dist, 'package.json': JSON.stringify(manifest) });
    await project.run('node', ['scripts/api.mjs']);
    const accepted = readFileSync(project.path('api/index.md'), 'utf8');

    project.write(edited((text) => text.replace('Metres = number', 'Metres = bigint')));
    const { code, stdout, stderr } = await project.attempt('node', ['scripts/api.mjs', '--check']);

    expect(code).toBe(1);
    expect(stdout).toContain('-type Metres = number;\n+type Metres = bigint;');
    expect(stdout).not.toContain('math.md');
    expect(stderr).toContain('npm run api');
    expect(readFileSync(project.path('api/index.md'), 'utf8')).toBe(accepted);
  });
});
