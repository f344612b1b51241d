import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import ts from 'typescript';

/** The files that a page of the manual shows whole, by the names in their first lines. */
export function sourcesOf(page: string): Record<string, string> {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const files = text.split(/^```\w*|^(?=\/\/ [\w-]+\.ts)/m).flatMap((source) => {
    const name = /^\/\/ ([\w-]+\.ts)/.exec(source)?.[1];
    return name ? [[name, source]] : [];
  });
  return Object.fromEntries(files);
}

/** Runs a page's file with these modules and globals, and gives its exports. */
export function runFileOf(
  sources: Record<string, string>,
  file: string,
  modules: Record<string, object>,
  globals = {},
): Promise<object> {
  const code = ts.transpile(sources[file]!, {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
  });
  const scope = { ...globals, exports: {}, require: (name: string) => modules[name] };
  const body = `return (async () => { ${code}; return exports; })();`;
  return compileFunction(body, [], { contextExtensions: [scope] })();
}
