// npm run soak -- [scenario] [--quick]
//
// `--quick` runs a sliver of each scenario. That is all warm-up, so its memory is not judged.
import { parseArgs } from 'node:util';
import { faultsOf, formatReports } from './harness/report.mjs';
import { scenarioNames } from './harness/scenarios.mjs';
import { soakApart } from './harness/soak-apart.mjs';

function readArguments() {
  const known = scenarioNames();
  try {
    const options = { quick: { type: 'boolean', default: false } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Error(`unknown scenario "${unknown}"`);
    return { ...values, names: positionals.length ? new Set(positionals) : known };
  } catch (error) {
    throw new Error(`${error.message}\nusage: npm run soak -- [${known.join(' | ')}] [--quick]`);
  }
}

async function main() {
  const { names, quick } = readArguments();
  const reports = [];
  for (const name of names) {
    if (process.stderr.isTTY) console.error(`soaking ${name}`);
    reports.push(await soakApart(name, { quick }));
  }
  console.log(formatReports(reports));
  return reports.flatMap((report) => faultsOf(report).map((fault) => `${report.name}: ${fault}`));
}

for (const fault of await main().catch((error) => [error.message])) {
  console.error(`soak: ${fault}`);
  process.exitCode = 1;
}
