import type { ProfileRow } from './profile-entry';

const TIMES = ['total', 'self', 'min', 'max', 'mean', 'recentMean'] as const;
const HEADER = ['name', 'count', 'total ms', 'self', 'min', 'max', 'mean', 'last 100'];

/** Rows as aligned text, a line each. */
export function textTable(rows: readonly ProfileRow[]): string {
  const lines = [
    HEADER,
    ...rows.map((row) => [
      // A line break or an escape code in a name must not act on the terminal.
      row.name.replace(
        /\p{Cc}/gu,
        (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
      ),
      `${row.count}`,
      ...TIMES.map((column) => row[column].toFixed(3)),
    ]),
  ];
  const widths = HEADER.map((_, i) => Math.max(...lines.map((cells) => cells[i]!.length)));
  const align = (cell: string, i: number): string =>
    i ? cell.padStart(widths[i]!) : cell.padEnd(widths[i]!);
  return lines.map((cells) => cells.map(align).join('  ')).join('\n');
}
