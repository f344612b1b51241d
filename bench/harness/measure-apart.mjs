import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Measures one benchmark in a fresh process, so that it inherits no JIT state and no garbage. */
export async function measureApart(suite, { id, nodeOptions = [] }) {
  const child = fork(new URL('child.mjs', import.meta.url), [suite, id], {
    execArgv: [...process.execArgv, ...nodeOptions],
    // Whatever a contender prints goes to stderr, which keeps stdout for the report.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  let measurement;
  child.once('message', (message) => (measurement = message));
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new Error(`${id} failed with ${signal ?? `exit code ${code}`}`);
  if (!Number.isFinite(measurement?.figure)) throw new Error(`${id} gave no finite figure`);
  return measurement;
}
