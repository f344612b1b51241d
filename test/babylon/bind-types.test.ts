import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const fixture = fileURLToPath(new URL('bind-types.fixture.ts', import.meta.url)).replaceAll(
  '\\',
  '/',
);

/** The compiler's complaints about the fixture, with `packageName` as its only Babylon. */
function compile(packageName: string) {
  const { config } = ts.readConfigFile(`${root}/tsconfig.json`, (path) => ts.sys.readFile(path));
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, root).options, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => {
    const text = ts.sys.readFile(path);
    return path === fixture ? text?.replace('@babylonjs/core', packageName) : text;
  };
  const program = ts.createProgram([fixture], options, host);
  const source = program.getSourceFile(fixture)!;
  expect(source.text).toContain(`from '${packageName}'`);
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program, source), host);
}

it.each(['@babylonjs/core', 'babylonjs'])(
  'accepts the objects of %s, and rejects the wrong ones',
  (packageName) => expect(compile(packageName)).toBe(''),
  120_000,
);
