import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { rollup } from 'rollup';
import { root } from '../project.mjs';

/**
 * @import { Plugin, RollupOptions } from 'rollup'
 * @import { Node, StringLiteralLike } from 'typescript'
 */

/**
 * Bundles the file in each `new Worker(new URL('./file.ts', import.meta.url))` on its own, beside
 * the page's script, and points the URL at it. It goes after the TypeScript plugin.
 *
 * @param {() => Omit<RollupOptions, 'plugins'> & { plugins: Plugin[] }} options - How to build a worker.
 * @returns {Plugin}
 */
export function workers(options) {
  return {
    ...rewriteUrls(),

    // Not in `transform`, which a rebuild skips if only the worker has changed.
    async buildEnd(error) {
      if (error) return;
      const entries = new Set(
        [...this.getModuleIds()].flatMap((id) => this.getModuleInfo(id)?.meta.workers ?? []),
      );
      for (const input of entries) {
        const { plugins, ...rest } = options();
        const bundle = await rollup({ ...rest, input, plugins: [...plugins, rewriteUrls()] });
        try {
          const { output } = await bundle.generate({
            entryFileNames: outputName(input),
            inlineDynamicImports: true,
            sourcemap: true,
          });
          for (const file of output) {
            const source = file.type === 'chunk' ? file.code : file.source;
            this.emitFile({ type: 'asset', fileName: file.fileName, source });
          }
          for (const file of bundle.watchFiles) this.addWatchFile(file);
          // The workers that this one starts join the end of the loop.
          for (const { meta } of bundle.cache?.modules ?? []) {
            for (const entry of meta.workers ?? []) entries.add(entry);
          }
        } finally {
          await bundle.close();
        }
      }
    },
  };
}

/** @returns {Plugin} It lists each module's workers in `meta.workers`. */
function rewriteUrls() {
  return {
    name: 'workers',
    async transform(code, id) {
      if (!id.endsWith('.ts') || !code.includes('import.meta.url')) return null;
      const found = [];
      for (const url of (await findUrls(id, code)).reverse()) {
        const entry = resolve(dirname(id), url.text);
        if (!existsSync(entry)) this.error(`Cannot find the worker "${url.text}" of ${id}`);
        found.push(entry);
        code = `${code.slice(0, url.getStart())}'./${outputName(entry)}'${code.slice(url.end)}`;
      }
      // No line has moved, so the source map holds.
      return { code, map: null, meta: { workers: found } };
    },
  };
}

/**
 * The workers' paths. The code is parsed, since comments and strings may hold examples.
 *
 * @param {string} id
 * @param {string} code
 */
async function findUrls(id, code) {
  // Loaded late, so that a cached build with no workers is spared it.
  const { default: ts } = await import('typescript');
  /** @type {StringLiteralLike[]} */
  const urls = [];

  /**
   * @param {string} name
   * @param {Node | undefined} node - Has no arguments unless it is `new <name>(...)`.
   */
  function argumentsOf(name, node) {
    const isMatch = node && ts.isNewExpression(node) && node.expression.getText() === name;
    return (isMatch && node.arguments) || [];
  }

  /** @param {Node} node */
  function visit(node) {
    const [path, base] = argumentsOf('URL', argumentsOf('Worker', node)[0]);
    if (path && ts.isStringLiteralLike(path) && base?.getText() === 'import.meta.url') {
      if (path.text.endsWith('.ts')) urls.push(path);
    }
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(id, code, ts.ScriptTarget.Latest, true));
  return urls;
}

/** @param {string} entry - The hash of its path tells two files called worker.ts apart. */
function outputName(entry) {
  const hash = createHash('sha256').update(relative(root, entry)).digest('hex').slice(0, 8);
  return `${basename(entry, '.ts').replace(/[^\w.-]/g, '_')}-${hash}.js`;
}
