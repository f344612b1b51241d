import { createRequire } from 'node:module';
import { relative } from 'node:path';
import type { BrowserName, CompatData, Identifier } from '@mdn/browser-compat-data';
import ts from 'typescript';
import { root } from '../../scripts/project.mjs';

const data = createRequire(import.meta.url)('@mdn/browser-compat-data') as CompatData;
const features = { ...data.api, ...data.javascript.builtins } as Record<string, Identifier>;

export type Browsers = Partial<Record<BrowserName, number>>;

/**
 * Lists each use of a built-in that one of `browsers` lacks, as `file: feature`. The compiler says
 * which built-in a name means, and MDN's data says since when each browser has it.
 */
export function findNewerApis(files: string[], browsers: Browsers): string[] {
  const { config } = ts.readConfigFile(`${root}/tsconfig.json`, (path) => ts.sys.readFile(path));
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, root);
  const lib = ['lib.esnext.d.ts', 'lib.dom.d.ts'];
  const program = ts.createProgram(files, { ...options, lib, types: [] });
  const checker = program.getTypeChecker();
  const found = new Set<string>();

  function symbolOf(name: ts.Identifier) {
    const { parent } = name;
    const isDestructured =
      ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === name;
    if (isDestructured) return checker.getTypeAtLocation(parent.parent).getProperty(name.text);
    return checker.getSymbolAtLocation(name);
  }

  function check(name: ts.Identifier) {
    const declaration = symbolOf(name)?.declarations?.[0];
    if (!declaration || !program.isSourceFileDefaultLibrary(declaration.getSourceFile())) return;
    const { parent } = name;
    // A member may be declared on a mixin that MDN does not list, so its receiver is tried too.
    const isMember = ts.isPropertyAccessExpression(parent) && parent.name === name;
    const receiver = isMember ? checker.getTypeAtLocation(parent.expression) : undefined;
    const owners = [ownerOf(declaration), receiver?.getNonNullableType().symbol?.name];
    for (const owner of owners) {
      const feature = featureOf(owner, name.text);
      if (!feature?.__compat) continue;
      const file = relative(root, name.getSourceFile().fileName);
      if (!isInAll(feature, browsers))
        found.add(`${file}: ${owner ? `${owner}.` : ''}${name.text}`);
      return;
    }
  }

  function visit(node: ts.Node) {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    if (ts.isIdentifier(node)) check(node);
    ts.forEachChild(node, visit);
  }

  for (const file of files) visit(program.getSourceFile(file)!);
  return [...found].sort();
}

/** The interface, class or namespace that declares a member. It is '' for a global. */
function ownerOf(declaration: ts.Declaration): string {
  const owner = ts.findAncestor(
    declaration.parent,
    (node) =>
      ts.isInterfaceDeclaration(node) ||
      ts.isVariableDeclaration(node) ||
      ts.isModuleDeclaration(node),
  ) as ts.NamedDeclaration | undefined;
  return owner?.name?.getText().replace(/^Readonly|Constructor$/, '') ?? '';
}

function featureOf(owner: string | undefined, name: string): Identifier | undefined {
  if (owner === undefined) return undefined;
  if (owner === '') return features[name] ?? features.Window![name];
  const members =
    features[/^(Big)?(Int|Uint|Float)\d+\w*Array$/.test(owner) ? 'TypedArray' : owner];
  return members?.[name] ?? members?.[`${name}_static`] ?? features[owner]?.[name];
}

function isInAll({ __compat }: Identifier, browsers: Browsers): boolean {
  return Object.entries(browsers).every(([browser, oldest]) =>
    [__compat?.support[browser as BrowserName] ?? []].flat().some((support) => {
      const { version_added: added, version_removed: removed } = support;
      if (!added || support.flags || support.prefix || support.alternative_name) return false;
      const version = (text: string) => parseFloat(text.replace('≤', ''));
      return version(added) <= oldest && !(removed && version(removed) <= oldest);
    }),
  );
}
