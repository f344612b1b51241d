import * as testing from 'tickstream/testing';
import ts from 'typescript';

/** Runs the one test of a written file, with `game` as whatever the file imports from the game. */
export function runWritten(text: string, game: unknown): unknown {
  const { outputText } = ts.transpileModule(text, {
    compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 },
  });
  const bodies: (() => unknown)[] = [];
  const modules: Record<string, unknown> = {
    'tickstream/testing': testing,
    vitest: { test: (_name: string, _options: object, body: () => unknown) => bodies.push(body) },
    './game': { createGame: game },
  };
  // oxlint-disable-next-line no-implied-eval
  new Function('require', 'exports', outputText)((name: string) => modules[name], {});
  if (bodies.length !== 1) throw new Error(`the file has ${bodies.length} tests`);
  return bodies[0]!();
}

/** A written file up to its recording. */
export function headOf(text: string): string {
  return text.slice(0, text.indexOf('\nconst recording'));
}

/** Changes the top line of a row. */
export function editRow(text: string, label: string, edit: (marks: string) => string): string {
  const row = new RegExp(`^( +${label} +)(\\S+)$`, 'm');
  if (!row.test(text)) throw new Error(`the file has no row "${label}"`);
  return text.replace(row, (_, start: string, marks: string) => start + edit(marks));
}
