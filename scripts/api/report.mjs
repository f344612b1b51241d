import ts from 'typescript';
import { exportsOf, print } from './symbols.mjs';

/** @typedef {{ specifier: string, name: string, file: string }} Entry */

/**
 * For each entry point, what it exports, and the unexported types that those refer to. All is in
 * order of name, so that nothing depends on the way in which the bundler laid out the declarations.
 *
 * @param {Entry[]} entries - Each `file` is a bundled `.d.ts`.
 */
export function reportApi(entries) {
  // Names are only followed, never checked, so the standard library need not be read.
  const options = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
  const files = entries.map(({ file }) => file);
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();

  const modules = entries.map(({ specifier, name, file }) => {
    const source = program.getSourceFile(file);
    const symbol = source && checker.getSymbolAtLocation(source);
    if (!symbol) throw new Error(`${file} is not a module`);
    return { specifier, name, exports: exportsOf(checker, symbol) };
  });

  /** @type {Map<ts.Symbol, { name: string, from: string }>} The first to export a name owns it. */
  const homes = new Map();
  for (const { specifier, exports } of modules) {
    for (const [name, symbol] of exports) {
      if (!homes.has(symbol)) homes.set(symbol, { name, from: specifier });
    }
  }

  return modules.map(({ specifier, name, exports }) => ({
    name,
    text: reportModule(checker, specifier, exports, homes),
  }));
}

/**
 * @param {ts.TypeChecker} checker
 * @param {string} specifier
 * @param {[string, ts.Symbol][]} exports
 * @param {Map<ts.Symbol, { name: string, from: string }>} homes
 */
function reportModule(checker, specifier, exports, homes) {
  const own = new Set(exports.map(([, symbol]) => symbol));
  /** @type {Set<string>} */
  const imports = new Set();
  /** @type {Set<ts.Symbol>} */
  const hidden = new Set();

  /** @type {import('./symbols.mjs').OnReference} */
  function note(symbol, external) {
    if (own.has(symbol)) return;
    const home = external ?? homes.get(symbol);
    if (home) imports.add(`import { ${home.name} } from '${home.from}';`);
    else hidden.add(symbol);
  }

  const exported = exports.map(([name, symbol]) => print(checker, symbol, note, name));
  const unexported = [];
  // The set grows while it is read.
  for (const symbol of hidden) unexported.push(print(checker, symbol, note));

  const code = [
    [...imports].sort().join('\n'),
    ...exported,
    ...(unexported.length > 0 ? ['// Not exported', ...unexported.sort()] : []),
  ];
  const block = `\`\`\`ts\n${code.filter(Boolean).join('\n\n')}\n\`\`\``;
  return `# ${specifier}\n\nWritten by \`npm run api\`.\n\n${block}\n`;
}
