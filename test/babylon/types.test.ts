import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const fixtures = ['types', 'bind-types', 'physics-types', 'rendering-types', 'crowd-types'].map(
  (name) => fileURLToPath(new URL(`${name}.fixture.ts`, import.meta.url)).replaceAll('\\', '/'),
);

/** The compiler's complaints about the fixtures, with `packageName` as their only Babylon. */
function compile(packageName: string) {
  const { config } = ts.readConfigFile(`${root}/tsconfig.json`, (path) => ts.sys.readFile(path));
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, root).options, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => {
    const text = ts.sys.readFile(path);
    return fixtures.includes(path) ? text?.replace('@babylonjs/core', packageName) : text;
  };
  const program = ts.createProgram(fixtures, options, host);
  const diagnostics = fixtures.flatMap((fixture) => {
    const source = program.getSourceFile(fixture)!;
    expect(source.text).toContain(`from '${packageName}'`);
    return ts.getPreEmitDiagnostics(program, source);
  });
  return ts.formatDiagnostics(diagnostics, host);
}

it.each(['@babylonjs/core', 'babylonjs'])(
  'accepts the objects of %s, and rejects the wrong ones',
  (packageName) => expect(compile(packageName)).toBe(''),
  120_000,
);
