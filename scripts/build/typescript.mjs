import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import { entryPoints, root } from '../project.mjs';
import { kernels } from './kernels.mjs';

/**
 * Compiles TypeScript a file at a time, and resolves the package's public names to its source.
 * Types are not checked here, which keeps a build quick: that is the job of `npm run typecheck`.
 * It brings `kernels` with it, since the source cannot be built without them.
 *
 * @returns {import('rollup').Plugin}
 */
export function typescript() {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), (path) =>
    ts.sys.readFile(path),
  );
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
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

    transform(code, fileName) {
      if (!fileName.endsWith('.ts')) return null;
      const { outputText, sourceMapText, diagnostics } = ts.transpileModule(code, {
        fileName,
        compilerOptions: { ...options, sourceMap: true },
        reportDiagnostics: true,
      });
      for (const { messageText, start } of diagnostics ?? []) {
        this.error(ts.flattenDiagnosticMessageText(messageText, '\n'), start);
      }
      return { code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ''), map: sourceMapText };
    },
  };
}
