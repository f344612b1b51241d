import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { entryPoints, root } from '../project.mjs';
import { cached } from './cache.mjs';

const src = join(root, 'src');
const tsconfig = join(root, 'tsconfig.json');

/**
 * Gives rollup-plugin-dts each `name.ts` of src/ as a ready `name.d.ts`. Left to itself, that plugin
 * would set up a compiler for each entry point, in every build.
 *
 * @returns {import('rollup').Plugin}
 */
export function declarations() {
  /** @type {Record<string, string>} By path within src/. */
  let files;
  /** @param {string} id */
  const read = (id) => files[relative(src, id)];

  return {
    name: 'declarations',

    async buildStart() {
      const sources = readdirSync(src, { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('.ts'))
        .sort()
        .map((path) => join(src, path));
      // The lockfile stands for the compiler, and for the types of other packages.
      const setup = ['package.json', 'package-lock.json'].map((file) => join(root, file));
      const inputs = [...setup, tsconfig, import.meta.filename, ...sources].flatMap((file) => [
        relative(root, file),
        readFileSync(file, 'utf8'),
      ]);
      files = JSON.parse(await cached(inputs, async () => JSON.stringify(await emit())));
    },

    resolveId(specifier, importer) {
      if (importer === undefined) return specifier;
      const path = resolve(dirname(importer), specifier);
      return [`${path}.d.ts`, join(path, 'index.d.ts')].find((id) => read(id) !== undefined);
    },

    load: read,
  };
}

/** The declarations of all that the entry points import. As in `typescript`, types are not checked. */
async function emit() {
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile(tsconfig, (path) => ts.sys.readFile(path));
  const options = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    // Lets a linked node_modules count as the project's own, so that inferred types can be named.
    preserveSymlinks: true,
  };
  const host = ts.createCompilerHost(options);
  const program = ts.createProgram(
    entryPoints.map(({ source }) => source),
    options,
    host,
  );

  /** @type {Record<string, string>} */
  const files = {};
  const { diagnostics } = program.emit(undefined, (file, text) => {
    files[relative(src, file)] = text;
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host));
  return files;
}
