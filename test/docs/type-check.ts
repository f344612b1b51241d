import { join } from 'node:path';
import { root } from '../../scripts/project.mjs';
import { Scratch, tool } from '../support/scratch';
import type { Snippet } from './snippets';

interface Diagnostic {
  message: string;
  filename: string;
  labels: { span: { line: number } }[];
}

const tsconfig = {
  extends: join(root, 'tsconfig.json'),
  compilerOptions: {
    // As a game's own project has it: `strict`, and a column's `y[row]` is a number.
    noUncheckedIndexedAccess: false,
    lib: ['ES2022', 'ESNext.Disposable', 'DOM'],
  },
  include: ['**/*'],
};

/** No rules but those that close the ways around the checker. */
const oxlintrc = {
  categories: { correctness: 'off' },
  rules: {
    'typescript/no-explicit-any': 'error',
    'typescript/ban-ts-comment': ['error', { 'ts-expect-error': true }],
  },
  ignorePatterns: ['node_modules'],
};

const manifest = { type: 'module', imports: { '#context/*': './test/docs/context/*.ts' } };

/** Checks the snippets and their context in one run, and gives the faults as `page:line: message`. */
export async function typeCheck(snippets: Snippet[]): Promise<string[]> {
  const project = new Scratch();
  try {
    project
      .copy('test/docs/context')
      .link('node_modules')
      .write(Object.fromEntries(snippets.map(({ file, code }) => [file, code])))
      .write({
        'package.json': JSON.stringify(manifest),
        'tsconfig.json': JSON.stringify(tsconfig),
        '.oxlintrc.json': JSON.stringify(oxlintrc),
      });

    const flags = ['--type-aware', '--type-check', '--format=json'];
    const { stdout, stderr } = await project.attempt('node', [tool('oxlint/bin/oxlint'), ...flags]);
    if (!stdout.startsWith('{')) throw new Error(`oxlint gave no report\n${stdout}${stderr}`);
    const { diagnostics }: { diagnostics: Diagnostic[] } = JSON.parse(stdout);
    return diagnostics
      .map((diagnostic) => `${placeOf(diagnostic, snippets)}: ${diagnostic.message}`)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  } finally {
    project.remove();
  }
}

function placeOf({ filename, labels }: Diagnostic, snippets: Snippet[]): string {
  const line = labels[0]?.span.line ?? 1;
  const snippet = snippets.find(({ file }) => file === filename.replaceAll('\\', '/'));
  if (!snippet) return `${filename}:${line}`;
  return `${snippet.page}:${Math.min(snippet.firstLine + line - 1, snippet.lastLine)}`;
}
