// npm run bench -- [suite] [--json] [--large]
//
// A missed target is reported and leaves the exit code at 0, since timings depend on the machine.
// Contenders whose results differ are a failure.
import { parseArgs } from 'node:util';
import { measureApart } from './harness/measure-apart.mjs';
import { loadSuite, suiteNames } from './harness/suites.mjs';
import { formatTable } from './harness/table.mjs';

const FLAGS = { json: { type: 'boolean' }, large: { type: 'boolean' } };

function readArguments() {
  const known = suiteNames();
  const refuse = (problem) => {
    throw new Error(
      `${problem}\nusage: npm run bench -- [${known.join(' | ')}] [--json] [--large]`,
    );
  };
  const { values, positionals, tokens } = parseArgs({
    options: FLAGS,
    strict: false,
    tokens: true,
  });
  for (const { kind, name, rawName, value } of tokens) {
    if (kind === 'positional' && !known.includes(value)) refuse(`unknown suite "${value}"`);
    if (kind !== 'option') continue;
    if (!Object.hasOwn(FLAGS, name)) refuse(`unknown flag "${rawName}"`);
    if (value !== undefined) refuse(`${rawName} takes no value, got "${value}"`);
  }
  return { ...values, suites: positionals.length ? new Set(positionals) : known };
}

async function main() {
  const { suites, json, large } = readArguments();
  const rows = [];
  for (const suite of suites) {
    for (const benchmark of await loadSuite(suite)) {
      if (benchmark.large && !large) continue;
      if (process.stderr.isTTY && !json) console.error(`measuring ${benchmark.id}`);
      rows.push({ ...benchmark, ...(await measureApart(suite, benchmark)) });
    }
  }
  const figures = Object.fromEntries(rows.map(({ id, figure }) => [id, figure]));
  console.log(json ? JSON.stringify(figures) : formatTable(rows));
}

try {
  await main();
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
