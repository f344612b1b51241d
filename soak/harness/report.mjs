import { availableParallelism, cpus } from 'node:os';

const whole = (value) => (Math.round(value) || 0).toLocaleString('en');
const kilobytes = (bytes) => `${whole(bytes / 1000)} kB`;

/**
 * Why a scenario has failed; nothing if it has passed.
 *
 * @param {import('./soak-apart.mjs').Report} report
 */
export function faultsOf({ work, memory, running, ending }) {
  if (!Object.keys(work).length) return [ending ?? 'reported no work'];
  const idle = Object.keys(work).filter((what) => !(work[what] > 0));
  const grown = memory.filter(({ growth, bound }) => !(growth <= bound));
  return [
    ...idle.map((what) => `had no ${what}`),
    ...grown.map(({ kind, growth }) => `${kind} grew by ${kilobytes(growth)}`),
    ...(running.length ? [`left running: ${[...new Set(running)].join(', ')}`] : []),
    ...(ending ? [ending] : []),
  ];
}

/** A line for each kind of memory, then each scenario's work, then the machine. */
export function formatReports(reports) {
  const head = ['scenario', 'passed', 'time', 'left running', 'memory', 'warm', 'growth', 'bound'];
  const lines = [head, ...reports.flatMap(toLines)];
  const widths = head.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const pad = (cell, column) => cell[column ? 'padStart' : 'padEnd'](widths[column]);
  return [
    ...lines.map((line) => line.map(pad).join('  ').trimEnd()),
    '',
    ...reports.map(describeWork),
    '',
    `Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model ?? process.arch}`,
  ].join('\n');
}

function toLines(report) {
  const { name, seconds, running, memory, ending } = report;
  const passed = faultsOf(report).length ? 'NO' : 'yes';
  const [first = ['', '', '', ''], ...others] = memory.map(({ kind, first, growth, bound }) => [
    kind,
    ...[first, growth, bound].map(kilobytes),
  ]);
  return [
    [name, passed, `${whole(seconds)} s`, ending ? '?' : whole(running.length), ...first],
    ...others.map((cells) => ['', '', '', '', ...cells]),
  ];
}

function describeWork({ name, work }) {
  const counts = Object.entries(work).map(([what, count]) => `${whole(count)} ${what}`);
  return `${name}: ${counts.join(', ') || 'no report'}`;
}
