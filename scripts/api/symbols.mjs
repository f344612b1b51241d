import ts from 'typescript';

/**
 * @callback OnReference
 * @param {ts.Symbol} symbol - A top-level declaration.
 * @param {{ name: string, from: string }} [external] - Its origin, if that is another package.
 * @returns {void}
 */

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/**
 * What a module or a namespace exports, in order of name.
 *
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} module
 * @returns {[string, ts.Symbol][]}
 */
export function exportsOf(checker, module) {
  return checker
    .getExportsOfModule(module)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((symbol) => {
      const target = follow(checker, symbol);
      // The bundler writes a namespace's member as `const fixed_d_add: typeof add`.
      const isStandIn = target.name === `${module.name}_${symbol.name}`;
      return [symbol.name, isStandIn ? standsFor(checker, target) : target];
    });
}

/**
 * A symbol's declarations, without comments or private members.
 *
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} symbol
 * @param {OnReference} onReference - Told of all that they refer to.
 * @param {string} [exportedAs]
 * @returns {string}
 */
export function print(checker, symbol, onReference, exportedAs) {
  const prefix = exportedAs === undefined ? '' : 'export ';
  const name = exportedAs ?? plain(symbol.name);

  if (symbol.flags & ts.SymbolFlags.Module) {
    const members = exportsOf(checker, symbol).map(([as, member]) =>
      print(checker, member, onReference, as).replace(/^/gm, '    '),
    );
    return `${prefix}namespace ${name} {\n${members.join('\n')}\n}`;
  }

  /** @type {ts.Visitor} */
  function visit(node) {
    if (isPrivate(node)) return undefined;
    if (node.kind === ts.SyntaxKind.DeclareKeyword || node.kind === ts.SyntaxKind.ExportKeyword) {
      return undefined;
    }
    if (ts.isTupleTypeNode(node)) ts.setEmitFlags(node, ts.EmitFlags.SingleLine);
    if (!ts.isIdentifier(node)) return ts.visitEachChild(node, visit, undefined);

    const found = checker.getSymbolAtLocation(node);
    const target = found && follow(checker, found);
    if (target === symbol) return ts.factory.createIdentifier(name);
    const external = found && packageImport(found);
    if (target && (external || isTopLevel(target))) onReference(target, external);
    return ts.factory.createIdentifier(plain(node.text));
  }

  const lines = (symbol.declarations ?? []).map((declaration) => {
    const node = /** @type {ts.Node} */ (visit(declaration));
    const text = printer.printNode(ts.EmitHint.Unspecified, node, declaration.getSourceFile());
    if (!ts.isVariableDeclaration(declaration)) return prefix + text;
    return `${prefix}${declaration.parent.flags & ts.NodeFlags.Const ? 'const' : 'let'} ${text};`;
  });
  return lines.join('\n');
}

/**
 * Without the `$1` by which the bundler tells two names in one chunk apart.
 *
 * @param {string} name
 */
function plain(name) {
  return name.replace(/\$\d+$/, '');
}

/**
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} symbol
 */
function follow(checker, symbol) {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/**
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} standIn
 */
function standsFor(checker, standIn) {
  const node = /** @type {ts.VariableDeclaration | undefined} */ (standIn.declarations?.[0]);
  const name = node?.type?.getChildren().find(ts.isIdentifier);
  const symbol = name && checker.getSymbolAtLocation(name);
  if (!symbol) throw new Error(`Cannot tell what ${standIn.name} stands for`);
  return follow(checker, symbol);
}

/** @param {ts.Symbol} symbol */
function packageImport(symbol) {
  const node = symbol.declarations?.find(ts.isImportSpecifier);
  if (!node) return undefined;
  const from = node.parent.parent.parent.moduleSpecifier.getText().slice(1, -1);
  return from.startsWith('.') ? undefined : { name: (node.propertyName ?? node.name).text, from };
}

/** @param {ts.Symbol} symbol */
function isTopLevel(symbol) {
  const node = symbol.declarations?.[0];
  const statement = node && ts.isVariableDeclaration(node) ? node.parent.parent : node;
  return statement?.parent !== undefined && ts.isSourceFile(statement.parent);
}

/**
 * A private constructor does not count: it tells users that they cannot call `new`.
 *
 * @param {ts.Node} node
 */
function isPrivate(node) {
  if (!ts.isClassElement(node) || !node.name) return false;
  const flags = ts.getCombinedModifierFlags(node);
  return ts.isPrivateIdentifier(node.name) || (flags & ts.ModifierFlags.Private) !== 0;
}
