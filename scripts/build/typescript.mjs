import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import { entryPoints, root } from '../project.mjs';

/**
 * Compiles TypeScript a file at a time, and resolves the package's public names to its source.
 * Types are not checked here, which keeps a build quick: that is the job of `npm run typecheck`.
 *
 * @returns {import('rollup').Plugin}
 */
export function typescript() {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), (path) =>
    ts.sys.readFile(path),
  );
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);

  return {
    name: 'typescript',

    resolveId(specifier, importer) {
      if (importer === undefined || !specifier.startsWith('.')) {
        return entryPoints.find((entry) => entry.specifier === specifier)?.source;
      }
      const path = resolve(dirname(importer), specifier);
      return [`${path}.ts`, join(path, 'index.ts')].find((file) => existsSync(file));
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
