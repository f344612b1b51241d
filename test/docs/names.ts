import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../../scripts/project.mjs';

/** A name at the top of a module. */
export interface Name {
  name: string;
  kind: 'value' | 'type';
}

export function parse(code: string, file = 'snippet.ts'): ts.SourceFile {
  return ts.createSourceFile(file, code, ts.ScriptTarget.Latest);
}

export function imported({ statements }: ts.SourceFile): Name[] {
  return statements.filter(ts.isImportDeclaration).flatMap(({ importClause: clause }) => {
    const bindings = clause?.namedBindings;
    const named = bindings && ts.isNamedImports(bindings) ? bindings.elements : [bindings];
    const allTypes = clause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
    return [clause, ...named].flatMap((node) => {
      const isType = allTypes || (node !== undefined && 'isTypeOnly' in node && node.isTypeOnly);
      return node?.name ? [nameOf(node.name, isType)] : [];
    });
  });
}

export function declared({ statements }: ts.SourceFile): Name[] {
  const bound = (node: ts.Node): Name[] => {
    if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(bound);
    if (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) {
      return ts.isIdentifier(node.name) ? [nameOf(node.name)] : node.name.elements.flatMap(bound);
    }
    const name = ts.getNameOfDeclaration(node as ts.DeclarationStatement);
    const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
    return name && ts.isIdentifier(name) && !ts.isExpressionStatement(node)
      ? [nameOf(name, isType)]
      : [];
  };
  return statements.flatMap(bound);
}

/** What a file exports, also by way of `export *`. */
export function exported(file: string): Name[] {
  const source = parse(readFileSync(file, 'utf8'));
  const isExported = (node: ts.Statement) => /^export\b/.test(node.getText(source));
  const own = declared(ts.factory.updateSourceFile(source, source.statements.filter(isExported)));

  const passedOn = source.statements.filter(ts.isExportDeclaration).flatMap((node) => {
    const { exportClause: clause, moduleSpecifier, isTypeOnly } = node;
    if (!clause) return exported(resolve((moduleSpecifier as ts.StringLiteral).text, file));
    if (ts.isNamespaceExport(clause)) return [nameOf(clause.name)];
    return clause.elements.map((each) => nameOf(each.name, isTypeOnly || each.isTypeOnly));
  });
  return [...own, ...passedOn];
}

const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), (path) => ts.sys.readFile(path));
const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, root);

function resolve(specifier: string, importer: string): string {
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, options, ts.sys);
  if (!resolvedModule) throw new Error(`${importer} exports from '${specifier}', which is missing`);
  return resolvedModule.resolvedFileName;
}

function nameOf({ text }: { text: string }, isType = false): Name {
  return { name: text, kind: isType ? 'type' : 'value' };
}
