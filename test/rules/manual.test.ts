import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as rules from 'tickstream/rules';
import * as sim from 'tickstream/sim';
import * as testing from 'tickstream/testing';
import ts from 'typescript';
import { expect, it } from 'vitest';

it("runs the manual's dash, its two marble tests and its match as they are written", () => {
  const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
  const blocks = [...page.replaceAll('\r\n', '\n').matchAll(/^```ts\n(.*?)^```/gms)];
  const source = blocks
    .slice(0, 4)
    .map(([, block]) => block)
    .join('\n');
  expect(source.match(/^marbles\(/gm)).toHaveLength(2);

  const code = ts.transpile(source, {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
  });
  const modules: Record<string, object> = { rules, sim, testing };
  const require = (specifier: string) => modules[specifier.replace('tickstream/', '')];
  const duel = compileFunction(`${code}; return duel;`, ['require', 'exports'])(require, {});
  expect(sim.syncTest(duel).warnings).toEqual([]);
});
