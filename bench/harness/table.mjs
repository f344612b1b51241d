import { availableParallelism, cpus } from 'node:os';

const number = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
});

/** One line for each figure, with its contenders' costs beside it and the machine below. */
export function formatTable(rows) {
  const lines = [['id', 'figure', 'target', 'met', 'medians'], ...rows.flatMap(toLines)];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const pad = (cell, column) =>
    column === 1 ? cell.padStart(widths[1]) : cell.padEnd(widths[column]);
  const machine = `Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model ?? process.arch}`;
  return [...lines.map((line) => line.map(pad).join('  ').trimEnd()), '', machine].join('\n');
}

function toLines({ id, figure, target, costs = {}, unit }) {
  const [bound, met] =
    'atLeast' in target
      ? [`≥ ${number.format(target.atLeast)}`, figure >= target.atLeast]
      : [`≤ ${number.format(target.atMost)}`, figure <= target.atMost];
  const [first = '', ...others] = Object.entries(costs).map(
    ([name, cost]) => `${name}: ${number.format(cost)} ${unit}`,
  );
  return [
    [id, number.format(figure), bound, met ? 'yes' : 'NO', first],
    ...others.map((cost) => ['', '', '', '', cost]),
  ];
}
