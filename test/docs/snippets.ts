import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import ts from 'typescript';
import type { Node, Page } from './markdown';
import { declared, exported, imported, type Name, parse } from './names';

/** A code block as a module that can be checked. */
export interface Snippet {
  /** Its path in the project that is checked. */
  file: string;
  /** The block, line for line, and after it the imports that it takes for granted. */
  code: string;
  page: string;
  firstLine: number;
  lastLine: number;
}

/** A name that a snippet may use, and the module that has it. */
type Offer = Name & { from: string };

const EXTENSIONS: Record<string, string> = {
  ts: 'ts',
  typescript: 'ts',
  js: 'js',
  mjs: 'js',
  javascript: 'js',
};

const library = context('library');
const usual = context('usual');

/**
 * A page's code blocks. A name that a block uses but does not declare is taken from the first of:
 *
 * 1. `context/<page>.ts`, which also gives the signatures of a `js` block's functions
 * 2. the latest block above it that declares the name
 * 3. `context/usual.ts`
 * 4. the imports of the blocks above, and then `context/library.ts`
 *
 * The last is only for blocks that show no imports: one that shows any must show all.
 */
export function snippetsOf({ path, nodes }: Page): Snippet[] {
  const own = context(basename(path, '.md').toLowerCase());
  const earlier: Offer[] = [];
  const earlierImports: Offer[] = [];

  return nodes.flatMap(filesOf).map(({ folder, name, text, firstLine }) => {
    const source = parse(text, name);
    const [declarations, imports] = [declared(source), imported(source)];
    const offers = [...own, ...earlier, ...usual];
    if (imports.length === 0) offers.push(...earlierImports, ...library);

    const isJs = name.endsWith('.js');
    const words = new Set(text.match(/[\w$]+/g));
    for (const { name } of [...declarations, ...imports]) words.delete(name);
    const taken = offers.filter(
      ({ name, kind }) => !(isJs && kind === 'type') && words.delete(name),
    );

    // For the blocks below. Each goes out as `name_`, since the block itself may export `name`.
    const given = [...declarations, ...imports].filter(
      (each, i, all) => all.findIndex(({ name }) => name === each.name) === i,
    );
    const from = `../${folder}/${name.replace(/\.ts$/, '')}`;
    earlier.unshift(...declarations.map((each) => ({ ...each, from })));
    earlierImports.unshift(...imports.map((each) => ({ ...each, from })));

    const code = [
      isJs ? withSignatures(source, own) : text,
      ...taken.map(importOf),
      `export { ${given.map((each) => `${keyword(each)}${each.name} as ${each.name}_`).join()} };`,
    ].join('\n');
    const lastLine = firstLine + text.split('\n').length - 1;
    return { file: `${path}/${folder}/${name}`, code, page: path, firstLine, lastLine };
  });
}

/** A block is one file, unless comments such as `// worker.ts` divide it into several. */
function filesOf({ type, lang, value = '', position }: Node) {
  const extension = EXTENSIONS[lang?.toLowerCase() ?? ''];
  if (type !== 'code' || !extension) return [];

  let line = position.start.line + 1;
  return value.split(/^(?=\/\/ [\w-]+\.[tj]s$)/m).map((text) => {
    const name = /^\/\/ ([\w-]+\.[tj]s)\n/.exec(text)?.[1] ?? `snippet.${extension}`;
    const firstLine = line;
    line += text.split('\n').length - 1;
    return { folder: String(position.start.line), name, text, firstLine };
  });
}

/** Gives each function the type of its namesake in the page's context, and moves no line. */
function withSignatures(source: ts.SourceFile, signatures: Offer[]): string {
  return source.statements.filter(ts.isFunctionDeclaration).reduceRight((text, node) => {
    const match = signatures.find(({ name }) => name === node.name?.text);
    if (!match) return text;
    const at = node.getStart(source);
    const comment = `/** @type {typeof import('${match.from}').${match.name}} */ `;
    return text.slice(0, at) + comment + text.slice(at);
  }, source.text);
}

function context(name: string): Offer[] {
  const file = join(import.meta.dirname, 'context', `${name}.ts`);
  const names = existsSync(file) ? exported(file) : [];
  return names.map((each) => ({ ...each, from: `#context/${name}` }));
}

function importOf(offer: Offer): string {
  const { name, from } = offer;
  const binding = from.startsWith('#') ? name : `${name}_ as ${name}`;
  return `import { ${keyword(offer)}${binding} } from '${from}';`;
}

function keyword({ kind }: Name): string {
  return kind === 'type' ? 'type ' : '';
}
