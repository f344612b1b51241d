import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { entryPoints, root } from '../project.mjs';
import { cached } from './cache.mjs';
import { kernels } from './kernels.mjs';

const tsconfig = join(root, 'tsconfig.json');

/**
 * Compiles TypeScript a file at a time, and resolves the package's public names to its source.
 * Types are not checked here, which keeps a build quick: that is the job of `npm run typecheck`.
 * It brings `kernels` with it, since the source cannot be built without them.
 *
 * @returns {import('rollup').Plugin}
 */
export function typescript() {
  const compiler = createRequire(import.meta.url).resolve('typescript/package.json');
  const setup = [compiler, tsconfig, import.meta.filename].map((file) =>
    readFileSync(file, 'utf8'),
  );
  const assembly = kernels();

  return {
    ...assembly,
    name: 'typescript',

    resolveId(specifier, importer) {
      if (importer === undefined || !specifier.startsWith('.')) {
        return entryPoints.find((entry) => entry.specifier === specifier)?.source;
      }
      const path = resolve(dirname(importer), specifier);
      const files = [`${path}.ts`, join(path, 'index.ts')];
      return assembly.resolveId(specifier, importer) ?? files.find((file) => existsSync(file));
    },

    async transform(code, fileName) {
      if (!fileName.endsWith('.ts')) return null;
      const inputs = [...setup, relative(root, fileName), code];
      const compile = async () => JSON.stringify(await transpile(this, code, fileName));
      return JSON.parse(await cached(inputs, compile));
    },
  };
}

/**
 * @param {import('rollup').TransformPluginContext} context
 * @param {string} code
 * @param {string} fileName
 */
async function transpile(context, code, fileName) {
  // Loading the compiler takes a second, which a cached build is spared.
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile(tsconfig, (path) => ts.sys.readFile(path));
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  const { outputText, sourceMapText, diagnostics } = ts.transpileModule(code, {
    fileName,
    compilerOptions: { ...options, sourceMap: true },
    reportDiagnostics: true,
  });
  for (const { messageText, start } of diagnostics ?? []) {
    context.error(ts.flattenDiagnosticMessageText(messageText, '\n'), start);
  }
  return { code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ''), map: sourceMapText };
}
