import { decodeValue } from '../../recording/format';
import type { Trace } from '../../recording/recorder';
import { LISTED } from '../marbles';
import type { DrawnRow } from './diagram-text';
import { literal, stringLiteral } from './literals';
import type { Stretch } from './test-options';

/** Capitals are left for a failure's diagram, which lends them to unexpected values. */
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/**
 * A traced stream's row, and the statement that ties the two. A digit stands for itself, and other
 * values get letters. A stream with more values than there are letters gets a list.
 */
export function drawOutput(
  name: string,
  traces: readonly Trace[],
  { from, to }: Stretch,
  indent: string,
): { row: DrawnRow; statement: string } {
  const lettered = [...new Set(traces.map(({ text }) => text))].filter(
    (text) => !/^\d$/.test(text),
  );
  const isListed = lettered.length > LETTERS.length;
  const columns = Array.from({ length: to - from + 1 }, (): string[] => []);
  for (const { tick, text } of traces) {
    columns[tick - from]!.push(isListed ? LISTED : (LETTERS[lettered.indexOf(text)] ?? text));
  }

  const call = `output(${stringLiteral(name)}, traced(${stringLiteral(name)})`;
  let values = '';
  if (isListed) values = `, ${listLiteral(traces, indent)}`;
  else if (lettered.length) {
    const table = Object.fromEntries(lettered.map((text, i) => [LETTERS[i]!, decodeValue(text)]));
    values = `, ${literal(table, indent, call.length + ', );'.length)}`;
  }
  return { row: { kind: 'output', name, columns }, statement: `${indent}${call}${values});` };
}

function listLiteral(traces: readonly Trace[], indent: string): string {
  const inner = `${indent}  `;
  const lines = traces.map(({ tick, text }) => {
    const comment = `, // tick ${tick}`;
    return inner + literal(decodeValue(text), inner, comment.length) + comment;
  });
  return ['[', ...lines, `${indent}]`].join('\n');
}
